import Geometry
import Support

extension TimeSpan {
    /// The longest time gap that is reported between two cars that pass the same spot.
    package static let longestGap = seconds(600)
}

extension Trajectory {
    package func unbroken(at time: Instant) -> any Trajectory { self }

    /// The time since this trajectory passed `spot`. It is negative if the pass is in the future. The pass nearest in
    /// time to `now` is used, and it must be within `longestGap`. If `course` is given, passes in the opposite
    /// direction are ignored.
    package func timeSincePassing(_ spot: Coordinate, course: Angle?, at now: Instant) -> TimeSpan? {
        let trajectory = unbroken(at: now)
        let frame = LocalFrame(origin: spot)
        var nearest: TimeSpan?
        for direction in [-1.0, 1] {
            var (time, searched) = (now, 0.0)
            while searched < abs(nearest?.seconds ?? TimeSpan.longestGap.seconds) {
                let pose = trajectory.whereabouts(at: time).pose
                // Take the longest step in which a car at 100 m/s could not pass the spot.
                var step = pose.map { max(0.25, frame.offset(to: $0.coordinate).length / 100) } ?? 2
                // Keep doubling the step while the car moves less than a metre during it, as when it is parked.
                while searched + 2 * step <= TimeSpan.longestGap.seconds, let pose,
                    let later = trajectory.whereabouts(at: time + .seconds(2 * step * direction)).pose,
                    abs(later.odometer - pose.odometer) < 1, later.coordinate.distance(to: pose.coordinate) < 1
                {
                    step *= 2
                }
                let next = time + .seconds(step * direction)
                let gate = Gate(frame: frame, course: pose?.course ?? .zero)
                if pose?.course.map({ ($0 - (course ?? $0)).cosine > 0 }) == true,
                    let passed = gate.crossing(by: trajectory, between: min(time, next), and: max(time, next))
                {
                    if abs((now - passed).seconds) < abs(nearest?.seconds ?? .infinity) { nearest = now - passed }
                    break
                }
                (time, searched) = (next, searched + step)
            }
        }
        return nearest
    }
}

/// A line across the road at the frame's origin, perpendicular to the direction of travel.
struct Gate {
    /// The gate's half-width in metres, which allows for a wide circuit and a receiver's error.
    static let halfWidth = 30.0

    let frame: LocalFrame
    let course: Angle

    /// The instant at which the trajectory passes forward through the gate. Nil unless the car has not yet reached the
    /// gate at `early`, and has reached it by `late`.
    func crossing(by trajectory: any Trajectory, between early: Instant, and late: Instant) -> Instant? {
        func offset(_ time: Instant) -> Vector2? {
            trajectory.whereabouts(at: time).pose.map { frame.offset(to: $0.coordinate) }
        }
        let ahead = course.direction
        guard let before = offset(early), before.dot(ahead) < 0, var after = offset(late), after.dot(ahead) >= 0 else {
            return nil
        }
        var (low, high) = (early, late)
        while high - low > .seconds(0.0002) {
            let middle = low + (high - low) * 0.5
            guard let point = offset(middle) else { return nil }
            if point.dot(ahead) < 0 { low = middle } else { (high, after) = (middle, point) }
        }
        return after.length < Self.halfWidth ? high : nil
    }
}
