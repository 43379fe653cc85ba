import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks

/// Laps that are not plain rounds of a plain circuit.
struct LapKindTests {
    /// A lap of each shape and pace, with some of the first shape before and after.
    private static func session(_ laps: [(shape: TrackDay.Shape, pace: Double)]) -> (day: TrackDay, times: [Double]) {
        var day = TrackDay(at: laps[0].shape(-0.2), speed: laps[0].pace)
        day.drive(laps[0].shape, from: -0.2, to: 0, at: laps[0].pace)
        let times = laps.map { day.drive($0.shape, at: $0.pace) }
        day.drive(laps[0].shape, to: 0.2, at: laps[0].pace)
        return (day, times)
    }

    /// The branches cross at the origin, at an angle of twice the arctangent of `2 * width / length`.
    @Test(arguments: Receiver.all, [(250.0, 125.0), (250, 70), (250, 30), (70, 25)])
    func aFigureOfEightHasWholeLaps(receiver: Receiver, size: (length: Double, width: Double)) throws {
        let eight: TrackDay.Shape = { Vector2(size.length * sin(2 * .pi * $0), size.width * sin(4 * .pi * $0)) }
        let (day, times) = Self.session(Array(repeating: (eight, size.length > 100 ? 20 : 12), count: 4))
        let found = try day.laps(by: receiver).whole
        // The line may be taken on either branch.
        #expect((3...4).contains(found.count))
        expectTimes(found.map(\.duration), Array(times.prefix(found.count)), within: receiver.tolerance)
        #expect(found.map(\.number) == Array(1..<found.count + 1))
    }

    @Test(arguments: Receiver.all, [(1.0, 0.3, 0.7), (1, 0.03, 0.4), (1, 0.6, 0.97), (1, 0.15, 0.35), (6, 0.17, 0.32)])
    func aShortCutIsNotTheBest(receiver: Receiver, cut: (size: Double, from: Double, to: Double)) throws {
        let oval = TrackDay.oval(cut.size)
        let short: TrackDay.Shape = {
            let share = ($0 - cut.from) / (cut.to - cut.from)
            return (0...1).contains(share) ? oval(cut.from).mixed(with: oval(cut.to), share) : oval($0)
        }
        let (day, times) = Self.session([(oval, 20), (short, 21), (oval, 21), (short, 20), (oval, 19)])
        let laps = try day.laps(by: receiver)
        expectTimes(laps.whole.map(\.duration), times, within: receiver.tolerance)
        #expect(laps.whole.map(\.isShortCut) == [false, true, false, true, false])
        #expect(laps.best?.number == 3)
    }

    /// The far side of this oval passes 16 m from the line, so each session crosses the line's width in both directions.
    @Test(arguments: Receiver.all, [Vector2.zero, nil])
    func aSessionTheOtherWayRoundIsListed(receiver: Receiver, line: Vector2?) throws {
        let waisted: TrackDay.Shape = {
            let turn = 2 * Double.pi * $0
            return Vector2(170 * sin(turn), 8 - cos(turn) * (8 + 120 * sin(turn) * sin(turn)))
        }
        var (day, times) = Self.session([(waisted, 19), (waisted, 20), (waisted, 18)])
        day.resume(at: waisted(0.2), speed: 22)
        day.drive(waisted, from: 0.2, to: 0, at: 22)
        times += [22, 22, 22].map { day.drive(waisted, from: 1, to: 0, at: $0) }
        day.drive(waisted, from: 0, to: -0.2, at: 22)
        let laps = try day.laps(by: receiver, line: line)
        if line != nil { expectTimes(laps.whole.map(\.duration), times, within: receiver.tolerance) }
        #expect(laps.whole.map(\.isReversed) == [false, false, false, true, true, true])
        #expect(laps.whole.allSatisfy { $0.isClean && !$0.sectors.contains(nil) })
        #expect(laps.best?.number == 2)
    }

    @Test func aCourseThatReturnsByTheSameRoadHasOneDirection() throws {
        let shuttle: TrackDay.Shape = { Vector2(300 * sin(2 * .pi * $0), 3 - 3 * cos(2 * .pi * $0)) }
        let (day, times) = Self.session([(shuttle, 10), (shuttle, 10), (shuttle, 10)])
        expectTimes(try day.laps(by: .timer).whole.map(\.duration), times, within: 0.2)
    }

    /// The last lap ends at half speed, on the track.
    @Test(arguments: [0.4, 1, 4], 1...8 as ClosedRange<UInt64>)
    func wanderIsNoPitStopAndNoShortCut(size: Double, seed: UInt64) throws {
        let oval = TrackDay.oval(size)
        let (day, _) = Self.session([16.0, 17, 16, 18, 17, 16, 8].map { (oval, $0) })
        let poor = Receiver(testDescription: "", interval: 1, jitter: 1, wander: 4, logsSpeed: false, tolerance: 1)
        let laps = try day.laps(by: poor, seed: seed)
        #expect(laps.whole.map(\.isClean) == Array(repeating: true, count: 7))
    }

    @Test(arguments: Receiver.all)
    func aDriveThroughThePitsIsStillSeen(receiver: Receiver) throws {
        let oval = TrackDay.oval(2)
        var (day, _) = Self.session([(oval, 30), (oval, 30)])
        day.drive(oval, from: 0.2, to: 0.9, at: 30)
        for place in [Vector2(-90, -22), Vector2(90, -22), oval(0.1)] { day.drive(to: place, at: 12) }
        day.drive(oval, from: 0.1, to: 2.1, at: 30)
        let laps = try day.laps(by: receiver)
        #expect(laps.whole.map(\.isThroughPits) == [false, false, true, true, false])
    }

    /// The receiver reads 6 m to one side in the second session, which is also wet and slow.
    @Test func aSlowSessionIsNoPitStop() throws {
        let (oval, moved): (TrackDay.Shape, TrackDay.Shape) = (TrackDay.oval(), { TrackDay.oval()($0) + Vector2(0, 6) })
        var (day, _) = Self.session(Array(repeating: (oval, 24), count: 4))
        day.resume(at: moved(-0.2), speed: 14)
        day.drive(moved, from: -0.2, to: 3.2, at: 14)
        let laps = try day.laps(by: .timer)
        #expect(laps.whole.map(\.isClean) == Array(repeating: true, count: 7))
        #expect(laps.omissions.map(\.reason) == [.beforeLine, .gap, .unfinished])
    }

    /// The splits are skewed, and each lap takes a line of its own, so only the crossing of the split itself gives its time.
    @Test func sectorsEndAtTheFilesSplitsWhateverTheOtherLapsAre() throws {
        func sectors(_ laps: [(aside: Double, pace: Double)]) throws -> [[TimeSpan?]] {
            var day = TrackDay(at: Vector2(-100, laps[0].aside), speed: laps[0].pace)
            for (aside, pace) in laps {
                let corners: [(Double, Double)] = [(-100, aside), (400, aside), (400, 100), (-150, 100), (-150, aside)]
                for (x, y) in corners.dropFirst() + corners.prefix(1) { day.drive(to: Vector2(x, y), at: pace) }
            }
            day.drive(to: Vector2(100, laps[laps.count - 1].aside), at: laps[laps.count - 1].pace)
            func line(_ first: Vector2, _ second: Vector2) -> TimerMarks.Segment {
                TimerMarks.Segment(Drive.origin.moved(by: first), Drive.origin.moved(by: second))
            }
            var marks = TimerMarks()
            marks.start = line(Vector2(0, -10), Vector2(0, 10))
            marks.splits = [line(Vector2(305, -10), Vector2(295, 10)), line(Vector2(145, -10), Vector2(155, 10))]
            return try day.laps(by: .timer, line: nil, marks: marks).whole.map(\.sectors)
        }
        // At 4 m to the north, the splits are 152 m and 298 m from the line.
        for others: [(aside: Double, pace: Double)] in [[], [(-4, 25), (0, 18)]] {
            expectTimes(Array(try sectors([(4, 20)] + others)[0].prefix(2)), [7.6, 7.3], within: 0.03)
        }
    }

    @Test func aLaterBestLapDoesNotMoveTheThirds() throws {
        let (oval, wide): (TrackDay.Shape, TrackDay.Shape) = (TrackDay.oval(), { TrackDay.oval()($0) * 1.02 })
        let (day, times) = Self.session([(oval, 20), (wide, 25)])
        let third = times[0] / 3
        expectTimes(try day.laps(by: .timer).whole[0].sectors, [third, third, third], within: 0.05)
    }
}
