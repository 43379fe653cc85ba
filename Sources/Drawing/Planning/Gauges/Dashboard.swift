import Geometry
import Support
import Tracks

/// The data that the gauges need in addition to the rider's motion. All times are on the scene's clock.
package struct Dashboard: Sendable {
    /// The largest values that the dials must be able to display.
    package struct Scales: Sendable {
        /// The highest speed to show, in metres a second.
        package var speed = 55.0
        /// The highest acceleration to show, in g.
        package var acceleration = 1.0
    }

    /// The rider's laps. It is nil if the rider has no laps, or if the scene does not need them.
    package var laps: Laps?
    /// The lap that `laps.focus` chooses.
    package var focus: Laps.Lap?
    /// The gap to the rider's own best lap, for a delta gauge in a scene with no ghost.
    package var gapsToBest: LapGaps?
    /// The log's channels, keyed by their names in `hud.gauges`.
    package var channels: [String: Channel] = [:]
    /// The speed that the GPS receiver logged, in metres a second. The gauge prefers this speed so that it agrees with
    /// the log. It is nil if the log has no speed.
    package var speed: Channel?
    package var scales = Scales()

    package init() {}

    /// The instant whose gap is shown at `now`. With a `focus`, it stays within that lap. The lap's end itself belongs
    /// to the next lap, so it is left out.
    func gapInstant(at now: Instant) -> Instant {
        focus.map { max(min(now, $0.end - TimeSpan(microseconds: 1)), $0.start) } ?? now
    }
}

extension Dashboard.Scales {
    /// Chooses scales from the trajectory's top speed and the 98th percentile of its acceleration during `spans`.
    package init(of trajectory: any Trajectory, during spans: [ClosedRange<Instant>]) {
        let total = spans.reduce(0) { $0 + ($1.upperBound - $1.lowerBound).seconds }
        let times = spans.flatMap { span in
            stride(from: 0, through: (span.upperBound - span.lowerBound).seconds, by: max(total / 2000, 0.25))
                .map { span.lowerBound + .seconds($0) }
        }
        let forces = times.compactMap { trajectory.acceleration(at: $0)?.length }.sorted()
        speed = times.compactMap { trajectory.whereabouts(at: $0).pose?.speed }.max() ?? 0
        acceleration = forces.isEmpty ? 0 : forces[forces.count * 98 / 100]
    }
}

extension Trajectory {
    /// Returns the acceleration in g, to the right and forward, averaged over most of a second. It is computed from the
    /// path, so it needs no sensor and does not depend on a sensor's mounting.
    package func acceleration(at time: Instant) -> Vector2? {
        let half = TimeSpan.seconds(0.4)
        // A live trajectory has no data for future times.
        let (last, end) =
            whereabouts(at: time + half).pose.map { ($0, time + half) } ?? (whereabouts(at: time).pose, time)
        guard let last, let first = whereabouts(at: end - half - half).pose else { return nil }
        let turn = first.course.flatMap { from in last.course.map { ($0 - from).signed.radians } } ?? 0
        return Vector2(turn * (first.speed + last.speed) / 2, last.speed - first.speed) / (2 * half.seconds * 9.80665)
    }
}
