import Geometry
import LogFormats
import Support
import Testing
import Tracks

struct TableClockTests {
    @Test(arguments: [0, 30, 900]) func theReceiversClockWinsHoweverLateItBegins(waiting: Int) throws {
        let early = String(repeating: "-,18-May-2024 17:20:00.911,-,-\n", count: waiting)
        let rows = Drive.rows {
            "Sat May 18 17:30:\($0.ss) GMT+08:00 2024,18-May-2024 17:29:\($0.ss).911,\($0.lon),\($0.lat)"
        }
        let log = try read("GPS Time, Device Time, Longitude, Latitude\n" + early + rows)
        expectDrive(log)
        #expect(log.assumptions.contains(#"those of "GPS Time", not "Device Time""#))
    }

    @Test func theReceiversClockWinsWhateverItsName() throws {
        expectDrive(
            try read("time,gps_timestamp,lat,lon\n" + Drive.rows { "\($0.unix + 54),\($0.unix),\($0.lat),\($0.lon)" }))
        let split = Drive.rows { "\($0.unix + 54),2024-05-18,09:30:\($0.ss),\($0.lat),\($0.lon)" }
        expectDrive(try read("timestamp,GPS Date,GPS Time,lat,lon\n" + split))
    }

    /// 09:30 UTC on that Saturday is 552,618 s into GPS week 2314.
    @Test(arguments: [
        ("GPS Week,GPS TOW", "2314,", 552_618, 1), ("GWk,GMS", "2314,", 552_618_000, 1000),
        ("GPST", "", 1_400_059_818, 1),
    ])
    func gpsTimeIsEighteenSecondsAhead(names: String, week: String, first: Int, step: Int) throws {
        expectDrive(
            try read(names + ",lat,lon\n" + Drive.rows { "\(week)\(first + step * $0.second),\($0.lat),\($0.lon)" }))
    }

    @Test(arguments: [
        ("1998-12-31 12:00:12", "1998-12-31T12:00:00"), ("2017-01-01 00:00:16", "2016-12-31T23:59:59"),
        ("2017-01-01 00:00:18", "2017-01-01T00:00:00"),
    ])
    func theLeapSecondsAreThoseOfTheDate(gps: String, utc: String) throws {
        #expect(try read("Time (GPST),lat,lon\n\(gps),51.5,0.1\n").fixes[0].time.description == utc + ".000Z")
    }

    @Test(arguments: ["Yaw (deg/s)", #""Yaw"|"Deg/Sec"|-120|120|25"#, "Yaw (rad/s)", "Yaw"])
    func aYawRateIsNoHeading(name: String) throws {
        let rows = Drive.rows { "\($0.iso),51.5,\($0.lon),0.4" }
        #expect(try read("time,lat,lon,\(name)\n" + rows).fixes.allSatisfy { $0.heading == nil })
    }

    @Test(arguments: [("Yaw", 265.0), ("Yaw (deg)", 0.4)]) func aYawIsAHeading(name: String, yaw: Double) throws {
        let rows = Drive.rows { "\($0.iso),51.5,\($0.lon),\(yaw)" }
        #expect(isNear(try read("time,lat,lon,\(name)\n" + rows).fixes[3].heading?.degrees, yaw))
    }
}
