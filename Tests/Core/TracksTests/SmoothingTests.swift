import Foundation
import Geometry
import Support
import TestSupport
import Testing
import Tracks

struct SmoothingTests {
    let drive = Drive.winding
    let probes = seconds(5...85, by: 0.25)

    @Test func exactFixesAreFollowedThroughTheBends() throws {
        #expect(drive.error(of: try trajectory(drive.fixes(seconds(0...90))), at: probes) < 0.02)
    }

    @Test(arguments: [1, 2, 3] as [UInt64])
    func noiseIsCutWellBelowTheFixesOwn(seed: UInt64) throws {
        let fixes = drive.fixes(seconds(0...90), noise: 2, seed: seed)
        let smooth = try trajectory(fixes)
        // The fixes themselves are off by 2 m along each axis.
        #expect(drive.error(of: smooth, at: probes) < 0.65 * 2 * 2.0.squareRoot())
        let along = try probes.map { try #require(smooth.place(at: drive.instant($0))).y - drive.place($0).y }
        #expect(abs(along.reduce(0, +) / Double(along.count)) < 0.6, "a lag of 0.05 s would show as 0.6 m")
    }

    @Test func loggedSpeedAndCourseAreUsed() throws {
        let bare = drive.fixes(seconds(0...90), noise: 2)
        let full = drive.fixes(seconds(0...90), noise: 2) {
            ($0.speed, $0.course) = (drive.velocity($1).length, drive.course($1))
        }
        #expect(try drive.error(of: trajectory(full), at: probes) < drive.error(of: trajectory(bare), at: probes) / 2)
    }

    @Test func aPoorFixWeighsLess() throws {
        func error(statingAccuracy: Bool) throws -> Double {
            let fixes = drive.fixes(seconds(0...90), noise: 0.5) { fix, time in
                let isPoor = (40...44).contains(time)
                if isPoor { fix.coordinate = fix.coordinate.moved(by: Vector2(7, 0)) }
                if statingAccuracy { fix.accuracy = isPoor ? 40 : 3 }
            }
            return drive.error(of: try trajectory(fixes), at: seconds(40...44))
        }
        #expect(try error(statingAccuracy: true) < error(statingAccuracy: false) / 3)
    }

    @Test(arguments: [[30.0], [30, 31], [0], [90]])
    func outliersAreLeftOut(times: [Double]) throws {
        let fixes = drive.fixes(seconds(0...90), noise: 0.5) {
            if times.contains($1) { $0.coordinate = $0.coordinate.moved(by: Vector2(70, 0)) }
        }
        let smooth = try trajectory(fixes)
        #expect(drive.error(of: smooth, at: times) < 3)
        #expect(smooth.notes.contains { $0.text.contains("left out \(times.count) fix") })
    }

    @Test(arguments: [false, true])
    func aParkedCarNeitherWandersNorSpins(logsSpeed: Bool) throws {
        // East, braking evenly from 10 m/s to a stop at 20 s, and standing for a minute.
        let stopping = Drive { Vector2(-0.25 * pow(min($0 - 20, 0), 2), 0) }
        var random = SeededRandom(seed: 5)
        var wander = Vector2.zero
        let fixes = stopping.fixes(seconds(0...80)) { fix, time in
            wander = wander * 0.9 + Vector2(random.normal(0.4), random.normal(0.4))
            fix.coordinate = fix.coordinate.moved(by: wander)
            fix.accuracy = 5
            if logsSpeed { fix.speed = stopping.velocity(time).length }
        }
        let smooth = try trajectory(fixes)
        let poses = try seconds(26...80, by: 0.5).map {
            try #require(smooth.whereabouts(at: stopping.instant($0)).pose)
        }
        #expect(poses.allSatisfy { $0.coordinate.distance(to: poses[0].coordinate) < 0.05 })
        #expect(Set(poses.map(\.heading)).count == 1)
        #expect(abs(try #require(poses[0].heading).degrees - 90) < 20)
    }

    @Test func aWalkIsNotTakenForStanding() throws {
        let walk = Drive.east(speed: 1.2)
        #expect(walk.error(of: try trajectory(walk.fixes(seconds(0...90), noise: 0.7)), at: probes) < 0.7)
    }

    @Test func theNoseFollowsTheBendsWithNoHeadingLogged() throws {
        let smooth = try trajectory(drive.fixes(seconds(0...90), noise: 0.3))
        let errors = try probes.map {
            (try #require(smooth.whereabouts(at: drive.instant($0)).pose?.heading) - drive.course($0)).signed.degrees
        }
        #expect(rms(errors) < 1)
    }

    @Test func aDriveOverTheDateLineStaysWhole() throws {
        let fixes = seconds(0...10).map { time in
            let longitude = Angle.degrees(179.9995 + time * 0.0001).signed.degrees
            return Fix(time: drive.instant(time), coordinate: Coordinate(latitude: 0, longitude: longitude)!)
        }
        let pose = try #require(try trajectory(fixes).whereabouts(at: drive.instant(5.5)).pose)
        #expect(abs(pose.coordinate.longitude + 179.99995) < 1e-6)
        #expect(abs(pose.speed - 11.132) < 0.01)
    }

    @Test func oneBadHeadingIsSmoothedAway() throws {
        let east = Drive.east(speed: 10)
        let smooth = try trajectory(east.fixes(seconds(0...30)) { $0.heading = .degrees($1 == 15 ? 230 : 90) })
        for time in seconds(10...20, by: 0.5) {
            #expect(abs(try #require(smooth.whereabouts(at: east.instant(time)).pose?.heading).degrees - 90) < 1)
        }
    }
}
