import CSolver
import Foundation
import Geometry
import Support
import World

/// The road surface under a solved camera, and how well that surface fits the 3D points seen on the road.
struct RoadFit {
    /// The distance between the road's cross-sections, in metres.
    private static let spacing = 2.0
    /// A road is fitted only if the camera's travel, as measured from the picture, is more than this many metres.
    private static let shortestRoad = 8.0

    let road: SolvedRoad
    /// The median distance of the road's 3D points from the fitted surface, in metres. It is nil if no point was found
    /// on the road.
    let error: Double?

    /// `height` is the camera's height in metres. `focalFactor` is the factor by which the fit to the logs corrected
    /// the odometry's focal length. Returns nil if too little travel was measured from the picture.
    init?(
        under track: SolvedCameraTrack, _ solved: [SolvedFrame], _ logs: LoggedPath, _ points: [ScenePoint],
        height: Double, focalFactor: Double
    ) {
        let seen = zip(solved, solved.dropFirst()).reduce(0) {
            $0 + ($1.1.scale > 0 ? (Vector3($1.1.position) - Vector3($1.0.position)).length : 0)
        }
        guard seen > Self.shortestRoad else { return nil }
        let report = logs.frames.withUnsafeBufferPointer { logged in
            solved.withUnsafeBufferPointer { solved in
                points.withUnsafeBufferPointer { points in
                    solve_road(
                        RoadInput(
                            frame_count: solved.count, point_count: points.count, logged: logged.address,
                            solved: solved.address, points: points.address, height: height, focal_factor: focalFactor,
                            spacing: Self.spacing))
                }
            }
        }
        let sections = Array(UnsafeBufferPointer(start: report.sections, count: report.section_count))
        free(report.sections)
        let (centres, times) = (
            sections.map { Vector3($0.centre) }, sections.map { logs.instants[0] + .seconds($0.time) }
        )
        guard centres.allSatisfy(\.isFinite),
            let way = Way(points: centres.map(\.xy), times: times, spacing: Self.spacing)
        else { return nil }
        road = SolvedRoad(
            way: way,
            sections: sections.map { .init(height: $0.centre.z, leftRise: $0.left_rise, rightRise: $0.right_rise) },
            under: track, cameraHeight: height)
        error = report.inlier_count > 0 ? report.error : nil
    }
}
