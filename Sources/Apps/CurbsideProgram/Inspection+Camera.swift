import Alignment
import Geometry
import Planning
import Projects
import Support
import World

// The part of `inspect`'s report that describes a scene's camera. Every error margin is two standard deviations.
extension Inspection {
    /// `isAnalysed` is false when the video analysis was skipped because the video is long.
    static func cameraLines(of project: Project, isAnalysed: Bool) -> [String] {
        let source = project.prior.kind
        let fromPicture = "Direction: measured in the picture. North: from \(source.northSource)."
        guard let solve = project.solve else {
            guard project.wantsSolve, !isAnalysed else { return ["Direction: from \(source.rawValue)."] }
            return [fromPicture, "The picture has not been analysed yet; `curbside calibrate` or an export does that."]
        }
        let report = solve.report
        let aim = solve.track.foundMounting.map { mounting in
            Attitude.mountingKeys.map { "\($0.key.parts[1]) \(mounting[keyPath: $0.angle].degrees.fixed(1))°" }.joined(
                separator: ", ")
        }
        let height = report.height.map {
            "\($0.metres.fixed(2)) m over the road, to within \((2 * $0.deviation).fixed(2)) m"
        }
        let roadFit = report.roadError.map { ", and its points lie \(($0 * 100).fixed(1)) cm from it at the median" }
        return [
            fromPicture,
            "Solved: \((report.solvedShare * 100).rounded(.down).fixed(0))% of the frames, with a median reprojection error of "
                + "\(report.reprojectionError.fixed(2)) px"
                + (report.converged ? "" : "; the fit to the logs did not converge"),
            "Lens: " + lens(of: solve), "Shutter: " + shutter(of: solve),
            "Aim: " + (aim ?? "not shown by the direction of travel"),
            "Height: " + (height ?? "not shown by the picture"),
            "Road: " + (solve.road == nil ? "not solved" : "solved" + (roadFit ?? "")),
        ] + (solve.road == nil ? [] : ["Receiver: the rider's wanders by about \(report.wander.trimmed(places: 2)) m"])
    }

    static func cameraFields(of project: Project) -> [(String, String)] {
        let (scene, solve, report) = (project.scene, project.solve, project.solve?.report)
        let found: [(String, Double?)] =
            [
                ("solved_share", report?.solvedShare), ("reprojection_error", report?.reprojectionError),
                ("fov", scene.lens.fieldOfView(width: scene.size.width).degrees),
                ("fov_margin", solve?.fieldOfView.margin?.degrees), ("readout", scene.cameraTrack.shutter?.readout),
                ("height", report?.height?.metres),
            ]
            + Attitude.mountingKeys.map { ($0.key.parts[1], solve?.track.foundMounting?[keyPath: $0.angle].degrees) }
        let gaps = (report?.gaps ?? []).map {
            object([
                ("from", $0.seconds.lowerBound.trimmed(places: 3)), ("to", $0.seconds.upperBound.trimmed(places: 3)),
                ("reason", $0.reason.rawValue.quoted),
            ])
        }
        return [("solved", "\(solve != nil)")] + found.map { ($0, $1?.trimmed(places: 3) ?? "null") }
            + [("unsolved", "[\(gaps.joined(separator: ", "))]")]
    }

    private static func lens(of solve: CameraSolve) -> String {
        let model =
            switch solve.lens.model {
            case .pinhole: "no distortion"
            case .brown(let k1, _, _, _, _): "brown, with k1 = \(k1.fixed(3))"
            case .fisheye: "a fisheye"
            case .equirectangular: "a whole sphere"
            }
        let found = solve.fieldOfView.margin.map { "found in the picture to within \($0.degrees.fixed(1))°, \(model)" }
        let zoom = solve.report.zooms.upperBound / solve.report.zooms.lowerBound
        return (found ?? "stated or assumed, and adjusted only if the picture disagrees")
            + (zoom > 1 ? "; it zooms by a factor of \(zoom.fixed(2))" : "")
            + (solve.report.isShifted ? "; a stabiliser slides the picture" : "")
    }

    private static func shutter(of solve: CameraSolve) -> String {
        guard let readout = solve.track.shutter?.readout else { return "global, as far as the picture shows" }
        guard readout != 0 else { return "rolling, and the picture wobbles" }
        let margin = solve.report.readout.map {
            ", to within \((2000 * abs($0.deviation * readout / $0.seconds)).fixed(0)) ms"
        }
        return "rolling, with a readout of \((readout * 1000).fixed(0)) ms" + (margin ?? "")
    }
}
