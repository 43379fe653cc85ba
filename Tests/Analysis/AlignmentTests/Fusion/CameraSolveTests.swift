import Foundation
import Geometry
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
        let errors: SimulatedDrive.Errors
        /// With the logs alone.
        let before: SimulatedDrive.Errors
        let text: String
    }

    private func fuse(
        _ drive: SimulatedDrive, _ logger: SimulatedDrive.Logger = .init(),
        leavingOut skipped: ClosedRange<Double>? = nil,
        change: (inout SimulatedDrive.Logs) -> Void = { _ in }
    ) throws -> Outcome {
        var logs = try drive.logs(logger)
        change(&logs)
        let solve = try CameraSolve(motion: drive.motion(logs), guide: logs.guide, inputs: logs.inputs)
        let logged = LoggedCameraTrack(
            rider: logs.inputs.rider, attitude: logs.guide.source, method: .course, lens: drive.lens,
            size: SimulatedDrive.size
        )
        return Outcome(
            solve: solve, errors: drive.errors(of: solve.track, leavingOut: skipped),
            before: drive.errors(of: logged, leavingOut: skipped),
            text: solve.notes(for: logs.inputs.keys).map(\.text).joined(separator: "\n"))
    }

    @Test func aDriveWithBarePositionsIsSteady() throws {
        let outcome = try fuse(SimulatedDrive())
        #expect(outcome.before.worst > 2)
        #expect(outcome.errors.worst < 0.8)
        #expect(outcome.errors.sliding < 0.02)
        #expect(outcome.text == "")
    }

    @Test func aWalkerMayLookAround() throws {
        let walk = SimulatedDrive(
            duration: 20, speed: { _ in 1.6 }, course: { 10 + 2 * $0 }, pan: { 70 * sin($0 * 0.5) }, shake: 2)
        let outcome = try fuse(walk, .init(wander: 0.1))
        #expect(outcome.errors.worst < 3)
        #expect(outcome.errors.sliding < 0.03)
        #expect(outcome.solve.track.foundMounting == nil)
    }

    @Test func aCarMayStopAndReverse() throws {
        let drive = SimulatedDrive(
            speed: { max(6 - 1.5 * $0, 0) - 3 * $0.smoothStep(from: 7, to: 9) }, course: { _ in 355 })
        #expect(try fuse(drive, .init(wander: 0.03)).errors.worst < 1)
    }

    @Test(arguments: [(7.0, -4.0), (90, 0), (-178, 3)])
    func travelTellsTheMounting(yaw: Double, pitch: Double) throws {
        let outcome = try fuse(SimulatedDrive(mounting: Attitude(heading: .degrees(yaw), pitch: .degrees(pitch))))
        let found = try #require(outcome.solve.track.foundMounting)
        #expect(abs(found.heading.degrees - yaw) < 1)
        #expect(abs(found.pitch.degrees - pitch) < 0.5)
        #expect(outcome.errors.worst < 1)
        #expect(outcome.text.contains("camera.yaw = "))
    }

    @Test(arguments: [7.0, 12])
    func aStatedYawIsNeverAppliedOnTop(stated: Double) throws {
        let outcome = try fuse(SimulatedDrive(mounting: Attitude(heading: .degrees(7), pitch: .degrees(-4)))) {
            $0.inputs.keys.mounting.heading = .degrees(stated)
        }
        #expect(outcome.errors.worst < 1)
    }

    @Test func aFisheyeLensServesAsWell() throws {
        let model = Lens.Model.fisheye(k1: 0.05, k2: 0.02, k3: 0, k4: 0)
        let drive = SimulatedDrive(lens: Lens(fieldOfView: .degrees(125), width: 640, height: 360, model: model))
        #expect(try fuse(drive).errors.worst < 0.8)
    }

    @Test func aWrongLensIsAllowedForAndReported() throws {
        let drive = SimulatedDrive(lens: Lens(fieldOfView: .degrees(90), width: 640, height: 360))
        let outcome = try fuse(drive) { $0.lens = Lens(fieldOfView: .degrees(65), width: 640, height: 360) }
        #expect(outcome.errors.worst < 3)
        let suggested = try #require(outcome.text.firstMatch(of: /nearer (\d+)° than 65°/).flatMap { Double($0.1) })
        #expect(abs(suggested - 90) < 6)
    }

    @Test(arguments: [SimulatedDrive(), .standing], [(0.25, 0.0), (0, 0.3), (0.15, 0.25)])
    func trafficAndABonnetAreIgnored(base: SimulatedDrive, hazard: (traffic: Double, bonnet: Double)) throws {
        var drive = base
        (drive.traffic, drive.bonnet) = hazard
        let outcome = try fuse(drive)
        #expect(outcome.errors.worst < 1)
        #expect(outcome.errors.sliding < 0.05)
        #expect(outcome.solve.report.gaps.isEmpty)
    }

    @Test func aCockpitMayFillMostOfThePicture() throws {
        #expect(try fuse(SimulatedDrive(bonnet: 0.6)).errors.worst < 1)
    }

    @Test func aFewStepsAndAWanderingReceiverDoNotTurnTheCompass() throws {
        let steps = SimulatedDrive(duration: 3, speed: { _ in 1.5 }, course: { _ in 40 })
        var logs = try steps.logs(.init(interval: 0.2, wander: 0, compass: (noise: 1, lag: 0, bias: 0)))
        logs.inputs = try SimulatedDrive(speed: { _ in 1.5 }, course: { _ in 200 }).logs(.init(wander: 0)).inputs
        let solve = try CameraSolve(motion: steps.motion(logs), guide: logs.guide, inputs: logs.inputs)
        #expect(steps.errors(of: solve.track).worst < 1.5)
    }

    @Test func aTripodDoesNotFollowTheTraffic() throws {
        var tripod = SimulatedDrive.standing
        (tripod.pan, tripod.shake, tripod.traffic) = ({ _ in 0 }, 0, 0.35)
        #expect(try fuse(tripod).errors.worst < 0.1)
    }

    @Test func aPanMayGoAllTheWayRoundLookingDown() throws {
        var drive = SimulatedDrive.standing
        (drive.pan, drive.mounting) = ({ 40 * $0 }, Attitude(heading: .zero, pitch: .degrees(-15)))
        let outcome = try fuse(drive) { $0.inputs.keys.mounting = drive.mounting }
        #expect(outcome.errors.worst < 0.5)
    }

    @Test func aNoisyLateCompassOnlyHoldsTheDrift() throws {
        let outcome = try fuse(.standing, .init(interval: 0.2, compass: (noise: 3, lag: 0.5, bias: 0)))
        #expect(outcome.before.worst > 10)
        #expect(outcome.errors.worst < 1.5)
        #expect(outcome.errors.sliding < 0.02)
    }

    @Test func travelMendsACompassThatIronHasTurned() throws {
        let outcome = try fuse(SimulatedDrive(), .init(interval: 0.2, compass: (noise: 2, lag: 0.2, bias: 12)))
        #expect(outcome.errors.worst < 1.2)
    }

    @Test func afterACutTheLogsGiveTheNewHeading() throws {
        var drive = SimulatedDrive.standing
        (drive.cut, drive.bonnet) = ((6.01, 140), 0.2)
        let outcome = try fuse(
            drive, .init(interval: 0.1, compass: (noise: 1, lag: 0, bias: 0)), leavingOut: 5.9...6.2)
        #expect(outcome.errors.worst < 1)
        #expect(outcome.text.contains("the logs alone at 6.1 s, because too few corners"))
    }

    @Test func theLogsBridgeFeaturelessFrames() throws {
        let drive = SimulatedDrive(bonnet: 0.2, blank: 4.99...7.01)
        let outcome = try fuse(drive)
        #expect(outcome.errors.worst <= outcome.before.worst + 0.5)
        #expect(try fuse(drive, leavingOut: 4.9...7.2).errors.worst < 1.5)
        #expect(outcome.text.contains("the logs alone from 5 s to 7.1 s, because too few corners"))
    }

    @Test func aCarCoastsThroughAShortGapWhateverItsReceiverSays() throws {
        let poor = SimulatedDrive.Logger(wander: 0.5)
        let (whole, broken) = (try fuse(SimulatedDrive(), poor), try fuse(SimulatedDrive(blank: 4.99...5.6), poor))
        #expect(broken.errors.worst < whole.errors.worst + 1)
        #expect(broken.text.contains("from 5 s to 5.7 s"))
    }

    @Test func aCarDoesNotCoastThroughACutToAnotherHeading() throws {
        let drive = SimulatedDrive(duration: 16, cut: (8.01, 14))
        #expect(try fuse(drive, leavingOut: 7.9...8.2).errors.worst < 1.5)
    }

    @Test func theLogsOverruleAPictureThatMissesATurn() throws {
        let turning = SimulatedDrive(duration: 24, course: { 90 * $0.smoothStep(from: 9, to: 14) })
        let logs = try turning.logs()
        let motion = try SimulatedDrive(duration: 24, course: { _ in 0 }).motion(logs)
        let solve = try CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs)
        #expect(turning.errors(of: solve.track).worst < 10)
        #expect(solve.report.gaps.contains { $0.seconds.contains(11) && $0.reason == .contradictsLogs })
    }

    @Test func aBlankOrFrozenPictureTellsNothing() throws {
        let logs = try SimulatedDrive().logs()
        for footage in [
            SimulatedDrive(blank: 0...12), SimulatedDrive(bonnet: 1), SimulatedDrive(duration: 0.1),
            SimulatedDrive(duration: 0),
        ] {
            let motion = try footage.motion(logs)
            #expect(throws: SolveReport.Reason.self) {
                try CameraSolve(motion: motion, guide: logs.guide, inputs: logs.inputs)
            }
        }
    }
}
