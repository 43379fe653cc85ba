import CCeres
import Foundation
import Geometry
import Platform
import Settings
import Support
import Testing
import Tracks
import World

@testable import Alignment

/// The camera's attitude, and what becomes of it when the picture or the logs fail.
struct CameraSolveTests {
    private struct Outcome {
        let solve: CameraSolve
        let errors: Outing.Errors
        /// With the logs alone.
        let before: Outing.Errors
        let text: String
    }

    private func fuse(
        _ outing: Outing, _ logger: Outing.Logger = .init(), leavingOut skipped: ClosedRange<Double>? = nil,
        change: (inout SolverInputs) -> Void = { _ in }
    ) throws -> Outcome {
        var logs = try outing.logs(logger)
        change(&logs.inputs)
        let solve = try #require(CameraSolve(motion: outing.motion(logs), guide: logs.guide, inputs: logs.inputs))
        let logged = LoggedCameraTrack(
            rider: logs.inputs.rider, attitude: logs.guide.source, method: .course, lens: outing.lens, size: Outing.size
        )
        return Outcome(
            solve: solve, errors: outing.errors(of: solve.track, leavingOut: skipped),
            before: outing.errors(of: logged, leavingOut: skipped),
            text: solve.notes(for: logs.inputs.settings).map(\.text).joined(separator: "\n"))
    }

    @Test func aDriveWithBarePositionsIsSteady() throws {
        let outcome = try fuse(Outing())
        #expect(outcome.before.worst > 2)
        #expect(outcome.errors.worst < 0.8)
        #expect(outcome.errors.sliding < 0.02)
        #expect(outcome.text == "")
    }

    @Test func aWalkerMayLookAround() throws {
        let walk = Outing(
            duration: 20, speed: { _ in 1.6 }, course: { 10 + 2 * $0 }, pan: { 70 * sin($0 * 0.5) }, shake: 2)
        let outcome = try fuse(walk, .init(wander: 0.1))
        #expect(outcome.errors.worst < 3)
        #expect(outcome.errors.sliding < 0.03)
        #expect(outcome.solve.track.foundMounting == nil)
    }

    @Test func aCarMayStopAndReverse() throws {
        let outing = Outing(speed: { max(6 - 1.5 * $0, 0) - 3 * $0.smoothStep(from: 7, to: 9) }, course: { _ in 355 })
        #expect(try fuse(outing, .init(wander: 0.03)).errors.worst < 1)
    }

    @Test(arguments: [(7.0, -4.0), (90, 0), (-178, 3)])
    func travelTellsTheMounting(yaw: Double, pitch: Double) throws {
        let outcome = try fuse(Outing(mounting: Attitude(heading: .degrees(yaw), pitch: .degrees(pitch))))
        let found = try #require(outcome.solve.track.foundMounting)
        #expect(abs(found.heading.degrees - yaw) < 1)
        #expect(abs(found.pitch.degrees - pitch) < 0.5)
        #expect(outcome.errors.worst < 1)
        #expect(outcome.text.contains("camera.yaw = "))
    }

    @Test(arguments: [7.0, 12])
    func aStatedYawIsNeverAppliedOnTop(stated: Double) throws {
        let outcome = try fuse(Outing(mounting: Attitude(heading: .degrees(7), pitch: .degrees(-4)))) { inputs in
            inputs.settings.camera.mounting.heading = .degrees(stated)
            inputs.settings.given.insert("camera.yaw")
        }
        #expect(outcome.errors.worst < 1)
    }

    @Test func aFisheyeLensServesAsWell() throws {
        let model = Lens.Model.fisheye(k1: 0.05, k2: 0.02, k3: 0, k4: 0)
        let outing = Outing(lens: Lens(fieldOfView: .degrees(125), width: 640, height: 360, model: model))
        #expect(try fuse(outing).errors.worst < 0.8)
    }

    @Test func aWrongLensIsAllowedForAndReported() throws {
        let outing = Outing(lens: Lens(fieldOfView: .degrees(90), width: 640, height: 360))
        let outcome = try fuse(outing) { $0.lens = Lens(fieldOfView: .degrees(65), width: 640, height: 360) }
        #expect(outcome.errors.worst < 3)
        let suggested = try #require(outcome.text.firstMatch(of: /nearer (\d+)° than 65°/).flatMap { Double($0.1) })
        #expect(abs(suggested - 90) < 6)
    }

    @Test(arguments: [Outing(), .standing], [(0.25, 0.0), (0, 0.3), (0.15, 0.25)])
    func trafficAndABonnetAreIgnored(base: Outing, hazard: (traffic: Double, bonnet: Double)) throws {
        var outing = base
        (outing.traffic, outing.bonnet) = hazard
        let outcome = try fuse(outing)
        #expect(outcome.errors.worst < 1)
        #expect(outcome.errors.sliding < 0.05)
        #expect(outcome.solve.gaps.isEmpty)
    }

    @Test func aCockpitMayFillMostOfThePicture() throws {
        #expect(try fuse(Outing(bonnet: 0.6)).errors.worst < 1)
    }

    @Test func aFewStepsAndAWanderingReceiverDoNotTurnTheCompass() throws {
        let steps = Outing(duration: 3, speed: { _ in 1.5 }, course: { _ in 40 })
        var logs = try steps.logs(.init(interval: 0.2, wander: 0, compass: (noise: 1, lag: 0, bias: 0)))
        logs.inputs = try Outing(speed: { _ in 1.5 }, course: { _ in 200 }).logs(.init(wander: 0)).inputs
        let solve = try #require(
            CameraSolve(motion: steps.motion(logs), guide: logs.guide, inputs: logs.inputs))
        #expect(steps.errors(of: solve.track).worst < 1.5)
    }

    @Test func aTripodDoesNotFollowTheTraffic() throws {
        var tripod = Outing.standing
        (tripod.pan, tripod.shake, tripod.traffic) = ({ _ in 0 }, 0, 0.35)
        #expect(try fuse(tripod).errors.worst < 0.1)
    }

    @Test func aPanMayGoAllTheWayRoundLookingDown() throws {
        var outing = Outing.standing
        (outing.pan, outing.mounting) = ({ 40 * $0 }, Attitude(heading: .zero, pitch: .degrees(-15)))
        let outcome = try fuse(outing) { $0.settings.camera.mounting = outing.mounting }
        #expect(outcome.errors.worst < 0.5)
    }

    @Test func aNoisyLateCompassOnlyHoldsTheDrift() throws {
        let outcome = try fuse(.standing, .init(interval: 0.2, compass: (noise: 3, lag: 0.5, bias: 0)))
        #expect(outcome.before.worst > 10)
        #expect(outcome.errors.worst < 1.5)
        #expect(outcome.errors.sliding < 0.02)
    }

    @Test func travelMendsACompassThatIronHasTurned() throws {
        let outcome = try fuse(Outing(), .init(interval: 0.2, compass: (noise: 2, lag: 0.2, bias: 12)))
        #expect(outcome.errors.worst < 1.2)
    }

    @Test func afterACutTheLogsGiveTheNewHeading() throws {
        var outing = Outing.standing
        (outing.cut, outing.bonnet) = ((6.01, 140), 0.2)
        let outcome = try fuse(
            outing, .init(interval: 0.1, compass: (noise: 1, lag: 0, bias: 0)), leavingOut: 5.9...6.2)
        #expect(outcome.errors.worst < 1)
        #expect(outcome.text.contains("at 6.1 s; the logs stand in"))
    }

    @Test func theLogsBridgeFeaturelessFrames() throws {
        let outing = Outing(bonnet: 0.2, blank: 4.99...7.01)
        let outcome = try fuse(outing)
        #expect(outcome.errors.worst <= outcome.before.worst + 0.5)
        #expect(try fuse(outing, leavingOut: 4.9...7.2).errors.worst < 1.5)
        #expect(outcome.text.contains("from 5 s to 7.1 s; the logs stand in"))
    }

    @Test func aCarCoastsThroughAShortGapWhateverItsReceiverSays() throws {
        let poor = Outing.Logger(wander: 0.5)
        let (whole, broken) = (try fuse(Outing(), poor), try fuse(Outing(blank: 4.99...5.6), poor))
        #expect(broken.errors.worst < whole.errors.worst + 1)
        #expect(broken.text.contains("from 5 s to 5.7 s"))
    }

    @Test func aCarDoesNotCoastThroughACutToAnotherHeading() throws {
        let outing = Outing(duration: 16, cut: (8.01, 14))
        #expect(try fuse(outing, leavingOut: 7.9...8.2).errors.worst < 1.5)
    }

    @Test func theLogsOverruleAPictureThatMissesATurn() throws {
        let turning = Outing(duration: 24, course: { 90 * $0.smoothStep(from: 9, to: 14) })
        let logs = try turning.logs()
        let motion = try Outing(duration: 24, course: { _ in 0 }).motion(logs)
        let solve = try #require(CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs))
        #expect(turning.errors(of: solve.track).worst < 10)
        #expect(solve.gaps.contains { $0.contains(11) })
    }

    @Test func aBlankOrFrozenPictureTellsNothing() throws {
        let logs = try Outing().logs()
        for footage in [Outing(blank: 0...12), Outing(bonnet: 1), Outing(duration: 0.1), Outing(duration: 0)] {
            #expect(CameraSolve(motion: try footage.motion(logs), guide: logs.guide, inputs: logs.inputs) == nil)
        }
    }

    @Test func solvingIsRepeatableAndJoinsItsStretches() throws {
        let outing = Outing(duration: 24)
        let logs = try outing.logs()
        let (first, second) = (try outing.motion(logs), try outing.motion(logs))
        #expect(first.turns == second.turns)
        #expect(first.steps.dropFirst().allSatisfy { $0.is_known })
        // The speed is even, so the unit of length must not jump where one stretch hands over to the next.
        let lengths = first.steps.dropFirst().map { Vector3($0.travel).length }
        #expect(zip(lengths, lengths.dropFirst()).allSatisfy { abs($1 / $0 - 1) < 0.1 })
        #expect(throws: Monitor.Cancelled.self) {
            try CameraMotion(
                tracks: outing.tracks, times: outing.times, request: first.request,
                monitor: Monitor(isCancelled: { true }))
        }
    }
}

extension CameraMotion {
    /// Each frame's turn in the camera's axes, or nil where the picture tells none.
    var turns: [Vector3?] { steps.map { $0.is_known ? Vector3($0.turn) : nil } }
}
