import Geometry
import Support

/// Imitates a simple live app. When each fix arrives, the car glides to it from wherever the car is drawn at that
/// moment.
struct Tween: Sendable {
    private struct Glide: Sendable {
        let start: Instant
        let from: VehicleState
        let to: VehicleState
        /// The instant at which the car disappears. Nil unless a gap or the log's end follows this glide.
        let end: Instant?
    }

    private var glides: [Glide] = []
    private let duration: TimeSpan
    private let runOn: TimeSpan

    init(following trajectory: LoggedTrajectory, duration: TimeSpan) {
        self.duration = duration
        runOn = trajectory.track.usualInterval
        let knots = trajectory.knots
        for (index, knot) in knots.enumerated() {
            guard let target = trajectory.untweened(at: knot.time).pose else { continue }
            let shown = knot.approach == .unknown ? nil : whereabouts(at: knot.time).pose
            let isLast = index + 1 == knots.count || knots[index + 1].approach == .unknown
            let end = isLast ? knot.time + max(duration, runOn) : nil
            glides.append(Glide(start: knot.time, from: shown ?? target, to: target, end: end))
        }
    }

    func whereabouts(at time: Instant) -> Whereabouts {
        let next = glides.partitionPoint { $0.start > time }
        guard next > 0 else { return glides.first.flatMap { time >= $0.start - runOn ? .at($0.to) : nil } ?? .waiting }
        let glide = glides[next - 1]
        if let end = glide.end, time > end { return .lost }
        let elapsed = time - glide.start
        return .at(
            elapsed >= duration ? glide.to : glide.from.mixed(with: glide.to, elapsed.seconds / duration.seconds))
    }
}

extension VehicleState {
    /// Interpolates between poses. A `share` of 0 gives this pose, and 1 gives `other`. Angles follow the shorter arc.
    package func mixed(with other: VehicleState, _ share: Double) -> VehicleState {
        func mix(_ a: Angle?, _ b: Angle?) -> Angle? { b.map { (a ?? $0).mixed(with: $0, share).positive } }
        var pose = other
        pose.coordinate = Coordinate(
            earthCentred: coordinate.earthCentred.mixed(with: other.coordinate.earthCentred, share))
        pose.altitude = other.altitude.map { (altitude ?? $0).mixed(with: $0, share) }
        pose.heading = mix(heading, other.heading)
        pose.course = mix(course, other.course)
        pose.speed = speed.mixed(with: other.speed, share)
        pose.slope = slope.mixed(with: other.slope, share)
        pose.odometer = odometer.mixed(with: other.odometer, share)
        return pose
    }
}
