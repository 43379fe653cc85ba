import CSolver
import Foundation
import Geometry
import Support
import World

/// The road under a solved camera, and how well its points fit it.
struct RoadFit {
    /// Metres between the road's sections.
    private static let spacing = 2.0
    /// No road is fitted unless the picture shows more than this many metres of travel.
    private static let shortestRoad = 8.0

    let road: SolvedRoad
    /// The median distance of the road's points from its surface, in metres. Nil when no point lies on it.
    let error: Double?

    /// `height` is the camera's height in metres. `focalFactor` is the fusion's correction to the odometry's focal
    /// length. Returns nil when the picture shows too little travel.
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
