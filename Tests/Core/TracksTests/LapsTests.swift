import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks

struct LapsTests {
    /// Laps of an oval that start at the origin, after `lead` seconds, and take the given times. The pace is uneven.
    private struct Outing {
        let lead: Double
        let laps: [Double]
        let day: Double

        var crossings: [Double] { laps.reduce(into: [lead]) { $0.append($0[$0.count - 1] + $1) } }

        /// Laps done, which runs on evenly before the first and after the last.
        func progress(_ time: Double) -> Double {
            let lap = (crossings.lastIndex { $0 <= time } ?? 0).clamped(to: 0...laps.count - 1)
            let share = (time - crossings[lap]) / laps[lap]
            // The wave makes up for the lap's own time, so that the speed over the line is the same on every lap.
            return Double(lap) + share + (laps[lap] / 55 - 1) * sin(2 * .pi * share) / (2 * .pi)
        }

        var drive: Drive {
            Drive(start: Instant(unixSeconds: 1_714_564_800 + day * 86400)) {
                let turn = 2 * Double.pi * progress($0)
                return Vector2(320 * sin(turn), 150 * (1 - cos(turn)))
            }
        }

        /// As a lap timer has it: ten fixes a second, with speed and course.
        func logged() throws -> LoggedTrajectory {
            let drive = drive
            let times = seconds(0...crossings[laps.count] + 5, by: 0.1)
            return try trajectory(
                drive.fixes(times, noise: 0.4, seed: UInt64(day)) {
                    ($0.speed, $0.course) = (drive.velocity($1).length, drive.course($1))
                })
        }
    }

    private let rider = Outing(lead: 7.03, laps: [63.4, 61.2], day: 9)
    private let friend = Outing(lead: 4.57, laps: [60.5, 58.25, 59.9], day: 2)

    @Test func aBestLapFromAnotherDayStartsAtTheLineWithTheRightGap() throws {
        let (own, other) = try (rider.logged(), friend.logged())
        var settings = SceneSettings()
        settings.lapLine = Drive.origin
        let ownLaps = try #require(LapFinder(own.track, settings: settings).laps())
        let laps = try #require(LapFinder(other.track, settings: settings).laps(sharing: ownLaps))
        try #require(laps.whole.count == 3 && ownLaps.crossings.count == 3)
        #expect(zip(laps.whole, friend.laps).allSatisfy { abs($0.duration.seconds - $1) < 0.02 })
        let best = try #require(laps.best)
        #expect(best.number == 2)

        let ghost = try #require(Retimed(other, from: best.start, at: ownLaps.crossings))
        let gaps = LapGaps(own, laps: ownLaps, against: try #require(LapTrace(best, of: other)))
        for crossing in ownLaps.crossings { #expect(try #require(ghost.place(at: crossing)).length < 0.5) }
        for lap in 0..<2 {
            for elapsed in seconds(0.5...rider.laps[lap] - 0.5, by: 1.7) {
                let time = rider.crossings[lap] + elapsed
                let share = rider.progress(time) - Double(lap)
                let ghostTook = try #require(
                    seconds(0...58.25, by: 0.05).last { friend.progress(friend.crossings[1] + $0) - 1 <= share })
                let rest = (share + 1 - friend.progress(friend.crossings[1] + ghostTook))
                let pace =
                    (friend.progress(friend.crossings[1] + ghostTook + 0.05)
                        - friend.progress(friend.crossings[1] + ghostTook)) / 0.05
                let now = rider.drive.instant(time)
                let pose = try #require(own.whereabouts(at: now).pose)
                let gap = try #require(ghost.timeSincePassing(pose.coordinate, course: pose.course, at: now))
                #expect(abs(gap.seconds - (elapsed - ghostTook - rest / pace)) < 0.05)
                #expect(try abs(#require(gaps.gap(at: now)).seconds - (elapsed - ghostTook - rest / pace)) < 0.05)
            }
        }
    }

    @Test func standingOnTheLineIsNoLap() throws {
        let parked = try trajectory(Drive.parked.fixes(seconds(0...120), noise: 2))
        var settings = SceneSettings()
        settings.lapLine = Drive.origin
        #expect(LapFinder(parked.track, settings: settings).laps()?.crossings.count ?? 0 < 2)
        #expect(LapFinder(parked.track, settings: SceneSettings()).laps() == nil)
    }

    @Test func aCarThatHasYetToComeHasANegativeGap() throws {
        let east = Drive.east(speed: 10)
        let track = try trajectory(east.fixes(seconds(0...60)))
        let spot = Drive.origin.moved(by: Vector2(300, 2))
        #expect(abs(try #require(track.timeSincePassing(spot, course: nil, at: east.instant(18))).seconds + 12) < 0.01)
        #expect(track.timeSincePassing(spot, course: .degrees(270), at: east.instant(18)) == nil)
    }
}
