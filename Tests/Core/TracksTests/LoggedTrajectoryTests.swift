import Geometry
import Settings
import Support
import Testing
import Tracks

struct LoggedTrajectoryTests {
    let east = Drive.east(speed: 10)

    @Test func linearRunsStraightThroughEveryFix() throws {
        let corner = Drive { Vector2(10 * min($0, 2), 10 * max($0 - 2, 0)) }
        let linear = try trajectory(corner.fixes(seconds(0...4)), ["placement.motion": .text("linear")])
        #expect(corner.error(of: linear, at: seconds(0...4, by: 0.25)) < 0.001)
    }

    @Test func tweenGlidesToEachFixAfterItComes() throws {
        let tween = try trajectory(east.fixes(seconds(0...10, by: 2)), ["placement.motion": .text("tween")])
        for (time, metres) in [(1.9, 0.0), (2, 0), (2.5, 10), (3, 20), (3.9, 20), (4.25, 25)] {
            #expect(abs(try #require(tween.place(at: east.instant(time))).x - metres) < 0.001)
        }
    }

    @Test func aLoggedHeadingTurnsTheShortWayRound() throws {
        let fixes = east.fixes([0, 1]) { $0.heading = .degrees($1 == 0 ? 350 : 20) }
        let linear = try trajectory(fixes, ["placement.motion": .text("linear")])
        #expect(abs(try #require(linear.whereabouts(at: east.instant(0.5)).pose?.heading).degrees - 5) < 0.001)
    }

    @Test(arguments: ["smooth", "linear", "tween"])
    func nothingIsInventedAcrossAGapWhileMoving(motion: String) throws {
        let fixes = east.fixes(seconds(0...10) + seconds(40...50))
        #expect(try trajectory(fixes, ["placement.motion": .text(motion)]).whereabouts(at: east.instant(25)) == .lost)
        let bridged = try trajectory(fixes, ["placement.motion": .text(motion), "filter.gap": .number(31)])
        #expect(bridged.whereabouts(at: east.instant(25)).pose != nil)
    }

    @Test func aCarThatStandsStaysWhileItsLoggerSleeps() throws {
        let standing = try trajectory(Drive.parked.fixes(seconds(0...10) + seconds(400...410), noise: 0.3))
        #expect(Drive.parked.error(of: standing, at: [200]) < 1)
    }

    @Test func aTrackRunsOnForOneUsualIntervalAtEitherEnd() throws {
        let track = try trajectory(east.fixes(seconds(0...20, by: 2)))
        #expect(east.error(of: track, at: [-2, 22]) < 0.05)
        #expect(track.whereabouts(at: east.instant(-2.000001)) == .waiting)
        #expect(track.whereabouts(at: east.instant(22.000001)) == .lost)
    }

    @Test func aLoneFixStandsThroughout() throws {
        #expect(Drive.parked.error(of: try trajectory(east.fixes([0])), at: [-1e6, 0, 1e6]) < 0.001)
    }

    @Test func aClimbGivesItsSlope() throws {
        let climb = try trajectory(east.fixes(seconds(0...30)) { $0.altitude = 400 + $1 })
        let pose = try #require(climb.whereabouts(at: east.instant(15.5)).pose)
        #expect(abs(try #require(pose.altitude) - 415.5) < 0.01)
        #expect(abs(pose.slope.degrees - 5.711) < 0.02, "one in ten")
        #expect(abs(pose.odometer - 155) < 0.05)
    }

    @Test func movesUnderTheDistanceFilterAreIgnored() throws {
        let fidget = Drive { Vector2($0.truncatingRemainder(dividingBy: 2) * 3, 0) }
        let filtered = try trajectory(
            fidget.fixes(seconds(0...9)), ["placement.motion": .text("linear"), "filter.distance": .number(5)])
        #expect(Drive.parked.error(of: filtered, at: seconds(0...9)) < 0.001)
    }
}
