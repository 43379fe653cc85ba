import Geometry
import Settings
import Support
import TestSupport
import Testing
import Tracks

@testable import Live

/// A track that is told of places in metres east and north of one spot, at seconds from one instant.
private struct Drive {
    var track: LiveTrack
    private let frame: LocalFrame

    init(_ motion: PlacementSettings.Motion = .smooth, _ change: (inout LiveTrack.Rules) -> Void = { _ in }) throws {
        var rules = LiveTrack.Rules(filter: FilterSettings(), placement: SceneSettings().placement)
        rules.placement.motion = motion
        change(&rules)
        track = LiveTrack(rules)
        frame = LocalFrame(origin: try #require(Coordinate(latitude: 49, longitude: 8)))
    }

    func instant(_ seconds: Double) -> Instant { Instant(unixSeconds: 1_700_000_000 + seconds) }
    func pose(at seconds: Double) -> VehicleState? { track.whereabouts(at: instant(seconds)).pose }
    func place(at seconds: Double) throws -> Vector2 { frame.offset(to: try #require(pose(at: seconds)).coordinate) }

    @discardableResult
    mutating func add(
        _ place: Vector2, at seconds: Double, delay: Double = 0, velocity: Vector2? = nil,
        _ change: (inout Fix) -> Void = { _ in }
    ) -> DropCause? {
        var fix = Fix(time: instant(seconds), coordinate: frame.coordinate(at: place))
        (fix.speed, fix.course) = (velocity?.length, velocity.map(Angle.bearing))
        change(&fix)
        return track.add(fix, at: instant(seconds + delay))
    }
}

@Suite struct LiveTrackTests {
    @Test func waitsThenTracksThenIsLostAndComesBack() throws {
        var drive = try Drive()
        #expect(drive.track.whereabouts(at: drive.instant(0)) == .waiting)
        drive.add(.zero, at: 1)
        #expect(drive.track.whereabouts(at: drive.instant(0.9)) == .waiting)
        #expect(drive.pose(at: 16) != nil)
        #expect(drive.track.whereabouts(at: drive.instant(16.1)) == .lost)
        drive.add(Vector2(500, 0), at: 30)
        #expect(try (drive.place(at: 30) - Vector2(500, 0)).length < 0.001)
        #expect(drive.track.outline.count == 2)
    }

    @Test func dropsWhatItShouldNotBelieve() throws {
        var drive = try Drive()
        #expect(drive.add(.zero, at: 0, delay: 5.1) == .stale)
        #expect(drive.add(.zero, at: 100, delay: -90) == .early)
        #expect(drive.add(.zero, at: 10) == nil)
        #expect(drive.add(.zero, at: 9.5, delay: 1) == .outOfOrder)
        #expect(drive.add(.zero, at: 10, delay: 1) == .outOfOrder)
        #expect(drive.add(.zero, at: 11) { $0.accuracy = 101 } == .inaccurate)
        #expect(drive.add(.zero, at: 11) { $0.accuracy = -1 } == .inaccurate)
        #expect(drive.add(Vector2(5000, 0), at: 12) == .jump)
        #expect(drive.add(.zero, at: 13) == nil)
        #expect(try drive.place(at: 14).length < 0.001)
        // The second of two is believed.
        #expect(drive.add(Vector2(5000, 0), at: 14) == .jump)
        #expect(drive.add(Vector2(5000, 0), at: 15) == nil)
        #expect(try abs(drive.place(at: 15).x - 5000) < 0.001)
    }

    @Test func tweenGlidesToEachFixOverASecond() throws {
        var drive = try Drive(.tween)
        drive.add(.zero, at: 0) { $0.heading = .degrees(350) }
        drive.add(Vector2(10, 0), at: 2) { $0.heading = .degrees(30) }
        for (time, east) in [(2, 0), (2.25, 2.5), (3, 10), (9, 10.0)] {
            #expect(try abs(drive.place(at: time).x - east) < 0.001)
        }
        #expect(try abs(#require(drive.pose(at: 2.5)?.heading).degrees - 10) < 0.001)
        // A fix that comes early turns it from where it is.
        drive.add(Vector2(5, 10), at: 2.5)
        #expect(try (drive.place(at: 3) - Vector2(5, 5)).length < 0.001)
    }

    @Test(arguments: [true, false]) func smoothKeepsUpWithASteadyCar(hasVelocity: Bool) throws {
        var drive = try Drive()
        let velocity = Vector2(12, 16)
        for second in (0...10).map(Double.init) {
            drive.add(velocity * second, at: second, delay: 0.3, velocity: hasVelocity ? velocity : nil)
        }
        for time in [10.3, 10.8, 11.3] { #expect(try (drive.place(at: time) - velocity * time).length < 0.05) }
        #expect(try abs(#require(drive.pose(at: 11)?.heading).degrees - 36.87) < 0.1)
        // It predicts for a short while only.
        #expect(try (drive.place(at: 15) - drive.place(at: 24)).length < 0.001)
        #expect(try (drive.place(at: 24) - velocity * 10).length < 20 * 3.1)
    }

    @Test func smoothFollowsABendAndCorrectsWithoutAJump() throws {
        var (drive, random) = (try Drive(), SeededRandom(seed: 5))
        // Clockwise round a circle of 80 m at 16 m/s.
        func truth(_ time: Double) -> Vector2 { Angle.radians(time * 0.2).direction * 80 }
        var (misses, places): ([Double], [Vector2]) = ([], [])
        for step in 0..<1200 {
            let time = Double(step) / 30
            if step % 30 == 0 {
                let course = Angle.radians(time * 0.2) + .degrees(90 + random.normal(1))
                drive.add(
                    truth(time) + Vector2(random.normal(), random.normal()), at: time, velocity: course.direction * 16)
            }
            places.append(try drive.place(at: time))
            if time > 5 { misses.append((places[step] - truth(time)).length) }
        }
        #expect(try #require(misses.median) < 1.2)
        #expect(try #require(misses.max()) < 3)
        // Showing each estimate at once would jump by about a metre.
        let steps: [Vector2] = zip(places.dropFirst(), places).map(-)
        let kinks = zip(steps.dropFirst(), steps).map(-).map(\.length)
        #expect(try #require(kinks.max()) < 0.03)
    }

    @Test func aCopyIsAFixedFunctionOfTime() throws {
        var drive = try Drive()
        drive.add(.zero, at: 0, velocity: Vector2(0, 10))
        let before = drive
        drive.add(Vector2(3, 9), at: 1)
        #expect(before.pose(at: 0.5) == drive.pose(at: 0.5))
        #expect(before.pose(at: 2) != drive.pose(at: 2))
    }

    @Test func aCompassThatReadsZeroHasNotMeasuredYet() throws {
        var drive = try Drive(.tween)
        func heading(after degrees: Double, at second: Double) throws -> Double {
            drive.add(Vector2(10 * second, 0), at: second) { $0.heading = .degrees(degrees) }
            return try #require(drive.pose(at: second + 1)?.heading).signed.degrees
        }
        drive.add(.zero, at: 0) { $0.heading = .zero }
        #expect(drive.pose(at: 0)?.heading == nil)
        #expect(try abs(heading(after: 0, at: 1) - 90) < 0.01)
        #expect(try abs(heading(after: 20, at: 2) - 20) < 0.01)
        #expect(try abs(heading(after: 0, at: 3)) < 0.01)
    }

    @Test func aCarThatStopsKeepsItsHeading() throws {
        var (drive, random) = (try Drive(), SeededRandom(seed: 2))
        for second in (0..<5).map(Double.init) {
            drive.add(Vector2(-5 * second, 0), at: second, velocity: Vector2(-5, 0))
        }
        for second in (5..<40).map(Double.init) {
            drive.add(Vector2(-22 + random.normal(0.5), random.normal(0.5)), at: second, velocity: .zero)
        }
        #expect(try abs(#require(drive.pose(at: 40)?.heading).degrees - 270) < 1)
    }

    @Test func smallMovesAreIgnoredButKeepTheSignal() throws {
        var drive = try Drive(.tween) { $0.filter.distance = 5 }
        for second in 0..<40 { drive.add(Vector2(Double(second % 4), 0), at: Double(second)) }
        #expect(try drive.place(at: 41).length < 0.001)
    }

    @Test func aFixedRiderStaysAtItsFirstFix() throws {
        var drive = try Drive { $0.staysPut = true }
        drive.add(Vector2(1, 2), at: 0, velocity: Vector2(5, 0))
        drive.add(Vector2(30, 40), at: 1) { $0.heading = .degrees(75) }
        #expect(try (drive.place(at: 1000) - Vector2(1, 2)).length < 0.001)
        #expect(
            try abs(#require(drive.track.attitude(at: drive.instant(1000), along: .heading)).heading.degrees - 75)
                < 0.01)
    }

    @Test func itsSizeIsBounded() throws {
        var drive = try Drive()
        for step in (0..<5000).map(Double.init) { drive.add(Vector2(step * 3, 0), at: step / 10) }
        #expect(drive.track.legCount <= 52)
        #expect(drive.track.outline.joined().count <= 501)
        #expect(try abs(drive.place(at: 496).x - 14880) < 0.1)
    }
}
