import Geometry
import LogFormats
import Support
import Testing
import Tracks

@Suite struct VBOTests {
    private func file(created: String, unit: String = "kmh", longitude: String = "long", rows: String) -> String {
        """
        \(created)

        [header]
        satellites
        time
        latitude
        longitude
        velocity \(unit)
        heading
        oil temperature

        [comments]
        Oil in °C

        [column names]
        sats time lat \(longitude) velocity heading oil temperature

        [data]
        \(rows)
        """
    }

    private let rows = Drive.rows {
        "137 0930\($0.ss).00 +0\(($0.latitude * 60).fixed(6)) +\((-$0.longitude * 60).fixed(6)) 036.000 -32.00 +9.1E+01"
    }

    @Test(arguments: ["18/05/2024 at 10:59:00", "18/05/2024 @ 02:30", "18/05/2024 09:30:00"])
    func minutesWithWestPositive(created: String) throws {
        let log = try read(file(created: "File created on " + created, rows: rows).encoded(.isoLatin1))
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 10))
        #expect(isNear(log.fixes[0].course?.degrees, 328))
    }

    @Test func aConvertersFileWithNoDate() throws {
        let log = try read(file(created: "", unit: "knots", longitude: "lng", rows: rows))
        expectDrive(log, from: 34200)
        #expect(!log.isDated)
        #expect(isNear(log.fixes[0].speed, 18.52))
    }

    @Test func midnight() throws {
        let rows = ["235959.50", "000000.50"].map { "009 \($0) +03090.0 +00007.2 036.000 032.00 91\n" }.joined()
        let log = try read(file(created: "File created on 19/05/2024 at 01:58:00", rows: rows))
        #expect(log.seconds(after: 1_716_076_800) == [-0.5, 0.5])
    }
}
