import Geometry
import Support

extension TimeSpan {
    /// Cars that pass a spot farther apart than this have no gap between them to speak of.
    package static let longestGap = seconds(600)
}

extension Trajectory {
    package func unbroken(at time: Instant) -> any Trajectory { self }

    /// The seconds since this trajectory passed a spot; negative when it has yet to. Of several passes, the nearest in
    /// time counts, within `longestGap`. `course` rules out passes the other way.
    package func timeSincePassing(_ spot: Coordinate, course: Angle?, at now: Instant) -> TimeSpan? {
        let trajectory = unbroken(at: now)
        let frame = LocalFrame(origin: spot)
        var nearest: TimeSpan?
        for direction in [-1.0, 1] {
            var (time, searched) = (now, 0.0)
            while searched < abs(nearest?.seconds ?? TimeSpan.longestGap.seconds) {
                let pose = trajectory.whereabouts(at: time).pose
                // Steps are as long as they can be without jumping the spot at 100 m/s.
                var step = pose.map { max(0.25, frame.offset(to: $0.coordinate).length / 100) } ?? 2
                // They grow for as long as the car drives less than a metre in one, as when it is parked.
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

/// A line across the road at the frame's origin, square to the way that it is driven.
struct Gate {
    /// Metres to either side: a wide circuit, and a receiver's error.
    static let halfWidth = 30.0

    let frame: LocalFrame
    let course: Angle

    /// When the trajectory goes forward through the gate, if it is short of it at `early` and not at `late`.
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
