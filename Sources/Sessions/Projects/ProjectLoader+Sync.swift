import Alignment
import Platform
import Support
import Tracks

extension ProjectLoader {
    /// Finds `video.offset` within `range` seconds of the project's own. It always waits for the picture's analysis.
    /// For a range of over ten minutes, load the project with as much `slack`.
    package func sync(_ project: Project, range: Double, monitor: Monitor = Monitor()) throws -> ClockMatch {
        var anchor = bestAnchor(for: project)
        // A camera's own sensors keep the video's time, so they match at any offset.
        if anchor.kind == .sensors, project.rider.motion?.path == project.video.files.first {
            anchor = compassAnchor(for: project) ?? courseAnchor(for: project) ?? fixedAnchor(for: project)
        }
        var interval = project.rider.log?.track.usualInterval.seconds ?? 1
        if anchor.kind == .sensors, let motion = project.rider.motion, motion.followsTurns,
            let last = motion.samples.last
        {
            interval = (last.time - motion.samples[0].time).seconds / Double(motion.samples.count)
        }
        let guide = PictureAnchor(anchor, of: project.rider)
        guard anchor.kind != .fixed else {
            return try ClockMatch(withNoDirection: guide, scene: project.scene, range: range)
        }
        let searched = project.timeRange.widened(by: .seconds(range))
        let motion = try picture.motion(for: pictureRequest(for: project, during: searched), monitor: monitor)
        return try ClockMatch(
            motion: motion, anchor: guide, logInterval: interval,
            scene: project.scene, range: range, monitor: monitor)
    }
}
