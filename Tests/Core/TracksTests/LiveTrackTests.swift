import Geometry
import Settings
import Support
import TestSupport
import Testing

@testable import Tracks

/// A track that is told of places in metres east and north of one spot, at seconds from one instant.
private struct Feed {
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
        var feed = try Feed()
        #expect(feed.track.whereabouts(at: feed.instant(0)) == .waiting)
        feed.add(.zero, at: 1)
        #expect(feed.track.whereabouts(at: feed.instant(0.9)) == .waiting)
        #expect(feed.pose(at: 16) != nil)
        #expect(feed.track.whereabouts(at: feed.instant(16.1)) == .lost)
        feed.add(Vector2(500, 0), at: 30)
        #expect(try (feed.place(at: 30) - Vector2(500, 0)).length < 0.001)
        #expect(feed.track.outline.count == 2)
    }

    @Test func dropsWhatItShouldNotBelieve() throws {
        var feed = try Feed()
        #expect(feed.add(.zero, at: 0, delay: 5.1) == .stale)
        #expect(feed.add(.zero, at: 100, delay: -90) == .early)
        #expect(feed.add(.zero, at: 10) == nil)
        #expect(feed.add(.zero, at: 9.5, delay: 1) == .outOfOrder)
        #expect(feed.add(.zero, at: 10, delay: 1) == .outOfOrder)
        #expect(feed.add(.zero, at: 11) { $0.accuracy = 101 } == .inaccurate)
        #expect(feed.add(.zero, at: 11) { $0.accuracy = -1 } == .inaccurate)
        #expect(feed.add(Vector2(5000, 0), at: 12) == .jump)
        #expect(feed.add(.zero, at: 13) == nil)
        #expect(try feed.place(at: 14).length < 0.001)
        // The second of two is believed.
        #expect(feed.add(Vector2(5000, 0), at: 14) == .jump)
        #expect(feed.add(Vector2(5000, 0), at: 15) == nil)
        #expect(try abs(feed.place(at: 15).x - 5000) < 0.001)
    }

    @Test func tweenGlidesToEachFixOverASecond() throws {
        var feed = try Feed(.tween)
        feed.add(.zero, at: 0) { $0.heading = .degrees(350) }
        feed.add(Vector2(10, 0), at: 2) { $0.heading = .degrees(30) }
        for (time, east) in [(2, 0), (2.25, 2.5), (3, 10), (9, 10.0)] {
            #expect(try abs(feed.place(at: time).x - east) < 0.001)
        }
        #expect(try abs(#require(feed.pose(at: 2.5)?.heading).degrees - 10) < 0.001)
        // A fix that comes early turns it from where it is.
        feed.add(Vector2(5, 10), at: 2.5)
        #expect(try (feed.place(at: 3) - Vector2(5, 5)).length < 0.001)
    }

    @Test(arguments: [true, false]) func smoothKeepsUpWithASteadyCar(hasVelocity: Bool) throws {
        var feed = try Feed()
        let velocity = Vector2(12, 16)
        for second in (0...10).map(Double.init) {
            feed.add(velocity * second, at: second, delay: 0.3, velocity: hasVelocity ? velocity : nil)
        }
        for time in [10.3, 10.8, 11.3] { #expect(try (feed.place(at: time) - velocity * time).length < 0.05) }
        #expect(try abs(#require(feed.pose(at: 11)?.heading).degrees - 36.87) < 0.1)
        // It predicts for a short while only.
        #expect(try (feed.place(at: 15) - feed.place(at: 24)).length < 0.001)
        #expect(try (feed.place(at: 24) - velocity * 10).length < 20 * 3.1)
    }

    @Test func smoothFollowsABendAndCorrectsWithoutAJump() throws {
        var (feed, random) = (try Feed(), SeededRandom(seed: 5))
        // Clockwise round a circle of 80 m at 16 m/s.
        func truth(_ time: Double) -> Vector2 { Angle.radians(time * 0.2).direction * 80 }
        var (misses, places): ([Double], [Vector2]) = ([], [])
        for step in 0..<1200 {
            let time = Double(step) / 30
            if step % 30 == 0 {
                let course = Angle.radians(time * 0.2) + .degrees(90 + random.normal(1))
                feed.add(
                    truth(time) + Vector2(random.normal(), random.normal()), at: time, velocity: course.direction * 16)
            }
            places.append(try feed.place(at: time))
            if time > 5 { misses.append((places[step] - truth(time)).length) }
        }
        #expect(try #require(misses.median) < 1.2)
        #expect(try #require(misses.max()) < 3)
        // Showing each estimate at once would jump by about a metre.
        let steps: [Vector2] = zip(places.dropFirst(), places).map(-)
        let kinks = zip(steps.dropFirst(), steps).map(-).map(\.length)
        #expect(try #require(kinks.max()) < 0.03)
    }

    /// The receiver updates once a second, and the sender repeats its last position at 10 Hz.
    @Test(arguments: [true, false]) func aRepeatedPositionDoesNotStopTheCar(hasVelocity: Bool) throws {
        var feed = try Feed()
        let velocity = Vector2(12, 16)
        for step in 0...120 {
            let time = Double(step) / 10
            feed.add(velocity * Double(step / 10), at: time, velocity: hasVelocity ? velocity : nil)
            if time > 8 { #expect(try (feed.place(at: time) - velocity * time).length < 0.1) }
        }
    }

    @Test(arguments: [10.0, 100]) func aFastCompassIsFollowedWithinOneInterval(rate: Double) throws {
        var feed = try Feed()
        // It turns at 20° a second.
        for time in seconds(0...3, by: 1 / rate) { feed.add(.zero, at: time) { $0.heading = .degrees(10 + 20 * time) } }
        #expect(try abs(#require(feed.pose(at: 2.5)?.heading).degrees - 60) < 1.1 * 20 / rate)
    }

    @Test func aCopyIsAFixedFunctionOfTime() throws {
        var feed = try Feed()
        feed.add(.zero, at: 0, velocity: Vector2(0, 10))
        let before = feed
        feed.add(Vector2(3, 9), at: 1)
        #expect(before.pose(at: 0.5) == feed.pose(at: 0.5))
        #expect(before.pose(at: 2) != feed.pose(at: 2))
    }

    @Test func aCompassThatReadsZeroHasNotMeasuredYet() throws {
        var feed = try Feed(.tween)
        func heading(after degrees: Double, at second: Double) throws -> Double {
            feed.add(Vector2(10 * second, 0), at: second) { $0.heading = .degrees(degrees) }
            return try #require(feed.pose(at: second + 1)?.heading).signed.degrees
        }
        feed.add(.zero, at: 0) { $0.heading = .zero }
        #expect(feed.pose(at: 0)?.heading == nil)
        #expect(try abs(heading(after: 0, at: 1) - 90) < 0.01)
        #expect(try abs(heading(after: 20, at: 2) - 20) < 0.01)
        #expect(try abs(heading(after: 0, at: 3)) < 0.01)
    }

    @Test func aCarThatStopsKeepsItsHeading() throws {
        var (feed, random) = (try Feed(), SeededRandom(seed: 2))
        for second in (0..<5).map(Double.init) {
            feed.add(Vector2(-5 * second, 0), at: second, velocity: Vector2(-5, 0))
        }
        for second in (5..<40).map(Double.init) {
            feed.add(Vector2(-22 + random.normal(0.5), random.normal(0.5)), at: second, velocity: .zero)
        }
        #expect(try abs(#require(feed.pose(at: 40)?.heading).degrees - 270) < 1)
    }

    @Test func smallMovesAreIgnoredButKeepTheSignal() throws {
        var feed = try Feed(.tween) { $0.filter.distance = 5 }
        for second in 0..<40 { feed.add(Vector2(Double(second % 4), 0), at: Double(second)) }
        #expect(try feed.place(at: 41).length < 0.001)
    }

    @Test func aFixedRiderStaysAtItsFirstFix() throws {
        var feed = try Feed { $0.staysPut = true }
        feed.add(Vector2(1, 2), at: 0, velocity: Vector2(5, 0))
        feed.add(Vector2(30, 40), at: 1) { $0.heading = .degrees(75) }
        #expect(try (feed.place(at: 1000) - Vector2(1, 2)).length < 0.001)
        #expect(
            try abs(#require(feed.track.attitude(at: feed.instant(1000), along: .heading)).heading.degrees - 75)
                < 0.01)
    }

    @Test func itsSizeIsBounded() throws {
        var feed = try Feed()
        for step in (0..<5000).map(Double.init) { feed.add(Vector2(step * 3, 0), at: step / 10) }
        #expect(feed.track.legs.count <= 52)
        #expect(feed.track.outline.joined().count <= 501)
        #expect(try abs(feed.place(at: 496).x - 14880) < 0.1)
    }
}
