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
    static let drives: [String: Outing] = [
        "a hill": Outing(terrain: { 2.5 * sin($0.y / 22) }),
        // A circle of 40 m to the right, banked by 8°.
        "a banked bend": Outing(
            course: { 180 / .pi * 8 / 40 * $0 }, terrain: { 0.14 * (($0 - Vector2(40, 0)).length - 40) }),
        "a long straight": Outing(duration: 30, speed: { _ in 14 }, course: { _ in 100 }),
        "a stop": Outing(
            duration: 18, speed: { 8 * abs($0 - 9).smoothStep(from: 1.5, to: 5) },
            course: { 30 * sin(0.5 * (min($0, 7) + max($0 - 11, 0))) }),
        "a fisheye": Outing(
            lens: Lens(
                fieldOfView: .degrees(125), width: 640, height: 360, model: .fisheye(k1: 0.05, k2: 0.02, k3: 0, k4: 0))),
    ]

    private func solve(
        _ outing: Outing, _ logger: Outing.Logger = .phone, change: (inout SceneSettings) -> Void = { _ in }
    ) throws -> CameraSolve {
        var logs = try outing.logs(logger)
        logs.inputs.lens = SceneSettings().camera.lens(for: Outing.size)
        change(&logs.inputs.settings)
        return try #require(
            CameraSolve(motion: outing.motion(logs, sought: .everything), guide: logs.guide, inputs: logs.inputs))
    }

    @Test(arguments: drives.keys.sorted())
    func aGhostStandsOnTheRoadAhead(drive: String) throws {
        let outing = try #require(Self.drives[drive])
        let errors = outing.roadErrors(of: try solve(outing)).sorted()
        try #require(errors.count > 50)
        print(
            "\(drive): median \(errors[errors.count / 2].fixed(2)) px, 95% \(errors[errors.count * 95 / 100].fixed(2)) px"
        )
        #expect(errors[errors.count / 2] < 2.5)
        #expect(errors[errors.count * 95 / 100] < 4)
    }

    /// Nothing comes before them, so there is no unit of length to lose, and the receiver's jitter must not stretch them.
    @Test func theFirstFramesAreAsGoodAsTheRest() throws {
        let outing = Outing(duration: 22)
        #expect(try #require(outing.roadErrors(of: solve(outing)).prefix(8).max()) < 1)
    }

    @Test(arguments: [Outing(), .standing, drives["a fisheye"] ?? Outing()])
    func turnsShowTheLens(outing: Outing) throws {
        let found = try solve(outing).fieldOfView
        #expect(abs((found.span - outing.lens.fieldOfView(width: 640)).degrees) < 2)
        #expect(try #require(found.margin).degrees < 5)
    }

    @Test func aPanOnTheSpotHasNoRoadAndStaysPut() throws {
        let solve = try solve(.standing)
        #expect(solve.road == nil)
        #expect(Outing.standing.errors(of: solve.track).worst < 1)
    }

    @Test func theHeightIsFoundFromAWrongGuess() throws {
        let found = try #require(solve(Outing(duration: 24)) { $0.camera.height = 1 }.foundHeight)
        #expect(abs(found.metres - 1.5) < 0.07)
    }

    @Test func aCarLeansWithTheBank() throws {
        let solve = try solve(try #require(Self.drives["a banked bend"]))
        let (now, later) = (Outing.start + .seconds(5), Outing.start + .seconds(6))
        let (camera, ahead) = (solve.track.camera(at: now), solve.track.camera(at: later))
        let pose = VehicleState(coordinate: try #require(ahead.position).coordinate)
        let car = try #require(solve.road?.ground(under: pose, from: camera, at: now)).attitude(
            heading: ahead.attitude.heading)
        // The camera leans as the road does, so the car must lean as the camera does when it gets there.
        #expect(abs((car.roll - ahead.attitude.roll).degrees) < 1.5)
    }

    @Test func aStoppedCameraDoesNotWanderWithItsReceiver() throws {
        let solve = try solve(try #require(Self.drives["a stop"]))
        let places = try [8.0, 10].map {
            try #require(solve.track.camera(at: Outing.start + .seconds($0)).position).coordinate
        }
        #expect(places[0].distance(to: places[1]) < 0.05)
    }

    @Test(arguments: [PlacementSettings.Ground.flat, .logged, .path])
    func statedGroundIsHonoured(ground: PlacementSettings.Ground) throws {
        #expect(try solve(Outing(duration: 4)) { $0.placement.ground = ground }.road == nil)
    }

    @Test func theRoadGoesOnThroughATunnel() throws {
        let outing = Outing(duration: 16, blank: 7...9)
        let errors = outing.roadErrors(of: try solve(outing))
        #expect(errors.allSatisfy { $0 < 70 })
        #expect(errors.prefix(50).allSatisfy { $0 < 4 })
        #expect(errors.suffix(50).allSatisfy { $0 < 4 })
    }

    /// Two clips of 10 s. The picture is made to claim an ordinary step from one to the next, as like scenery can.
    @Test(arguments: [2, 15])
    func bothSidesOfAPauseAreSolved(seconds: Int) throws {
        let outing = Outing(duration: Double(20 + seconds))
        var logs = try outing.logs(.phone)
        let (whole, missed) = (try outing.motion(logs), 150..<150 + 15 * seconds)
        let points = whole.groundPoints.filter { !missed.contains($0.frame) }.map { point in
            var point = point
            if point.frame >= 150 { point.frame -= missed.count }
            return point
        }
        let motion = CameraMotion(
            request: whole.request, times: Array(whole.times.prefix(300)),
            steps: Array(whole.steps.prefix(150) + whole.steps.suffix(150)), groundPoints: points)
        logs.inputs.clock.takePace(of: [
            ClockPiece(videoTime: .zero, instant: Outing.start, rate: 1),
            ClockPiece(videoTime: .seconds(10), instant: Outing.start + .seconds(Double(10 + seconds)), rate: 1),
        ])
        let solve = try #require(CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs))
        let errors = outing.roadErrors(of: solve)
        // While the ghost is on road that was filmed.
        #expect(errors.prefix(100).allSatisfy { $0 < 4 })
        #expect(errors.suffix(100).allSatisfy { $0 < 4 })
        #expect(solve.gaps == [10...10])
        #expect(solve.track.move(fromFrame: 149, to: 150) == nil)
        let move = try #require(solve.track.move(fromFrame: 200, to: 215))
        #expect(abs(move.position.length - 8) < 0.5)
        #expect(abs(move.delay - 1) < 1e-5)
    }
}
