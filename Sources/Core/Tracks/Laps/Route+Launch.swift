import Geometry
import Support

// Finds the moment at which a car leaves a standstill. Smoothing blurs that moment, so it is measured in the raw fixes.
extension Route {
    /// The car's acceleration is assumed to be constant over this many metres after a stop. This distance is several
    /// times larger than a receiver's jitter.
    static let launchLength = 12.0
    /// Below this speed, in metres a second, a car may still be creeping up to the line.
    private static let creepingSpeed = 1.5
    /// The launch's acceleration is measured up to this speed, in metres a second.
    private static let launchedSpeed = 4.0
    /// Smoothing blurs the end of a stop, so the car may really set off earlier. This is the most by which it can be
    /// earlier.
    private static let launchSlack = TimeSpan.seconds(3)

    /// The car's displacement over the first `launchLength` metres after a stop, or over less if the log ends sooner.
    func departure(from stop: Stop) -> Vector2 { chord(at: point(at: stop.end), behind: 0, ahead: Self.launchLength) }

    /// The instant at which the car begins to move.
    func launch(from stop: Stop) -> Instant {
        let (fixes, known) = (track.fixes, unbroken(around: point(at: stop.end)))
        let away = min(point(atOdometer: stop.odometer + Self.launchLength).time, known.last.time)
        let earliest = max(stop.start, stop.end - Self.launchSlack)
        // Include a few extra fixes at both ends, because a phone logs only two or three fixes during a launch.
        let low = max(fixes.partitionPoint { $0.time > earliest } - 1, 0)
        let high = min(fixes.partitionPoint { $0.time >= max(away, stop.end) } + 2, fixes.count)
        let near = Array(fixes[low..<high])
        let found = Self.launch(bySpeedsOf: near) ?? launch(byPlacesOf: near, along: departure(from: stop).normalized)
        return max(found ?? stop.end, known.first.time)
    }

    /// Estimates the launch by extrapolating the rise in the logged speed back to zero.
    private static func launch(bySpeedsOf fixes: [Fix]) -> Instant? {
        let speeds: [(time: Instant, speed: Double)] = fixes.compactMap { fix in fix.speed.map { (fix.time, $0) } }
        guard let slow = speeds.lastIndex(where: { $0.speed < creepingSpeed }), slow + 2 < speeds.count else {
            return nil
        }
        let first = speeds[slow + 1]
        let later = speeds[(slow + 2)...].first { $0.speed >= launchedSpeed } ?? speeds[speeds.count - 1]
        guard later.speed > first.speed else { return speeds[slow].time }
        let acceleration = (later.speed - first.speed) / (later.time - first.time).seconds
        // Limit how far back the speed is extrapolated. The last slow fix shows that the car was barely moving then, so
        // the launch cannot be much earlier than that fix.
        let longest = (first.time - speeds[slow].time).seconds + min(max(speeds[slow].speed, 0) / acceleration, 1)
        return first.time - .seconds(min(first.speed / acceleration, longest))
    }

    /// Estimates the launch from positions. It fits a standstill followed by a constant acceleration to the distances
    /// along `direction`, by least squares.
    private func launch(byPlacesOf fixes: [Fix], along direction: Vector2) -> Instant? {
        guard fixes.count > 3 else { return nil }
        let times = fixes.map { ($0.time - fixes[0].time).seconds }
        let distances = fixes.map { frame.offset(to: $0.coordinate).dot(direction) }
        /// How much of the variance in `distances` is explained by a launch at time `start`. A higher value is a better
        /// fit.
        func explained(by start: Double) -> Double {
            let squares = times.map { max($0 - start, 0) * max($0 - start, 0) }
            let mean = squares.reduce(0, +) / Double(squares.count)
            var (covariance, variance) = (0.0, 0.0)
            for (square, distance) in zip(squares, distances) {
                covariance += (square - mean) * (distance - distances[0])
                variance += (square - mean) * (square - mean)
            }
            return covariance > 0 ? covariance * covariance / variance : 0
        }
        let trials = 300
        let scored = (0..<trials).map { times[times.count - 2] * Double($0) / Double(trials) }.map {
            ($0, explained(by: $0))
        }
        return scored.max { $0.1 < $1.1 }.map { fixes[0].time + .seconds($0.0) }
    }
}
