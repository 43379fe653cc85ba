import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks

struct StandingStartTests {
    /// North from the origin, with the finish at 1. The argument is the share of the 500 m to there.
    private static let hill: TrackDay.Shape = { Vector2(25 * (1 - cos(2 * .pi * max($0, 0))), 500 * $0) }

    /// Three climbs, each after a wait `past` metres beyond the line, with a slow way down the same road.
    private static func climbs(past: Double, wait: Double) -> (day: TrackDay, times: [Double]) {
        var (day, times) = (TrackDay(at: hill(-0.1), speed: 3), [Double]())
        for pace in [24.0, 27, 25] {
            day.drive(hill, from: -0.1, to: past / 500, at: 3, stops: true)
            day.wait(wait)
            times.append(day.drive(hill, from: past / 500, to: 1, at: pace))
            day.drive(hill, from: 1, to: 1.25, at: pace, stops: true)
            day.wait(20)
            day.drive(hill, from: 1.25, to: -0.1, at: 10, stops: true)
        }
        return (day, times)
    }

    @Test(arguments: Receiver.all, [(-4.0, 40.0), (0, 40), (1, 12), (6, 400)])
    func aClimbIsTimedFromItsLaunch(receiver: Receiver, start: (past: Double, wait: Double)) throws {
        let (day, times) = Self.climbs(past: start.past, wait: start.wait)
        let laps = try day.laps(by: receiver, finish: Self.hill(1))
        expectTimes(laps.whole.map(\.duration), times, within: receiver.tolerance)
        #expect(laps.whole.allSatisfy { $0.isStandingStart && $0.isClean && !$0.hasWait })
        #expect(laps.omissions.map(\.reason) == [.betweenRuns, .betweenRuns, .unfinished])
    }

    @Test(arguments: Receiver.all, [0.0, 30])
    func aLogMayBeginPastTheLine(receiver: Receiver, wait: Double) throws {
        var day = TrackDay(at: Self.hill(0.01))
        day.wait(wait + 0.001)
        let time = day.drive(Self.hill, from: 0.01, at: 25)
        day.drive(Self.hill, from: 1, to: 1.2, at: 25)
        expectTimes(
            try day.laps(by: receiver, finish: Self.hill(1)).whole.map(\.duration), [time], within: receiver.tolerance)
    }

    @Test func aRunUpIsTimedFromTheLine() throws {
        var day = TrackDay(at: Self.hill(-0.06))
        day.wait(20)
        day.drive(Self.hill, from: -0.06, to: 0, at: 25)
        let time = day.drive(Self.hill, at: 25)
        day.drive(Self.hill, from: 1, to: 1.2, at: 25)
        let laps = try day.laps(by: .timer, finish: Self.hill(1))
        expectTimes(laps.whole.map(\.duration), [time], within: 0.1)
        #expect(laps.whole.map(\.isStandingStart) == [false])
    }

    /// The grid is 5 m to one side of the racing line.
    @Test(arguments: Receiver.all, [-3.0, 3])
    func aRaceBeginsAtItsLaunch(receiver: Receiver, past: Double) throws {
        let oval = TrackDay.oval()
        var day = TrackDay(at: Vector2(-60, -5), speed: 4)
        day.drive(to: Vector2(past, -5), at: 4, stops: true)
        day.wait(25)
        let first = day.drive(to: oval(0.05), at: 22) + day.drive(oval, from: 0.05, at: 22)
        let times = [first, day.drive(oval, at: 24), day.drive(oval, at: 23)]
        day.drive(oval, to: 0.1, at: 23)
        let laps = try day.laps(by: receiver)
        expectTimes(laps.whole.map(\.duration), times, within: receiver.tolerance)
        #expect(laps.whole.map(\.isStandingStart) == [true, false, false])
        #expect(laps.whole.allSatisfy { $0.isClean })
    }

    /// Three runs of a closed course. Each ends 60 m short of the start, and the car crawls from there to its next wait.
    private static func autocross(wait: Double) -> (day: TrackDay, times: [Double], rounds: [Double]) {
        var (day, times, rounds) = (TrackDay(at: .zero), [Double](), [Double]())
        for pace in [17.0, 20, 18.5] {
            day.wait(wait)
            times.append(day.drive(TrackDay.oval(), to: 0.9, at: pace))
            rounds.append(times[times.count - 1] + day.drive(TrackDay.oval(), from: 0.9, at: 3, stops: true))
        }
        day.wait(15)
        return (day, times, rounds)
    }

    @Test(arguments: Receiver.all, [30.0, 600])
    func runsWithWaitsBetweenAreFoundWithNoSettings(receiver: Receiver, wait: Double) throws {
        let (day, times, _) = Self.autocross(wait: wait)
        let laps = try day.laps(by: receiver, line: nil)
        #expect(laps.finish != nil)
        // The finish is a guess, which may be a second from the true one.
        expectTimes(laps.whole.map(\.duration), times, within: 1.5)
        #expect(laps.best?.number == 2)
    }

    @Test(arguments: Receiver.all)
    func aWaitOnAStatedLineIsInNoLap(receiver: Receiver) throws {
        let (day, times, rounds) = Self.autocross(wait: 45)
        let runs = try day.laps(by: receiver, finish: TrackDay.oval()(0.9))
        expectTimes(runs.whole.map(\.duration), times, within: receiver.tolerance)
        // At a crawl, a few metres of error at the line are a few seconds.
        expectTimes(try day.laps(by: receiver).whole.map(\.duration), rounds, within: 0.5 + 4 * receiver.tolerance)
    }

    @Test func aTimerThatStartsBeforeTheWaitIsCorrected() throws {
        var day = TrackDay(at: Vector2(-40, 0), speed: 3)
        var instants = [0, day.drive(to: .zero, at: 3)]
        day.drive(to: Vector2(2, 0), at: 3, stops: true)
        day.wait(30)
        var times: [Double] = []
        for from in [0.003, 0, 0] {
            times.append(day.drive(TrackDay.oval(), from: from, at: 22))
            instants.append(day.now)
        }
        day.drive(TrackDay.oval(), to: 0.1, at: 22)
        let ends = (instants + [day.now - 0.2]).map(Drive.parked.instant)
        var marks = TimerMarks()
        marks.spans = (0..<5).map { .init(ends[$0]...ends[$0 + 1], isStartMarked: $0 > 0, isEndMarked: $0 < 4) }
        let laps = try day.laps(by: .timer, line: nil, marks: marks)
        #expect(laps.source == .timer)
        expectTimes(laps.whole.map(\.duration), times, within: 0.1)
    }

    /// The two runs are the same, but the second receiver puts everything 4 m farther north.
    @Test func anOffsetBetweenReceiversIsNoGapAtTheLaunch() throws {
        func run(offset: Double) throws -> (motion: LoggedTrajectory, laps: Laps) {
            let drive = Drive { Vector2(0, offset + 2 * max($0, 0) * max($0, 0)) }
            let motion = try trajectory(drive.fixes(seconds(-20...16, by: 0.1)) { $0.speed = 4 * max($1, 0) })
            var settings = SceneSettings()
            (settings.lapLine, settings.lapFinish) = (Drive.origin, Drive.origin.moved(by: Vector2(0, 400)))
            return (motion, try #require(LapFinder(motion.track, settings: settings).laps()))
        }
        let (rider, ghost) = try (run(offset: 4), run(offset: 0))
        let best = try #require(ghost.laps.best)
        let gaps = LapGaps(rider.motion, laps: rider.laps, against: try #require(LapTrace(best, of: ghost.motion)))
        for time in seconds(1...13) {
            #expect(abs(try #require(gaps.gap(at: Drive.parked.instant(time))).seconds) < 0.1)
        }
    }
}
