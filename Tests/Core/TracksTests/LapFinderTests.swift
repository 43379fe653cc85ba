import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks

/// Drives along polygons, whose lap times follow from their lengths and speeds.
struct LapFinderTests {
    /// Straight to a corner at a speed, or with a speed of zero, a wait of `x` seconds.
    private typealias Leg = (x: Double, y: Double, speed: Double)

    /// 1000 m round, from the line at the origin and eastward.
    private static func lap(_ speed: Double) -> [Leg] {
        [(200, 0, speed), (200, 100, speed), (-200, 100, speed), (-200, 0, speed), (0, 0, speed)]
    }

    private static func track(from start: Vector2 = Vector2(-100, 0), _ legs: [Leg]) throws -> Track {
        var corners = [(time: 0.0, place: start)]
        for (x, y, speed) in legs {
            let (time, place) = corners[corners.count - 1]
            corners.append(
                speed == 0 ? (time + x, place) : (time + (Vector2(x, y) - place).length / speed, Vector2(x, y)))
        }
        let drive = Drive { [corners] time in
            let next = corners.partitionPoint { $0.time > time }.clamped(to: 1...corners.count - 1)
            let (from, to) = (corners[next - 1], corners[next])
            return from.place.mixed(with: to.place, (time - from.time) / (to.time - from.time))
        }
        return try Track(drive.fixes(seconds(0...corners[corners.count - 1].time, by: 0.5)))
    }

    private func laps(_ track: Track, line: Vector2? = nil, finish: Vector2? = nil, marks: TimerMarks = TimerMarks())
        throws -> Laps
    {
        var settings = SceneSettings()
        (settings.lapLine, settings.lapFinish) = (line.map(Drive.origin.moved), finish.map(Drive.origin.moved))
        settings.placement.motion = .linear
        return try #require(LapFinder(track, marks: marks, settings: settings).laps())
    }

    private func times(_ laps: Laps) -> [Double] { laps.whole.map { ($0.duration.seconds * 10).rounded() / 10 } }

    private static let threeLaps: [Leg] = [(0, 0, 25)] + lap(25) + lap(20) + lap(25) + [(100, 0, 25)]

    @Test func aLineIsFoundOnTheLogsOwnLoop() throws {
        let found = try laps(Self.track([(0, 0, 25)] + Self.lap(25) + Self.lap(25) + Self.lap(25) + [(100, 0, 25)]))
        #expect(found.source == .found)
        #expect(times(found) == [40, 40, 40])
    }

    @Test func aJourneyThereAndBackHasNoLine() throws {
        let track = try Self.track([(900, 0, 20), (900, 4, 2), (-100, 4, 20)])
        #expect(LapFinder(track, settings: SceneSettings()).laps() == nil)
    }

    @Test(arguments: [
        (Vector2(0, 0), Vector2(-35, 0)), (Vector2(0, 8), Vector2(0, -8)), (Vector2(0, -8), Vector2(0, 8)),
    ])
    func aFilesLineMayLieAlongTheTrackOrAcrossIt(first: Vector2, second: Vector2) throws {
        var marks = TimerMarks()
        marks.start = TimerMarks.Segment(Drive.origin.moved(by: first), Drive.origin.moved(by: second))
        let found = try laps(Self.track(Self.threeLaps), marks: marks)
        #expect(found.source == .file)
        #expect(times(found) == [40, 50, 40])
    }

    @Test func aStatedLineOutranksTheTimerAndTheTimerItsFilesLine() throws {
        let track = try Self.track(Self.threeLaps)
        var marks = TimerMarks()
        marks.start = TimerMarks.Segment(Drive.origin, Drive.origin.moved(by: Vector2(-35, 0)))
        // The timer's line is 50 m on, and the log's ends are not on it.
        let instants = [0, 6, 46.5, 96, 136, 138].map(Drive.parked.instant)
        marks.spans = (0..<5).map { .init(instants[$0]...instants[$0 + 1], isStartMarked: $0 > 0, isEndMarked: $0 < 4) }
        #expect(times(try laps(track, marks: marks)) == [40.5, 49.5, 40])
        #expect(times(try laps(track, line: .zero, marks: marks)) == [40, 50, 40])
    }

    /// Into the pit lane, 20 m beside the line, then round the paddock and over the line again, then a break.
    @Test func thePitsACrawlAndABreakAreToldFromLaps() throws {
        let inLap: [Leg] = Self.lap(50).dropLast() + [(-20, -20, 50), (0, -20, 10)]
        let crawl: [Leg] = [(30, -20, 10), (30, -70, 10), (-30, -70, 10), (-30, -20, 10), (0, -20, 10)]
        let outLap: [Leg] = [(20, -20, 10)] + Self.lap(50)
        let pause: [Leg] = [(100, 0, 25), (400, 0, 0)] + Self.lap(25)
        let legs: [[Leg]] = [[(0, 0, 25)], Self.lap(25), inLap, crawl, outLap, pause, Self.lap(20), [(100, 0, 25)]]
        let found = try laps(Self.track(Array(legs.joined())), line: .zero)
        #expect(found.whole.map(\.number) == [1, 2, 4, 6])
        #expect(found.whole.map(\.isThroughPits) == [false, true, true, false])
        #expect(found.best?.number == 1)
        #expect(found.discarded.map(\.number) == [3, 5])
    }

    /// The circuit winds back past the line the other way at 12 m, and again the same way at 24 m.
    @Test func otherStraightsBesideTheLineEndNoLap() throws {
        let corners: [(Double, Double)] = [
            (100, 0), (100, 12), (-88, 12), (-88, 24), (100, 24), (100, 100), (-100, 100), (-100, 0),
        ]
        let lap: [Leg] = corners.map { ($0, $1, 16) }
        #expect(times(try laps(Self.track(lap + lap + lap), line: .zero)) == [61, 61])
    }

    /// The way back down passes nearer to both points than the runs do.
    @Test func aHillClimbRunsFromItsStartToItsFinish() throws {
        func climb(_ speed: Double) -> [Leg] { [(700, 3, speed), (700, 0, 1), (-100, 0, 10), (-100, 3, 1)] }
        let found = try laps(
            Self.track(from: Vector2(-100, 3), climb(20) + climb(30)), line: .zero, finish: Vector2(600, 0))
        #expect(times(found) == [30, 20])
    }

    /// A figure of eight, driven 3 m to one side by a receiver's error, in 44 s against 40. So the gap is an eleventh of
    /// the running time.
    @Test func theGapHoldsWhereTheCircuitCrossesItself() throws {
        func eight(lap: Double, error: Vector2) throws -> (motion: LoggedTrajectory, laps: Laps) {
            let drive = Drive { time in
                let turn = 2 * Double.pi * time / lap
                return Vector2(70 * sin(2 * turn), 150 * cos(turn) - 150) + error
            }
            let motion = try trajectory(drive.fixes(seconds(-5...lap + 5, by: 0.2)))
            return (motion, try laps(motion.track, line: .zero))
        }
        let (rider, ghost) = try (eight(lap: 44, error: Vector2(0, -3)), eight(lap: 40, error: .zero))
        let best = try #require(ghost.laps.best)
        let gaps = LapGaps(rider.motion, laps: rider.laps, against: try #require(LapTrace(best, of: ghost.motion)))
        let misses = try seconds(0.05...43.95, by: 0.1).map {
            abs(try #require(gaps.gap(at: Drive.parked.instant($0))).seconds - $0 / 11)
        }
        #expect(try #require(misses.max()) < 0.03)
        #expect(abs(try #require(gaps.gap(at: Drive.parked.instant(44.1))).seconds) < 0.03)
    }

    @Test func aGhostWhoseLogEndsGoesRoundAgain() throws {
        let motion = try trajectory(
            Self.track([(0, 0, 25)] + Self.lap(25) + [(50, 0, 25)]).fixes, ["placement.motion": .text("linear")])
        let lap = try #require(try laps(motion.track, line: .zero).best)
        let later = try #require(EndlessLap(motion, lap: lap, isCircuit: true).place(at: lap.end + .seconds(6)))
        #expect((later - Vector2(150, 0)).length < 0.5)
    }
}
