import Geometry
import LogFormats
import Support
import TestSupport
import Testing
import Tracks

/// The same drive, in the columns that each app writes.
@Suite struct AppTableTests {
    private let scratch = Scratch()

    @Test func sensorLogger() throws {
        let header =
            "time,seconds_elapsed,bearingAccuracy,speedAccuracy,horizontalAccuracy,speed,bearing,altitude,longitude,latitude\n"
        let log = try read(
            header
                + Drive.rows {
                    "\($0.unix)000000000,\($0.second - 2),45,0.5,4,\(["-1,-1", "0,0", "13.1,328"][min($0.second, 2)]),76,\($0.lon),\($0.lat)"
                })
        expectDrive(log)
        #expect(log.fixes[0].speed == nil)
        #expect(log.fixes[0].course == nil)
        #expect(log.fixes[1].course == nil)
        #expect(isNear(log.fixes[2].speed, 13.1))
        #expect(isNear(log.fixes[2].course?.degrees, 328))
        #expect(log.fixes[2].accuracy == 4)
    }

    @Test func sensorLog() throws {
        let header = """
            loggingTime(txt),locationTimestamp_since1970(s),locationLatitude(WGS84),locationLongitude(WGS84),\
            locationSpeed(m/s),locationCourse(°),locationTrueHeading(°)

            """
        let rows = Drive.points.flatMap { point in
            [1, 4, 7].map {
                "2024-05-18T11:30:\(point.ss).\($0)00+02:00,\(point.unix).0,\(point.lat),\(point.lon),13.1,328,90\n"
            }
        }
        let log = try read(header + rows.joined())
        expectDrive(log)
        #expect(isNear(log.fixes[0].course?.degrees, 328))
        #expect(isNear(log.fixes[0].heading?.degrees, 90))
    }

    @Test(arguments: [false, true]) func phyphox(isGerman: Bool) throws {
        func spelled(_ text: String) -> String { isGerman ? text.replacing([",": ";", ".": ","]) : text }
        let header =
            "\"Time (s)\",\"Latitude (°)\",\"Longitude (°)\",\"Height (m)\",\"Velocity (m/s)\",\"Direction (°)\"\n"
        let rows = Drive.rows {
            "\($0.second).5E0,\(($0.latitude / 10).fixed(8))E1,\(($0.longitude * 10).fixed(8))E-1,2.6E1,NaN,NaN"
        }
        let path = try scratch.write("Raw Data.csv", spelled(header + rows))
        let alone = try Log.read(path)
        expectDrive(alone, from: 0.5)
        #expect(!alone.isDated)
        #expect(alone.fixes[0].speed == nil)
        #expect(alone.fixes[0].altitude == 26)
        try scratch.write(
            "meta/time.csv", spelled("\"event\",\"experiment time\",\"system time\"\n\"START\",0.0E0,1716024599.500\n"))
        expectDrive(try Log.read(path))
    }

    @Test func gpsLogger() throws {
        let header = "time,lat,lon,elevation,accuracy,bearing,speed,satellites,provider,timestamp_ms,time_offset\n"
        let log = try read(
            header
                + Drive.rows {
                    "\($0.iso),\($0.lat),\($0.lon),,4,,13.1,0,gps,\($0.unix)000,2024-05-18T11:30:\($0.ss)+02:00"
                })
        expectDrive(log)
        #expect(log.fixes[0].altitude == nil)
        #expect(isNear(log.fixes[0].speed, 13.1))
        #expect(log.notes.isEmpty)
    }

    @Test func raceChrono() throws {
        let head = """
            This file is created using RaceChrono Pro v9.1.3
            Format,3
            Created,18/05/2024,11:30

            timestamp,lap_number,elapsed_time,speed,bearing,latitude,longitude,satellites,speed,speed
            unix time,,s,m/s,deg,deg,deg,sats,m/s,m/s
            ,,,200: obd,100: gps,100: gps,100: gps,100: gps,calc,100: gps

            """
        let log = try read(head + Drive.rows { "\($0.unix).00,,\($0.second),11,328,\($0.lat),\($0.lon),8.5,12,13.1" })
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 13.1))
    }

    @Test func harrysLapTimer() throws {
        let head =
            "Harry's GPS LapTimer\nINDEX,LAPINDEX,DATE,TIME,TIME_LAP,LATITUDE,LONGITUDE,SPEED_MPH,HEIGHT_FT,HEADING_DEG\n"
        let log = try read(
            head + Drive.rows { "1,3,18-MAY-24,09:30:\($0.ss).00,\($0.second % 3),\($0.lat),\($0.lon),29.3,100,328" })
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 13.1))
        #expect(isNear(log.fixes[0].altitude, 30.48))
        #expect(log.fixes[0].heading == nil)
        #expect(isNear(log.fixes[0].course?.degrees, 328))
    }

    @Test func torqueWithItsHeaderWrittenAgain() throws {
        let lines = Drive.points.map { point in
            let times = "Sat May 18 11:30:\(point.ss) MESZ 2024,18-Mai-2024 11:29:\(point.ss).120"
            return point.second < 4
                ? "\(times),\(point.lon),\(point.lat),47.16,-\n" : "\(times),900,\(point.lon),\(point.lat),47.16,-\n"
        }
        let rest = " Longitude, Latitude,GPS Speed(km/h),GPS Latitude(°)\n"
        let log = try read(
            "GPS Time, Device Time," + rest + lines[..<4].joined() + "GPS Time, Device Time,Engine RPM(rpm)," + rest
                + lines[4...].joined())
        expectDrive(log)
        #expect(log.fixes.allSatisfy { isNear($0.speed, 13.1) })
    }

    @Test func airdata() throws {
        let header = """
            time(millisecond),datetime(utc),latitude,longitude,height_above_ground_at_drone_location(feet),\
            altitude_above_seaLevel(feet),speed(mph), compass_heading(degrees),isVideo,gimbal_heading(degrees)

            """
        let rows = (3..<40).map { tick in
            "\(5000 + tick * 100),2024-05-18 09:30:0\(tick / 10),\((51.5 + Double(tick) * 1e-5).fixed(6)),-0.12,"
                + "Available with a subscription,100,10,20,\((10..<30).contains(tick) ? 1 : 0),45\n"
        }
        let log = try read(header + rows.joined())
        #expect(log.seconds() == (3..<40).map { Double($0) / 10 })
        #expect(log.notes.isEmpty)
        #expect(isNear(log.fixes[0].altitude, 30.48))
        #expect(isNear(log.fixes[0].speed, 4.47))
        #expect(isNear(log.fixes[0].heading?.degrees, 45))
        #expect(log.recordings == [Instant(unixSeconds: Drive.start + 1)...Instant(unixSeconds: Drive.start + 3)])
    }

    @Test func raceBoxNamesNoUnitOfSpeed() throws {
        let log = try read(
            "Record,Time,Latitude,Longitude,Speed,Lap\n" + Drive.rows { "1,\($0.iso),\($0.lat),\($0.lon),47.16,0" })
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 13.1))
        #expect(log.assumptions.contains("km/h"))
    }

    @Test func aimWithNumberedChannels() throws {
        let names = "\"Time\",\"GPS_Speed\",\"GPS_Latitude\",\"GPS_Longitude\"\n"
        let head =
            "\"Format\",\"AIM CSV File\"\n\"Time\",\"9:30 AM\"\n\n" + names + names
            + "\"sec\",\"km/h\",\"deg\",\"deg\"\n\"\",\"1\",\"2\",\"3\"\n\n"
        let log = try read(head + Drive.rows { "\"\($0.second).000\",\"36\",\"\($0.lat)\",\"\($0.lon)\"" })
        expectDrive(log, from: 0)
        #expect(isNear(log.fixes[0].speed, 10))
    }

    @Test func aLoggerWithUnitsInItsCells() throws {
        let head =
            "INDEX,RCR,DATE,TIME,VALID,LATITUDE,N/S,LONGITUDE,E/W,HEIGHT,SPEED,\n1,T,2024/05/18,09:29:59,No fix,35.5,N,139.6,E,150.0 M,0.0 km/h,\n"
        let log = try read(
            head
                + Drive.rows {
                    "2,T,2024/05/18,09:30:\($0.ss),SPS,\($0.lat),N,\($0.lon.dropFirst()),W,30.0 M,36.0 km/h,"
                })
        expectDrive(log)
        #expect(isNear(log.fixes[0].speed, 10))
        #expect(log.fixes[0].altitude == 30)
    }

    @Test func threeFiguresFromASpreadsheetAreWarnedOf() throws {
        #expect(try read("time,lat,lon\n" + Drive.rows { "\($0.iso),5.24E+01,\($0.lon)" }).warnings.contains("coarse"))
    }

    /// Five rows for each of the receiver's positions, as TrackAddict and drones write.
    @Test func heldPositionsAreNotDrawnThrough() throws {
        func table(heading: (Int) -> Int) -> String {
            "time,lat,lon,heading\n"
                + (0..<40).map {
                    "\(Double($0) / 5),\(Drive.points[$0 / 5].lat),\(Drive.points[$0 / 5].lon),\(heading($0))\n"
                }.joined()
        }
        let plain = try read(table { _ in 90 })
        #expect(plain.fixes.count == 40)
        #expect(plain.freshFixes.map(\.time.unixSeconds) == [0, 1, 2, 3, 4, 5, 6, 7])
        let turning = try read(table { $0 }).freshFixes
        #expect(turning.count == 36)
        #expect(
            turning.allSatisfy {
                isNear($0.coordinate.latitude, 51.500012 + 0.0001 * $0.time.unixSeconds, within: 1e-8)
            })
    }

    @Test func aRealStopIsKept() throws {
        let rows = (0..<20).map { "\($0),\(Drive.points[max($0 - 14, 0)].lat),-0.120034\n" }
        #expect(try read("time,lat,lon\n" + rows.joined()).freshFixes.count == 20)
    }
}
