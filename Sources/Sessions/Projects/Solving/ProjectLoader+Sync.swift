import Alignment
import Platform
import Support
import Tracks

extension ProjectLoader {
    /// Finds `video.offset`, searching up to `range` seconds on either side of the project's current offset. This
    /// method always waits for the video analysis. If `range` is over ten minutes, load the project with a `slack` of
    /// the same length.
    package func sync(_ project: Project, range: Double, monitor: Monitor = Monitor()) throws -> ClockMatch {
        let sources = project.sources
        if let obstacle = sources.obstacleToFollowing {
            throw Failure("the offset cannot be found, as \(obstacle); set video.offset by eye in `curbside play`")
        }
        var prior = bestPrior(for: sources)
        // A camera's own sensors are timed in video time, so they would match the picture at any offset. Use the
        // rider's log instead.
        if prior.kind == .sensors, project.rider.motion?.path == project.video.files.first {
            prior = compassPrior(for: sources) ?? coursePrior(for: sources) ?? fixedPrior(for: sources)
        }
        var interval = project.rider.log?.track.usualInterval.seconds ?? 1
        if prior.kind == .sensors, let motion = project.rider.motion, motion.followsTurns,
            let last = motion.samples.last
        {
            interval = (last.time - motion.samples[0].time).seconds / Double(motion.samples.count)
        }
        let guide = AttitudeGuide(prior, of: project.rider)
        guard prior.kind != .fixed else {
            return try ClockMatch(withNoDirection: guide, inputs: sources.solverInputs, range: range)
        }
        let searched = project.timeRange.widened(by: .seconds(range))
        let motion = try picture.motion(for: sources.pictureRequest(during: searched, prior: nil), monitor: monitor)
        return try ClockMatch(
            motion: motion.value, guide: guide, logInterval: interval,
            inputs: sources.solverInputs, range: range, monitor: monitor)
    }
}
