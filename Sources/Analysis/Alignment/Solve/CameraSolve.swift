import CCeres
import Foundation
import Geometry
import Settings
import Support
import Tracks
import World

/// The picture's motion, fitted to the logs: the camera in every frame, and the road under it.
package struct CameraSolve: Sendable {
    /// Metres. A higher camera is taken to fly, and so to keep no one height over a road.
    private static let highestMount = 5.0
    /// Metres between the road's sections, and the least travel that can show a road.
    private static let sectionSpacing = 2.0
    private static let shortestRoad = 8.0

    package let track: SolvedCameraTrack
    /// Nil where the camera flies or goes nowhere, or the scene asks for other ground.
    package private(set) var road: SolvedRoad?
    package let lens: Lens
    package let foundLens: FoundLens?
    /// The seconds of video over which the logs stand in for the picture.
    package let gaps: [ClosedRange<Double>]
    let summary: PathSummary

    /// The camera's metres over the road, and their standard deviation. Nil unless the picture shows them to a tenth.
    package var foundHeight: (metres: Double, deviation: Double)? {
        summary.height_deviation < 0.1 ? (summary.height, summary.height * summary.height_deviation) : nil
    }

    /// The metres by which the rider's receiver was found to wander, along each axis.
    package var wander: Double { summary.wander }

    /// Nil when the picture tells nothing anywhere.
    package init?(motion: CameraMotion, guide: AttitudeGuide, inputs: SolverInputs) {
        guard motion.steps.contains(where: \.is_known) else { return nil }
        let (settings, logs) = (inputs.settings, LoggedPath(motion, guide: guide, inputs: inputs))
        let isOnRoad = settings.camera.height <= Self.highestMount
        let wantsRoad = isOnRoad && [.road, nil].contains(settings.placement.ground)
        let points = (isOnRoad ? motion.groundPoints : []).map {
            GroundPoint(frame: logs.filmed[$0.frame], place: $0.place, deviation: $0.deviation)
        }
        var steps = [CameraStep](repeating: CameraStep(), count: logs.frames.count)
        // Whatever the picture seems to show across a pause, it did not see the way.
        for frame in motion.steps.indices.dropFirst() where logs.filmed[frame] == logs.filmed[frame - 1] + 1 {
            steps[logs.filmed[frame]] = motion.steps[frame]
        }
        let isFlat = settings.placement.ground == .flat || !logs.fixes.contains(where: \.has_altitude)
        let heading: HeadingSource =
            switch guide.heading {
            case .measured: .measured
            case .course: .ofCourse
            case .fixed: .fixed
            }
        func withEvidence<Result>(_ body: (PathEvidence) -> Result) -> Result {
            steps.withUnsafeBufferPointer { steps in
                logs.frames.withUnsafeBufferPointer { frames in
                    logs.fixes.withUnsafeBufferPointer { fixes in
                        points.withUnsafeBufferPointer { points in
                            body(
                                PathEvidence(
                                    frame_count: frames.count, fix_count: fixes.count, point_count: points.count,
                                    steps: steps.baseAddress, frames: frames.baseAddress, fixes: fixes.baseAddress,
                                    points: points.baseAddress, heading: heading, has_tilt: guide.hasTilt,
                                    has_gyroscope: guide.hasGyroscope, levels_to_road: isOnRoad && !wantsRoad && isFlat,
                                    height: max(settings.camera.height, 0.05),
                                    height_deviation: settings.given.contains("camera.height") ? 0.02 : 0.4))
                        }
                    }
                }
            }
        }
        var solved = [SolvedFrame](repeating: SolvedFrame(), count: steps.count)
        let summary = withEvidence { solve_path($0, &solved) }
        guard solved.contains(where: \.is_from_picture),
            solved.allSatisfy({ Vector3($0.position).length < 1e8 && Vector3($0.attitude).isFinite })
        else { return nil }

        let turn =
            Attitude.bodyFromCamera * Rotation(vector: Vector3(summary.mounting)) * Attitude.bodyFromCamera.inverse
        track = SolvedCameraTrack(
            frames: zip(logs.instants, solved).map {
                SolvedCameraTrack.Frame(
                    time: $0, position: Vector3($1.position), localFromCamera: Rotation(vector: Vector3($1.attitude)),
                    method: $1.is_from_picture ? .picture : guide.method)
            }, filmed: logs.filmed, in: logs.localFrame, rider: inputs.rider, lens: motion.lens, size: inputs.size,
            foundMounting: summary.has_mounting
                ? Attitude(parentFromBody: settings.camera.mounting.parentFromBody * turn) : nil)
        (self.summary, lens, foundLens) = (summary, motion.lens, motion.foundLens)
        gaps = Self.gaps(in: logs.filmed.map { solved[$0] }, times: motion.times)

        let seen = zip(solved, solved.dropFirst()).reduce(0) {
            $0 + ($1.1.scale > 0 ? (Vector3($1.1.position) - Vector3($1.0.position)).length : 0)
        }
        guard wantsRoad, seen > Self.shortestRoad else { return }
        let count = withEvidence { solve_road($0, solved, summary, Self.sectionSpacing, nil, 0) }
        var sections = [RoadSection](repeating: RoadSection(), count: count)
        _ = withEvidence { solve_road($0, solved, summary, Self.sectionSpacing, &sections, count) }
        guard sections.allSatisfy({ Vector3($0.centre).isFinite }) else { return }
        let times = sections.map { logs.instants[0] + .seconds($0.time) }
        road = Way(points: sections.map { Vector3($0.centre).xy }, times: times, spacing: Self.sectionSpacing).map {
            SolvedRoad(
                way: $0,
                sections: sections.map { .init(height: $0.centre.z, leftRise: $0.left_rise, rightRise: $0.right_rise) },
                under: track, cameraHeight: summary.height)
        }
    }

    /// Runs of frames that lie within a second of each other are joined.
    private static func gaps(in solved: [SolvedFrame], times: [TimeSpan]) -> [ClosedRange<Double>] {
        let lost: [Double] = solved.indices.dropFirst().filter { !solved[$0].is_from_picture }.map { times[$0].seconds }
        let runs: [Range<Int>] = lost.runs { $1 < $0 + 1 }
        return runs.map { lost[$0.lowerBound]...lost[$0.upperBound - 1] }
    }
}
