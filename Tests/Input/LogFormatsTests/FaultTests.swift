import Geometry
import LogFormats
import Support
import Testing
import Tracks

/// What goes wrong in logs of any format.
@Suite struct FaultTests {
    private let header = "time,latitude,longitude\n"
    private let rows = Drive.points.map { "\($0.iso),\($0.lat),\($0.lon)\n" }

    @Test func fixesWithNoLockAreDropped() throws {
        let early = ["0,0", ",", "NaN,NaN", "-,-", "-1,-1"].map { "2024-05-18T09:29:50Z,\($0)\n" }
        let log = try read(header + early.joined() + rows.joined())
        expectDrive(log)
        #expect(log.summary.contains("Dropped: 1 at 0, 0, 4 with no position"))
    }

    @Test func aLogWithNoDateBeginsBeforeItsLock() throws {
        let timed = try read(header + "10,0,0\n11,0,0\n" + Drive.rows { "\(12 + $0.second),\($0.lat),\($0.lon)" })
        expectDrive(timed, from: 12)
        #expect(timed.clock == .own)
        #expect(timed.origin.unixSeconds == 10)
        let untimed = try read("lat,lon\n0,0\n0,0\n" + Drive.rows { "\($0.lat),\($0.lon)" }, LogOptions(interval: 1))
        expectDrive(untimed, from: 2)
        #expect(untimed.origin == .epoch)
        #expect(
            try read(header + "-600,51.4,-0.1\n" + Drive.rows { "\($0.second),\($0.lat),\($0.lon)" }).origin == .epoch)
    }

    @Test func aLogWithNoTimesNeedsAnInterval() {
        expectRefusal("8 positions but no times", "driver.van.interval") {
            try read("lat,lon\n" + Drive.rows { "\($0.lat),\($0.lon)" }, LogOptions(role: .driver("van")))
        }
    }

    @Test func aLogThatNeverLockedSaysSo() {
        expectRefusal("8 readings at 0, 0", "GPS lock") { try read(header + Drive.rows { "\($0.iso),0,0" }) }
    }

    @Test(arguments: ["1970-01-01", "1980-01-06", "2004-10-02", "2080-05-18"]) func datesYearsOffAreDropped(
        date: String
    ) throws {
        let stray = "\(date)T09:30:00Z,51.5,-0.12\n"
        expectDrive(
            try read(header + stray + rows[..<4].joined() + stray + rows[4...].joined()), warning: "years from the rest"
        )
    }

    @Test func timesAreSortedAndTheFirstOfEqualsWins() throws {
        let late = "2024-05-18T09:30:03.0002Z,10,10\n"
        expectDrive(try read(header + [5, 3, 4, 0, 7, 1, 2, 6].map { rows[$0] }.joined() + late + rows[0]))
        expectDrive(try read(header + rows.reversed().joined()))
    }

    @Test func roundedTimesAreWarnedOf() throws {
        #expect(try read(header + Drive.rows { "5/18/2024 9:30,\($0.lat),\($0.lon)" }).warnings.contains("too coarse"))
    }

    @Test func aStopwatchThatStartsAgainIsAnotherTrack() throws {
        func session(_ latitude: Double, lag: Double) -> String {
            (0..<12).map { "\(Double($0) + lag),\((latitude + Double($0) * 1e-4).fixed(6)),1.1\n" }.joined()
        }
        let log = try read(header + session(51.5, lag: 0) + session(51.6, lag: 0.5))
        #expect(log.seconds(after: 0) == (0..<12).map(Double.init))
        #expect(log.warnings.contains("12 readings of another track"))
    }

    @Test func minusOneIsUnknownUnlessDirectionsAreSigned() throws {
        func courses(_ values: [String]) throws -> [Double?] {
            let rows = zip(Drive.points, values).map { "\($0.iso),\($0.lat),\($0.lon),\($1)\n" }
            return try read("time,lat,lon,course\n" + rows.joined()).fixes.map { $0.course?.degrees.rounded() }
        }
        #expect(try courses(["-1", "359", "1"]) == [nil, 359, 1])
        #expect(try courses(["-3", "-1", "1"]) == [357, 359, 1])
    }

    @Test func swappedCoordinatesOutOfRangeAreNamed() {
        expectRefusal("line 2", "swapped") { try read(header + Drive.rows { "\($0.iso),-122.3,\($0.lat)" }) }
    }

    @Test func aDamagedRowIsNamedByItsLine() throws {
        let joined = "2024-05-18T09:31:00Z,51.52024-05-18T09:31:01Z,51.5,-0.12\n"
        expectDrive(try read(header + rows[..<3].joined() + joined + rows[3...].joined()), warning: "line 5")
        expectDrive(try read(Drive.csv + "soon,51.5,-0.12\n"), warning: "line 10: \"soon\"")
    }

    @Test func aLogEndingInZerosKeepsItsRows() throws {
        expectDrive(try read(Array(Drive.csv.utf8) + [UInt8](repeating: 0, count: 5000)))
    }

    @Test func aGapIsReported() throws {
        let log = try read(Drive.csv + "2024-05-18T09:35:07Z,51.6,-0.13\n")
        #expect(log.summary.contains("Gaps: 1 of over 5 s; the longest is 5 min 00 s, from 2024-05-18T09:30:07.000Z"))
        #expect(log.summary.contains("Rate: 1 a second"))
    }

    @Test func controlCharactersNeverReachAMessage() {
        expectRefusal("\\u{1b}[2J") {
            try read("when,\u{1B}[2Jnorth,east,a column with a long name\n" + rows.joined() + rows.joined())
        }
    }

    @Test func whatIsNoLogIsRefused() {
        expectRefusal("holds nothing") { try read(" \n") }
        expectRefusal("\"html\"", "not a GPS log") { try read("<!DOCTYPE html><html><body>Sign in</body></html>") }
        expectRefusal("not a GPS log") { try read((0..<500).map { UInt8($0 % 7) }) }
        expectRefusal("no rows") { try read(header) }
    }
}
