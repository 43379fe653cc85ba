import Foundation
import Geometry
import Settings
import Support
import Testing
import Tracks
import World

@testable import Alignment

/// Generated drives with a phone's log and, unless stated, an unknown lens. In their pictures 1° is about 7 px.
struct RoadAccuracyTests {
    static let drives: [String: SimulatedDrive] = [
        "a hill": SimulatedDrive(terrain: { 2.5 * sin($0.y / 22) }),
        // A circle of 40 m to the right, banked by 8°.
        "a banked bend": SimulatedDrive(
            course: { 180 / .pi * 8 / 40 * $0 }, terrain: { 0.14 * (($0 - Vector2(40, 0)).length - 40) }),
        "a long straight": SimulatedDrive(duration: 30, speed: { _ in 14 }, course: { _ in 100 }),
        "a stop": SimulatedDrive(
            duration: 18, speed: { 8 * abs($0 - 9).smoothStep(from: 1.5, to: 5) },
            course: { 30 * sin(0.5 * (min($0, 7) + max($0 - 11, 0))) }),
        "a fisheye": SimulatedDrive(
            lens: Lens(
                fieldOfView: .degrees(125), width: 640, height: 360, model: .fisheye(k1: 0.05, k2: 0.02, k3: 0, k4: 0))),
    ]

    @Test(arguments: drives.keys.sorted())
    func aGhostStandsOnTheRoadAhead(name: String) throws {
        let drive = try #require(Self.drives[name])
        let errors = drive.roadErrors(of: try drive.solve()).sorted()
        try #require(errors.count > 50)
        #expect(errors[errors.count / 2] < 2.5)
        #expect(errors[errors.count * 95 / 100] < 4)
    }

    /// Nothing comes before them, so there is no unit of length to lose, and the receiver's jitter must not stretch them.
    @Test func theFirstFramesAreAsGoodAsTheRest() throws {
        let drive = SimulatedDrive(duration: 22)
        #expect(try #require(drive.roadErrors(of: drive.solve()).prefix(8).max()) < 1)
    }

    @Test(arguments: [SimulatedDrive(), .standing, drives["a fisheye"] ?? SimulatedDrive()])
    func turnsShowTheLens(drive: SimulatedDrive) throws {
        let found = try drive.solve().fieldOfView
        #expect(abs((found.span - drive.lens.fieldOfView(width: 640)).degrees) < 2)
        #expect(try #require(found.margin).degrees < 5)
    }

    @Test func aPanOnTheSpotHasNoRoadAndStaysPut() throws {
        let solve = try SimulatedDrive.standing.solve()
        #expect(solve.road == nil)
        #expect(SimulatedDrive.standing.errors(of: solve.track).worst < 1)
    }

    @Test func theHeightIsFoundFromAWrongGuess() throws {
        let found = try #require(SimulatedDrive(duration: 24).solve { $0.height = 1 }.report.height)
        #expect(abs(found.metres - 1.5) < 0.07)
    }

    @Test func aCarLeansWithTheBank() throws {
        let solve = try #require(Self.drives["a banked bend"]).solve()
        let (now, later) = (SimulatedDrive.start + .seconds(5), SimulatedDrive.start + .seconds(6))
        let (camera, ahead) = (solve.track.camera(at: now), solve.track.camera(at: later))
        let pose = VehicleState(coordinate: try #require(ahead.position).coordinate)
        let car = try #require(solve.road?.ground(under: pose, from: camera, at: now)).attitude(
            heading: ahead.attitude.heading)
        // The camera leans as the road does, so the car must lean as the camera does when it gets there.
        #expect(abs((car.roll - ahead.attitude.roll).degrees) < 1.5)
    }

    @Test func aStoppedCameraDoesNotWanderWithItsReceiver() throws {
        let solve = try #require(Self.drives["a stop"]).solve()
        let places = try [8.0, 10].map {
            try #require(solve.track.camera(at: SimulatedDrive.start + .seconds($0)).position).coordinate
        }
        #expect(places[0].distance(to: places[1]) < 0.05)
    }

    @Test(arguments: [PlacementSettings.Ground.flat, .logged, .path])
    func statedGroundIsHonoured(ground: PlacementSettings.Ground) throws {
        #expect(try SimulatedDrive(duration: 4).solve { $0.ground = ground }.road == nil)
    }

    @Test func theRoadFollowsTheLogPastTheClipsEnd() throws {
        // The road turns away only after the clip has ended, and the ghost is 100 m on.
        let drive = SimulatedDrive(
            duration: 8, speed: { _ in 25 }, course: { 10 * sin($0) + 40 * $0.smoothStep(from: 9, to: 12) })
        let solve = try drive.solve(.init(wander: 0, span: -2...25))
        let end = SimulatedDrive.start + .seconds(8)
        let frame = LocalFrame(origin: SimulatedDrive.origin)
        let way = try #require(Way(of: solve.track, during: solve.track.range, in: frame))
        let passing = try #require(way.passing(drive.positions(at: [13])[0], at: end))
        #expect(abs(passing.aside) < 0.5)
        #expect(passing.beyond < 0.5)
    }

    @Test func theRoadGoesOnThroughATunnel() throws {
        let drive = SimulatedDrive(duration: 16, blank: 7...9)
        let errors = drive.roadErrors(of: try drive.solve())
        #expect(errors.allSatisfy { $0 < 70 })
        #expect(errors.prefix(50).allSatisfy { $0 < 4 })
        #expect(errors.suffix(50).allSatisfy { $0 < 4 })
    }

    /// Two clips of 10 s. The picture is made to claim an ordinary step from one to the next, as like scenery can.
    @Test(arguments: [2, 15])
    func bothSidesOfAPauseAreSolved(seconds: Int) throws {
        let drive = SimulatedDrive(duration: Double(20 + seconds))
        var logs = try drive.logs(.phone)
        let (whole, missed) = (try drive.motion(logs), 150..<150 + 15 * seconds)
        let points = whole.points.filter { !missed.contains(Int($0.frame)) }.map { point in
            var point = point
            if point.frame >= 150 { point.frame -= Int32(missed.count) }
            return point
        }
        let motion = CameraMotion(
            request: whole.request, times: Array(whole.times.prefix(300)),
            trackedSize: whole.trackedSize, steps: Array(whole.steps.prefix(150) + whole.steps.suffix(150)),
            points: points, calibration: whole.calibration)
        logs.inputs.clock.takePace(of: [
            ClockPiece(videoTime: .zero, instant: SimulatedDrive.start, rate: 1),
            ClockPiece(
                videoTime: .seconds(10), instant: SimulatedDrive.start + .seconds(Double(10 + seconds)), rate: 1),
        ])
        let solve = try CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs)
        let errors = drive.roadErrors(of: solve)
        // While the ghost is on road that was filmed.
        #expect(errors.prefix(100).allSatisfy { $0 < 4 })
        #expect(errors.suffix(100).allSatisfy { $0 < 4 })
        #expect(solve.report.gaps.isEmpty)
        #expect(solve.track.move(fromFrame: 149, to: 150) == nil)
        let move = try #require(solve.track.move(fromFrame: 200, to: 215))
        #expect(abs(move.position.length - 8) < 0.5)
        #expect(abs(move.delay - 1) < 1e-5)
    }
}
