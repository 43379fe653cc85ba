import Foundation
import Geometry
import Settings
import Support
import TestSupport
import Tracks
import World

@testable import Alignment

extension SimulatedDrive {
    /// The faults of a log.
    struct Logger {
        var interval = 1.0
        /// Metres: how far the position wanders from one fix to the next.
        var wander = 0.15
        /// Metres by which each fix errs by itself.
        var jitter = 0.0
        var seed: UInt64 = 3
        /// Seconds of video that the log covers, when not a little more than all of it.
        var span: ClosedRange<Double>?
        /// Nil for no compass.
        var compass: (noise: Double, lag: Double, bias: Double)?
        var hasTilt = false

        /// One position a second, which wanders by 2 m over a minute.
        static let phone = Logger(wander: 0.36, jitter: 0.3)
        static let exact = Logger(wander: 0)
    }

    struct Logs {
        var inputs: SolverInputs
        let guide: AttitudeGuide
        let interval: Double
        /// What the scene says of the lens.
        var lens: Lens
    }

    func logs(_ logger: Logger = Logger()) throws -> Logs {
        var random = SeededRandom(seed: logger.seed)
        let span = logger.span ?? -2...duration + 2
        let seconds = Array(stride(from: span.lowerBound, through: span.upperBound, by: logger.interval))
        var error = Vector2.zero
        let fixes = zip(seconds, positions(at: seconds)).map { time, place in
            if speed(time) > 0 {
                error = error * 0.98 + Vector2(random.normal(logger.wander), random.normal(logger.wander))
            }
            let jitter = logger.jitter > 0 ? Vector2(random.normal(logger.jitter), random.normal(logger.jitter)) : .zero
            var fix = Fix(
                time: Self.start + .seconds(time),
                coordinate: Self.origin.moved(by: eye(at: time, place: place).xy + error + jitter))
            if height > 5 { fix.altitude = height }
            if let compass = logger.compass {
                let attitude = Attitude(
                    worldFromBody: camera(at: time - compass.lag)
                        * (compass.lag == 0 && logger.hasTilt && speed(0) > 0
                            ? mounting.parentFromBody.inverse : .identity))
                fix.heading = (attitude.heading + .degrees(compass.bias + random.normal(compass.noise))).positive
                if logger.hasTilt { (fix.pitch, fix.roll) = (attitude.pitch, attitude.roll) }
            }
            return fix
        }
        let track = try Track(fixes)
        let rider = LoggedTrajectory(track, placement: SceneSettings().placement)
        let guide =
            if let logged = SampledAttitude(logged: track) {
                AttitudeGuide(
                    logged, heading: .measured, hasTilt: logger.hasTilt, method: logger.hasTilt ? .logged : .compass)
            } else if speed(0) > 0 {
                AttitudeGuide(TravelAttitude(rider, along: .course), heading: .course, hasTilt: false)
            } else {
                AttitudeGuide(
                    Attitude(heading: Attitude(worldFromBody: camera(at: 0)).heading), heading: .fixed, hasTilt: false)
            }
        let inputs = SolverInputs(
            keys: .init(SceneSettings()), clock: VideoClock(start: Self.start), rider: rider, fixes: fixes,
            groundAltitude: height > 5 ? 0 : nil)
        return Logs(inputs: inputs, guide: guide, interval: logger.interval, lens: lens)
    }

    func request(_ logs: Logs, sought: CameraMotion.SoughtLens = .nothing) -> CameraMotion.Request {
        let travel = CameraMotion.Travel(of: logs.inputs.rider, during: Self.start...Self.start + .seconds(duration))
        return CameraMotion.Request(lens: logs.lens, size: Self.size, sought: sought, travel: travel)
    }

    func motion(_ logs: Logs, sought: CameraMotion.SoughtLens = .nothing) throws -> CameraMotion {
        try CameraMotion(tracks: tracks, times: times, request: request(logs, sought: sought))
    }

    /// As with default settings: nothing is said of the camera.
    func solve(_ logger: Logger = .phone, change: (inout SolverInputs.Keys) -> Void = { _ in }) throws -> CameraSolve {
        var logs = try logs(logger)
        logs.lens = SceneSettings().camera.lens(for: Self.size)
        change(&logs.inputs.keys)
        return try CameraSolve(motion: motion(logs, sought: .everything), guide: logs.guide, inputs: logs.inputs)
    }
}
