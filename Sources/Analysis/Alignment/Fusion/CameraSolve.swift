import CSolver
import Foundation
import Geometry
import Settings
import Support
import Tracks
import World

/// The camera's pose in every frame, and the road under the camera. Both are found by checking the odometry against the
/// logs, and then fitting the odometry to the logs.
package struct CameraSolve: Sendable {
    /// A camera higher than this many metres is assumed to fly, and so to have no constant height above a road.
    private static let highestMount = 5.0
    /// The standard deviation of the logarithm of the camera's height. `stated` applies if the scene sets the height.
    /// `logged` applies if a drone logs its height, over ground that may not be level. `unknown` applies otherwise.
    private static let heightDeviations = (stated: 0.02, logged: 0.03, unknown: 0.4)
    /// The solve is treated as failed if it puts the camera this many metres from its start, because no real drive is
    /// that long.
    private static let farthest = 1e8

    package let track: SolvedCameraTrack
    /// The solved road. It is nil if the camera flies or hardly moves, or if the scene selects another kind of ground.
    package let road: SolvedRoad?
    /// The first frame's lens.
    package let lens: Lens
    package let report: SolveReport

    /// Throws the reason for the failure if no part of the video can be solved from the picture.
    package init(motion: CameraMotion, guide: AttitudeGuide, inputs: SolverInputs) throws(SolveReport.Reason) {
        guard motion.steps.contains(where: \.isSolved) else {
            throw .commonest(in: motion.steps.dropFirst().map(\.verdict))
        }
        let logs = LoggedPath(motion, guide: guide, inputs: inputs)
        let flies = inputs.logsHeight || inputs.keys.height > Self.highestMount
        let wantsRoad = !flies && [.road, nil].contains(inputs.keys.ground)
        let isFlat = inputs.keys.ground == .flat || !logs.fixes.contains(where: \.has_altitude)
        let steps = logs.spread(motion.steps, unknown: CameraStep())
        let gyroscope = motion.agreesWithGyroscope ? motion.request.gyroscopeTurns.values : []
        let turns = gyroscope.isEmpty ? [] : logs.spread(gyroscope.map(Triple.init), unknown: Triple())
        var points = motion.points
        for index in points.indices { points[index].frame = Int32(logs.filmed[Int(points[index].frame)]) }
        let isLensOpen = motion.request.sought.isAssumed || motion.showsFocalLength
        let deviations = Self.heightDeviations

        var solved = [SolvedFrame](repeating: SolvedFrame(), count: steps.count)
        let fusion = steps.withUnsafeBufferPointer { steps in
            logs.frames.withUnsafeBufferPointer { frames in
                logs.fixes.withUnsafeBufferPointer { fixes in
                    points.withUnsafeBufferPointer { points in
                        turns.withUnsafeBufferPointer { turns in
                            let input = FusionInput(
                                frame_count: frames.count, fix_count: fixes.count, point_count: points.count,
                                steps: steps.address, frames: frames.address, gyroscope_turns: turns.address,
                                fixes: fixes.address, points: points.address, heading: guide.heading.source,
                                tilt: guide.tiltSource, flies: flies, levels_to_road: !flies && !wantsRoad && isFlat,
                                height_deviation: inputs.keys.statesHeight
                                    ? deviations.stated : inputs.logsHeight ? deviations.logged : deviations.unknown,
                                focal_deviation: isLensOpen ? motion.calibration.deviations.focal : 0)
                            return solve_fusion(input, &solved)
                        }
                    }
                }
            }
        }
        let verdicts = logs.filmed.map { solved[$0].verdict }
        guard verdicts.dropFirst().contains(.solved) else { throw .commonest(in: verdicts.dropFirst()) }
        guard solved.allSatisfy({ Vector3($0.position).length < Self.farthest && Vector3($0.attitude).isFinite }),
            fusion.focal_factor.isNormal
        else { throw .contradictsLogs }

        let focalFactor = isLensOpen ? fusion.focal_factor : 1
        var lens = motion.lens
        lens.focal = lens.focal * focalFactor
        self.lens = lens
        let turn =
            Attitude.bodyFromCamera * Rotation(vector: Vector3(fusion.mounting)) * Attitude.bodyFromCamera.inverse
        let frames = zip(logs.instants, solved).map {
            SolvedCameraTrack.Frame(
                time: $0, position: Vector3($1.position), localFromCamera: Rotation(vector: Vector3($1.attitude)),
                method: $1.verdict == .solved ? .picture : guide.method)
        }
        track = SolvedCameraTrack(
            frames: frames, filmed: logs.filmed, in: logs.localFrame, rider: inputs.rider,
            optics: motion.optics(lens: lens, verdicts: verdicts, rate: inputs.clock.rate), size: motion.request.size,
            foundMounting: fusion.has_mounting
                ? Attitude(parentFromBody: inputs.keys.mounting.parentFromBody * turn) : nil)
        let roadFit =
            wantsRoad
            ? RoadFit(under: track, solved, logs, points, height: fusion.height, focalFactor: focalFactor) : nil
        road = roadFit?.road
        report = SolveReport(
            motion, fusion, verdicts: verdicts, filmed: logs.filmed, isLensOpen: isLensOpen, isOnRoad: !flies,
            roadError: roadFit?.error)
    }
}

extension CameraMotion {
    /// Whether the gyroscope's rotations match the rotations measured in the picture. They do not match if the
    /// gyroscope's axes or clock are wrong. To match, the sum of the squared differences must be less than half the sum
    /// of the picture's squared rotations. The test includes an allowance for the gyroscope's bias.
    fileprivate var agreesWithGyroscope: Bool {
        // A phone's uncalibrated gyroscope can have a bias of about 1° a second.
        let bias = Angle.degrees(1).radians
        var (misses, turns) = (0.0, 0.0)
        for (frame, measured) in request.gyroscopeTurns.values.enumerated().dropFirst() where steps[frame].isSolved {
            misses += (Vector3(steps[frame].turn) - measured).length.squared
            turns +=
                Vector3(steps[frame].turn).length.squared + (bias * (times[frame] - times[frame - 1]).seconds).squared
        }
        return misses < turns / 2
    }

    /// Returns the lens and the rolling shutter of every frame. `rate` is the number of seconds of log time in one
    /// second of video.
    fileprivate func optics(lens: Lens, verdicts: [Verdict], rate: Double) -> SolvedCameraTrack.Optics {
        let scale = request.pixelScale(trackedAt: trackedSize)
        let scanTurns: [[Vector3]] = zip(steps, verdicts).map { step, verdict in
            // In most footage, the rotations during a frame's readout are all zero. Such a frame gets an empty array,
            // to save memory.
            let parts = withUnsafeBytes(of: step.scan_turns) { Array($0.bindMemory(to: Float.self)) }
            guard verdict == .solved, parts.contains(where: { $0 != 0 }) else { return [] }
            return stride(from: 0, to: parts.count, by: 3).map {
                Vector3(Double(parts[$0]), Double(parts[$0 + 1]), Double(parts[$0 + 2]))
            }
        }
        let readout = calibration.intrinsics.readout * rate
        let rolls = readout != 0 || scanTurns.contains { !$0.isEmpty }
        return SolvedCameraTrack.Optics(
            lens: lens, changes: steps.map { ($0.zoom, Vector2($0.shift_x, $0.shift_y) * scale) },
            shutter: rolls
                ? RollingShutter(
                    readout: readout, scansAcross: request.scansAcross, picture: request.picture, in: request.size)
                : nil,
            scanTurns: scanTurns)
    }
}

extension AttitudeGuide {
    fileprivate var tiltSource: TiltSource { !hasTilt ? .none : method == .logged ? .vehicle : .camera }
}

extension AttitudeGuide.Heading {
    fileprivate var source: HeadingSource {
        switch self {
        case .measured: .measured
        case .course: .course
        case .fixed: .fixed
        }
    }
}
