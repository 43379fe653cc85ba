import Geometry
import LogFormats
import Support
import Testing
import Tracks

/// With its `$`, checksum and line end.
func sentence(_ body: String) -> String {
    let sum = body.utf8.reduce(0, ^)
    return "$\(body)*\(sum < 16 ? "0" : "")\(String(sum, radix: 16, uppercase: true))\r\n"
}

extension Drive.Point {
    /// In degrees and minutes.
    var place: String { "51\(((latitude - 51) * 60).fixed(6)),N,0000\((-longitude * 60).fixed(6)),W" }
    var rmc: String { sentence("GPRMC,0930\(ss).00,A,\(place),25.46,328.0,180524,,,A") }
    var gga: String { sentence("GNGGA,0930\(ss).00,\(place),1,09,0.9,30.0,M,47.0,M,,") }
}

@Suite struct NMEATests {
    @Test func sentencesMergeByTimeWhateverTheirOrder() throws {
        let late = Drive.points.reversed().map(\.gga).joined()
        let log = try read("# A comment\n" + sentence("PGRMC,A,218.8,100") + Drive.rows(\.rmc) + late)
        expectDrive(log)
        #expect(log.fixes.allSatisfy { $0.altitude == 30 && isNear($0.speed, 13.1) && isNear($0.course?.degrees, 328) })
    }

    @Test func withNoRMCTheDateComesFromZDA() throws {
        let lines = Drive.points.map { point in
            [
                point.gga, sentence("INGLL,\(point.place),0930\(point.ss),A"),
                sentence("GAGNS,0930\(point.ss),\(point.place),NA,9,1,30,47,,"),
            ][point.second % 3]
        }
        expectDrive(try read(sentence("GPZDA,092959.00,18,05,2024,00,00") + lines.joined()))
        let undated = try read(lines.joined())
        expectDrive(undated, from: 34200)
        #expect(!undated.isDated)
    }

    @Test func theOnlyDateMayComeAfterMidnight() throws {
        let place = Drive.points[0].place
        let early = ["235958", "235959", "000000"].map { sentence("GPGGA,\($0),\(place),1,09,0.9,30.0,M,47.0,M,,") }
        let log = try read(early.joined() + sentence("GPRMC,000001,A,\(place),0.0,,190524,,"))
        #expect(log.seconds(after: 1_716_076_800) == [-2, -1, 0, 1])
        #expect(log.fixes[3].course == nil)
    }

    @Test func voidSentencesGiveNeitherFixNorDate() throws {
        let void = [
            "GPRMC,235947.0,V,8960.0000,N,00000.0000,E,0.00,0.00,050180,,,N", "GPGLL,5130.0,N,00007.0,W,092950,V",
            "GPGGA,092951,5130.0,N,00007.0,W,0,0,,,M,,M,,", "GNGNS,092952,5130.0,N,00007.0,W,NN,0,,,,,",
        ]
        let log = try read(void.map(sentence).joined() + Drive.rows { $0.second == 7 ? $0.rmc : $0.gga })
        expectDrive(log)
        #expect(log.summary.contains("Dropped: 4 with no GPS lock"))
    }

    @Test func southAndEast() throws {
        let fix = try read(sentence("GPRMC,093000,A,3351.90,S,15112.60,E,,,180599,,")).fixes[0]
        #expect(isNear(fix.coordinate.latitude, -33.865, within: 1e-9))
        #expect(isNear(fix.coordinate.longitude, 151.21, within: 1e-9))
        #expect(fix.time.description == "1999-05-18T09:30:00.000Z")
    }

    @Test func aWrongChecksumDropsItsSentence() throws {
        let wrong = Drive.Point(second: 9).rmc.replacing([",N,": ",S,"])
        expectDrive(try read(wrong + Drive.rows(\.rmc)), warning: "wrong checksum (line 1)")
    }

    @Test func loggersAddTextAroundSentences() throws {
        expectDrive(try read(Drive.rows { "[\($0.unix)000]" + $0.rmc }))
        expectDrive(try read(Drive.rows { String($0.rmc.prefix { $0 != "*" }) }))
        expectDrive(
            try read("{\"class\":\"VERSION\",\"release\":\"3.22\"}\r\n{\"class\":\"WATCH\"}\r\n" + Drive.rows(\.rmc)))
    }
}
