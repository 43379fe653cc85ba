import Geometry
import LogFormats
import Support
import Testing
import Tracks

@Suite struct SRTTests {
    private func cues(from first: Int = 0, _ text: (Drive.Point) -> String) -> String {
        Drive.rows {
            "\($0.second + 1)\n00:00:0\($0.second + first),000 --> 00:00:0\($0.second + first + 1),000\n\(text($0))\n"
        }
    }

    @Test(arguments: [
        "HOME(1.5,2.5) 2024.5.18 11:30:00\nGPS(LON,LAT,16) BAROMETER:1.9\nISO:100 Shutter:60",
        "F/2.8, SS 30.15, ISO 260, GPS (LON, LAT, 17), D 221.21m, H 200.70m, H.S n/a",
        "2024.05.18 11:30:00\nGPS(LAT,LON,0.0M) BAROMETER:0.3M",
        "F/5.6, RTK (LON, LAT, 15), HOME (1.5, 2.5, 33.1m), D 4.2m",
        "<font size=\"36\">FrameCnt : 1\n[iso : 100] [latitude : LAT] [longtitude : LON] [altitude: 117.0] </font>",
        "[dzoom_ratio: 10000, delta:0],[latitude: LAT] [longitude: LON] [rel_alt: 1.3 abs_alt: 117.0]",
    ])
    func eachModelsSpelling(pattern: String) throws {
        let log = try read(cues(from: 1) { pattern.replacing(["LAT": $0.lat, "LON": $0.lon]) })
        expectDrive(log, from: 1)
        #expect(log.clock == .video)
        #expect(log.videoStart == nil)
    }

    @Test func radians() throws {
        let log = try read(
            cues {
                "[latitude: \(($0.latitude * .pi / 180).fixed(10))] [longitude: \(($0.longitude * .pi / 180).fixed(10))]"
            })
        expectDrive(log, from: 0)
        #expect(log.assumptions.contains("radians"))
    }

    @Test func onlyTheGimbalTellsWhereTheCameraFaces() throws {
        let body = try read(
            cues { "[latitude: \($0.lat)] [longitude: \($0.lon)] [Drone: Yaw:12.0, Pitch:9.0, Roll:4.0]" })
        #expect(body.fixes[0].pitch == nil)
        let fix = try read(
            cues { "[latitude: \($0.lat)] [longitude: \($0.lon)] [gb_yaw: -110.0 gb_pitch: -23.0 gb_roll: 0.0]" }
        ).fixes[0]
        #expect(isNear(fix.heading?.degrees, 250))
        #expect(isNear(fix.pitch?.degrees, -23))
    }

    @Test func theDronesClockNeedsAZone() throws {
        let text = cues { "2024-05-18 11:30:\($0.ss),250,808\n[latitude: \($0.lat)] [longitude: \($0.lon)]" }
        #expect(try read(text, LogOptions(timezone: "Europe/Paris")).videoStart?.unixSeconds == Drive.start + 0.25)
    }

    @Test func aDashcamsSentences() throws {
        let log = try read(cues(from: 1) { "gsensori,4,512,-1,-129,11;\($0.rmc.dropFirst().dropLast());CAR,0,0" })
        expectDrive(log, from: 1)
        #expect(log.videoStart?.unixSeconds == Drive.start - 1)
    }

    @Test func cuesWithNoPosition() throws {
        expectRefusal("no GPS position") { try read(cues { _ in "F/2.8, SS 30, GPS (N/A, N/A, 0)" }) }
        let late = try read(cues { $0.second < 3 ? "GPS (N/A, N/A, 0)" : "GPS (\($0.lon), \($0.lat), 12)" })
        #expect(late.seconds(after: 0) == [3, 4, 5, 6, 7])
    }
}
