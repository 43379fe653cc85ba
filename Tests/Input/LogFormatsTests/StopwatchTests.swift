import Foundation
import LogFormats
import Support
import Testing
import Tracks

/// Clocks that count from a device's start, or start again with each lap.
struct StopwatchTests {
    /// The device's own clock, from `first` in steps of `step`, stands before or after UTC in microseconds.
    @Test(
        arguments: [
            (98_000_000, 1_000_000), (1_716_000_000, 1_000_000), (1_900_000_000, 1000), (91000, 1000),
            (1_500_000_000_000, 1_000_000_000),
        ],
        ["time_utc_usec", "time_unix_usec", "UTC (us)", "gps_utc_time_us", "wall_clock_epoch"])
    func utcOutranksTheTimeSinceBoot(boot: (first: Int, step: Int), name: String) throws {
        func counted(_ point: Drive.Point) -> Int { boot.first + boot.step * point.second }
        expectDrive(
            try read(
                "timestamp,lat,lon,\(name)\n" + Drive.rows { "\(counted($0)),\($0.lat),\($0.lon),\($0.unix)000000" }))
        expectDrive(
            try read("\(name),lat,lon,time\n" + Drive.rows { "\($0.unix)000000,\($0.lat),\($0.lon),\(counted($0))" }))
    }

    @Test(arguments: [91_000_000, 1_900_000_000]) func likewiseInJSON(boot: Int) throws {
        let lines = Drive.rows {
            #"{"timestamp":\#(boot + 1_000_000 * $0.second),"lat":\#($0.lat),"lon":\#($0.lon),"time_utc_usec":\#($0.unix)000000}"#
        }
        expectDrive(try read(lines))
    }

    @Test(arguments: [20, 900]) func utcMayReadZeroUntilThereIsALock(waiting: Int) throws {
        let early = (0..<waiting).map { "\($0)000000,0,0,0\n" }.joined()
        let rows = Drive.rows { "\(waiting + $0.second)000000,\($0.lat),\($0.lon),\($0.unix)000000" }
        expectDrive(try read("timestamp,lat,lon,time_utc_usec\n" + early + rows))
    }

    @Test func aClockThatWasNeverSetYields() throws {
        expectDrive(
            try read("time,utc,lat,lon\n" + Drive.rows { "2000-01-01 00:01:\($0.ss),\($0.iso),\($0.lat),\($0.lon)" }))
    }

    @Test func aDateTakesTheTimeOfDayThatIsNamedAsUTC() throws {
        let rows = Drive.rows { "\(1000 + $0.second),2024-05-18,0930\($0.ss).00,\($0.lat),\($0.lon)" }
        expectDrive(try read("timestamp,date,utc,lat,lon\n" + rows))
    }

    @Test(arguments: [("timestamp", 1000), ("timestamp", 1_000_000), ("time", 1_000_000_000), ("time_boot_ms", 1000)])
    func aLoneCounterGetsItsUnitFromItsSteps(name: String, step: Int) throws {
        let log = try read("\(name),lat,lon\n" + Drive.rows { "\((1500 + $0.second) * step),\($0.lat),\($0.lon)" })
        expectDrive(log, from: 1500)
        #expect(!log.isDated)
    }

    @Test func aFixEachMinuteIsStillInSeconds() throws {
        #expect(
            try read("time,lat,lon\n" + Drive.rows { "\(60 * $0.second),\($0.lat),\($0.lon)" }).seconds(after: 0).last
                == 420)
    }

    /// Rows at 10 Hz round a circle of 600 m at 20 m/s, from 5.97 s before the line. Each has the seconds since the first
    /// row, the lap, the seconds since the line, and the position.
    private func circuit(_ line: (_ total: Double, _ lap: Int, _ lapTime: Double, _ place: String) -> String) -> String
    {
        var text = ""
        for total in tenths {
            let lap = Int((total + 24.03) / 30)
            let angle: Double = (total - 5.97) / 30 * 2 * Double.pi
            let (north, east): (Double, Double) = (95.49 * sin(angle), 95.49 * cos(angle))
            let place = (51.5 + north / 111_258).fixed(7) + "," + (east / 69_440).fixed(7)
            let lapStart: Double = lap == 0 ? 0 : 30 * Double(lap) - 24.03
            text += line(total, lap, total - lapStart, place) + "\n"
        }
        return text
    }

    private let tenths: [Double] = (0..<700).map { Double($0) / 10 }

    /// The milliseconds at which the timer's laps begin, after the first.
    private func lapStarts(in log: Log) -> [Int64] {
        log.timerMarks.spans.dropFirst().map { $0.range.lowerBound.microseconds / 1000 }
    }

    @Test func aLapsNumberMayStandInItsFirstRowAlone() throws {
        let rows = circuit { total, lap, time, place in
            "\(time < 0.05 ? String(lap + 1) : ""),\(total.fixed(1)),\(place)"
        }
        #expect(lapStarts(in: try read("Lap,Time,lat,lon\n" + rows)) == [6000, 36000, 66000])
    }

    @Test func millisecondsMayHaveTheirThousandsGrouped() throws {
        let commas = Drive.rows { "\"\(1 + $0.second),000\",\($0.lat),\($0.lon)" }
        expectDrive(try read("Time (ms),lat,lon\n" + commas), from: 1)
        let points = Drive.rows { "\(1 + $0.second)_000;\($0.lat);\($0.lon)" }.replacing([".": ",", "_": "."])
        expectDrive(try read("Time (ms);lat;lon\n" + points), from: 1)
    }

    @Test(arguments: ["Lap,Elapsed Time (ms)", "Lap,Lap Time (ms)", "Driver Code,Time (ms)", "Lap,Time"])
    func lapsAreJoinedAndKeepTheirTimes(names: String) throws {
        let log = try read(
            names + ",lat,lon\n" + circuit { _, lap, time, place in "\(lap),\((time * 1000).fixed(0)),\(place)" })
        #expect(log.seconds(after: 0) == tenths)
        #expect(log.warnings == "")
        #expect(lapStarts(in: log) == [5970, 35970, 65970])
    }

    @Test func aLapsClockMayBeInMinutesAndSeconds() throws {
        let rows = circuit { _, lap, time, place in "\(lap),00:\((100 + time).fixed(2).dropFirst()),\(place)" }
        #expect(try read("Lap,Time,lat,lon\n" + rows).seconds(after: 0) == tenths)
    }

    /// The logger was off for 100 s before the last lap, which only the clock that runs on can tell.
    @Test(arguments: ["Absolute Time", "Session Time (s)", "Elapsed"]) func theClockThatRunsOnIsTaken(name: String)
        throws
    {
        let rows = circuit { total, lap, time, place in
            let pause: Double = lap == 3 ? 100 : 0
            return "\(time.fixed(2)),\((total + pause).fixed(2)),\(place)"
        }
        #expect(try read("Time,\(name),lat,lon\n" + rows).seconds(after: 0).last == 169.9)
    }

    @Test func rowsBeforeTheClockRunsAreDroppedWithAWarning() throws {
        let rows = circuit { _, lap, time, place in "\(lap),\(lap == 0 ? "0" : (time * 1000).fixed(0)),\(place)" }
        let log = try read("Lap,Elapsed Time (ms),lat,lon\n" + rows)
        #expect(log.fixes.count == 640)
        #expect(log.warnings.contains("60 readings with no time"))
    }

    @Test(arguments: [
        #""5.970 35.970 65.970 ""#, #""5.970,35.970,65.970""#, #""5.970, 35.970, 65.970""#, #""5,970 35,970 65,970""#,
        #""5.970;35.970;65.970""#, "5.970,35.970,65.970", #""0:05.970 0:35.970 1:05.970""#,
    ])
    func aBeaconsTimesMayShareACell(cell: String) throws {
        let rows = circuit { total, _, _, place in "\(total.fixed(1)),\(place)" }
        let log = try read("Beacon Markers,\(cell)\n\nTime,GPS Latitude,GPS Longitude\n" + rows)
        #expect(lapStarts(in: log) == [5970, 35970, 65970])
    }
}
