import Geometry
import Support

/// One lap's path, sampled evenly in time, against which other laps are compared.
package struct LapTrace: Sendable {
    package struct Sample: Sendable {
        /// Seconds since the lap's start.
        package let elapsed: Double
        /// Metres east and north of where the lap starts.
        package let place: Vector2
        /// Metres since the lap's start.
        package let distance: Double
        /// The speed, in metres a second.
        package let speed: Double
    }

    /// Seconds between samples.
    static let step = 0.1
    /// The samples extend this many seconds before and after the lap, where the log has data. This lets another lap be
    /// matched on both sides of the start line.
    private static let margin = 2.0
    /// A direction is measured over this many metres before and after a place.
    private static let directionReach = 1.5

    package let lap: Laps.Lap
    let frame: LocalFrame
    /// The samples in order of time. There are at least two.
    let samples: [Sample]

    /// Returns nil unless the trajectory has positions during the lap.
    package init?(_ lap: Laps.Lap, of trajectory: any Trajectory) {
        guard let first = trajectory.whereabouts(at: lap.start).pose else { return nil }
        let (frame, duration) = (LocalFrame(origin: first.coordinate), lap.duration.seconds)
        let step = max(Self.step, duration / 20_000)
        let times =
            Array(stride(from: -Self.margin, to: -step / 2, by: step))
            + Array(stride(from: 0, to: duration - step / 2, by: step))
            + Array(stride(from: duration, through: duration + Self.margin, by: step))
        samples = times.compactMap { elapsed in
            trajectory.whereabouts(at: lap.start + .seconds(elapsed)).pose.map {
                Sample(
                    elapsed: elapsed, place: frame.offset(to: $0.coordinate), distance: $0.odometer - first.odometer,
                    speed: $0.speed)
            }
        }
        guard samples.count > 1 else { return nil }
        (self.lap, self.frame) = (lap, frame)
    }

    /// The lap's length, in metres.
    package var length: Double { sample(after: lap.duration.seconds).distance }

    /// The interpolated sample at `elapsed` seconds into the lap.
    package func sample(after elapsed: Double) -> Sample { sample(where: \.elapsed, is: elapsed) }

    /// The interpolated sample at `distance` metres into the lap.
    package func sample(atDistance distance: Double) -> Sample { sample(where: \.distance, is: distance) }

    /// The unit direction of travel at `distance` metres into the lap.
    func direction(atDistance distance: Double) -> Vector2 {
        let reach = Self.directionReach
        return (sample(atDistance: distance + reach).place - sample(atDistance: distance - reach).place).normalized
    }

    /// Finds the point of the lap nearest to `point`, and the unit direction of travel there. Only the range of lap
    /// distances in `stretch` is searched. If `heading` is given, parts of the lap at an angle to that heading are
    /// penalised, and parts in the opposite direction are skipped.
    func match(_ point: Vector2, heading: Vector2?, within stretch: ClosedRange<Double>, reach: Double)
        -> (sample: Sample, direction: Vector2)?
    {
        var best: (index: Int, share: Double, cost: Double)?
        var index = max(samples.partitionPoint { $0.distance >= stretch.lowerBound }, 1)
        while index < samples.count, samples[index - 1].distance <= stretch.upperBound {
            defer { index += 1 }
            let (from, chord) = (samples[index - 1].place, samples[index].place - samples[index - 1].place)
            let length = chord.length
            guard length > 1e-3 else { continue }
            let share = min(max((point - from).dot(chord) / (length * length), 0), 1)
            let miss = (from + chord * share - point).length
            let alike = heading.map { $0.dot(chord) / length } ?? 1
            let cost = miss + 15 * max(0.8 - alike, 0)
            if miss < reach, alike > 0, cost < best?.cost ?? .infinity { best = (index, share, cost) }
        }
        return best.map {
            (mixed(before: $0.index, $0.share), (samples[$0.index].place - samples[$0.index - 1].place).normalized)
        }
    }

    private func sample(where key: (Sample) -> Double, is value: Double) -> Sample {
        let next = samples.partitionPoint { key($0) > value }.clamped(to: 1...samples.count - 1)
        let (low, high) = (key(samples[next - 1]), key(samples[next]))
        return mixed(before: next, high > low ? ((value - low) / (high - low)).clamped(to: 0...1) : 0)
    }

    private func mixed(before index: Int, _ share: Double) -> Sample {
        let (from, to) = (samples[index - 1], samples[index])
        return Sample(
            elapsed: from.elapsed.mixed(with: to.elapsed, share), place: from.place.mixed(with: to.place, share),
            distance: from.distance.mixed(with: to.distance, share), speed: from.speed.mixed(with: to.speed, share))
    }
}

extension LapTrace: Trajectory {
    package var outline: [[Coordinate]] { [samples.map { frame.coordinate(at: $0.place) }] }

    /// The state at a time on the log's own clock. Beyond the samples, it is the state at the nearer end.
    package func whereabouts(at time: Instant) -> Whereabouts {
        let sample = sample(after: (time - lap.start).seconds)
        var pose = VehicleState(coordinate: frame.coordinate(at: sample.place))
        (pose.speed, pose.odometer) = (sample.speed, sample.distance)
        pose.course = .bearing(of: direction(atDistance: sample.distance))
        return .at(pose)
    }
}
