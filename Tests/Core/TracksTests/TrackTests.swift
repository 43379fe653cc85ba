import Geometry
import Settings
import Support
import Testing
import Tracks

struct TrackTests {
    let east = Drive.east(speed: 10)

    private func headings(_ fixes: [Fix], _ edit: (inout FilterSettings) -> Void = { _ in }) throws -> [Double?] {
        var filter = FilterSettings()
        edit(&filter)
        return try Track(fixes, filter: filter).fixes.map { $0.heading?.degrees.rounded() }
    }

    @Test func inaccurateAndInvalidFixesAreDropped() throws {
        let accuracies: [Double?] = [5, 101, -1, nil, 100]
        let track = try Track(east.fixes(seconds(0...4)) { $0.accuracy = accuracies[Int($1)] })
        #expect(track.fixes.map(\.time) == [0, 3, 4].map(east.instant))
        #expect(track.notes.first?.text.contains("dropped 2 fixes") == true)
    }

    @Test func aLogWithNoGoodFixNamesTheKey() {
        let failure = #expect(throws: Failure.self) { try Track(east.fixes([0, 1]) { fix, _ in fix.accuracy = 500 }) }
        #expect(failure?.message.contains("filter.accuracy") == true)
    }

    @Test func aCachedFixFromAnotherTownIsDropped() throws {
        let fixes = east.fixes(seconds(0...20)) {
            if $1 == 0 { $0.coordinate = $0.coordinate.moved(by: Vector2(0, 40_000)) }
        }
        #expect(try Track(fixes).range.lowerBound == east.instant(1))
    }

    @Test func declinationIsAddedToAMagneticHeadingAlone() throws {
        let fixes = east.fixes([0, 1]) {
            $0.magneticHeading = .degrees(80)
            if $1 == 1 { $0.heading = .degrees(100) }
        }
        #expect(try headings(fixes) { $0.declination = .degrees(7) } == [87, 100])
        #expect(try Track(fixes).notes == [FixFilter.declinationWarning])
    }

    @Test func smallChangesOfHeadingAreIgnored() throws {
        let fixes = east.fixes(seconds(0...4)) { $0.heading = .degrees(90 + 2 * $1) }
        #expect(try headings(fixes) { $0.heading = .degrees(5) } == [90, 90, 90, 96, 96])
    }

    @Test func anInvalidOrUnsettledCompassIsNotUsed() throws {
        let accuracies = [-1.0, 60, 5, 5, 5]
        let fixes = east.fixes(seconds(0...4)) {
            ($0.heading, $0.headingAccuracy) = (.degrees($1 < 2 ? 200 : 90), .degrees(accuracies[Int($1)]))
        }
        #expect(try headings(fixes) == [nil, nil, 90, 90, 90])
    }
}
