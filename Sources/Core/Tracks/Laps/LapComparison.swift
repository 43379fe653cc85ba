import Geometry
import Support

/// How far one lap is behind another, at each moment of it: its running time, less the other's at the same distance.
///
/// The place on the other lap is followed from the start, and sought only a little way on. So it cannot jump where the
/// circuit crosses itself or doubles back.
package struct LapComparison: Sendable {
    private struct Match {
        let index: Int
        let sample: LapTrace.Sample
        /// From the place on the other lap to this one's.
        let miss: Vector2
        let direction: Vector2
    }

    /// Metres from the other lap's line: as far as the pit lane.
    private static let reach = 35.0
    /// Samples on either side that each gap is averaged with.
    private static let blur = 6
    /// Metres a second. Smoothing gives a car that is just launching some speed, but less than this.
    private static let launchSpeed = 3.0

    /// Seconds between `gaps`.
    private let step: Double
    private var gaps: [Double] = []

    /// Compares the time `span` of a trajectory, which begins on the line. If it `isWhole`, it ends there too, and the
    /// gap ends at the difference of the two times. `shift` is added to the places of the reference, in metres.
    package init(
        _ trajectory: any Trajectory, during span: ClosedRange<Instant>, isWhole: Bool, with reference: LapTrace,
        shift: Vector2 = .zero
    ) {
        let duration = (span.upperBound - span.lowerBound).seconds
        let count = (duration / LapTrace.step).integer(in: 1...20_000)
        let step = duration / Double(count)
        self.step = step
        let poses = (0...count).map { trajectory.whereabouts(at: span.lowerBound + .seconds(Double($0) * step)).pose }
        // Just after a launch, a metre is most of a second. So two standing starts are taken to be at the same place.
        let rest = reference.lap.isStandingStart ? poses[0].flatMap { $0.speed < Self.launchSpeed ? $0 : nil } : nil
        let shift = rest.map { reference.frame.offset(to: $0.coordinate) } ?? shift
        var matches = Self.follow(poses, step: step, along: reference, shift: shift)
        if isWhole, rest == nil {
            matches = Self.follow(poses, step: step, along: reference, shift: shift + Self.bias(of: matches))
        }
        guard let last = matches.last else { return }

        var known: [(index: Int, elapsed: Double)] = matches.map { ($0.index, $0.sample.elapsed) }
        if known[0].index > 0 { known.insert((0, 0), at: 0) }
        if reference.lap.isStandingStart { known[0].elapsed = 0 }
        if isWhole, last.index < count { known.append((count, reference.lap.duration.seconds)) }
        // A timer's marks and a receiver's error put the two lines a little apart. That is spread over the lap.
        let opening = known[0].elapsed
        let closing = isWhole ? known[known.count - 1].elapsed - reference.lap.duration.seconds : opening
        let raw = Self.filled(known, odometers: poses.map { $0?.odometer }).enumerated().map { index, elapsed in
            Double(index) * step - elapsed + opening.mixed(with: closing, Double(index) / Double(count))
        }
        gaps = raw.indices.map { index in
            let half = min(Self.blur, index, raw.count - 1 - index)
            var sum = 0.0
            for offset in -half...half { sum += raw[index + offset] * Double(half + 1 - abs(offset)) }
            return sum / Double((half + 1) * (half + 1))
        }
    }

    /// Seconds behind, at some seconds into the lap. Nil once the car has left the circuit for good.
    package func gap(after elapsed: Double) -> Double? {
        let place = elapsed / step
        guard gaps.count > 1, place >= 0, place <= Double(gaps.count - 1) + 0.01 else { return nil }
        let index = min(Int(place), gaps.count - 2)
        return gaps[index].mixed(with: gaps[index + 1], place - Double(index))
    }

    private static func follow(_ poses: [VehicleState?], step: Double, along reference: LapTrace, shift: Vector2)
        -> [Match]
    {
        var matches: [Match] = []
        // The metres gone since the last match, which say how far on to look.
        var (distance, unmatched) = (0.0, 0.0)
        for (index, pose) in poses.enumerated() {
            unmatched += step * (pose?.speed ?? 100)
            guard let pose else { continue }
            let point = reference.frame.offset(to: pose.coordinate) - shift
            let stretch: ClosedRange<Double> = (distance - 10)...(distance + 15 + 3 * unmatched)
            let heading = pose.speed > 2 ? pose.course?.direction : nil
            // After leaving the way, the car must really be back on it.
            let reach = unmatched > 30 + step * pose.speed ? Route.trackReach : Self.reach
            guard let (sample, direction) = reference.match(point, heading: heading, within: stretch, reach: reach),
                sample.elapsed < reference.samples[reference.samples.count - 1].elapsed
            else { continue }
            matches.append(Match(index: index, sample: sample, miss: point - sample.place, direction: direction))
            (distance, unmatched) = (sample.distance, 0)
        }
        return matches
    }

    /// The steady error between two receivers, or between two hours of one: the move that best cancels the misses,
    /// each of which tells only of the direction across the track.
    private static func bias(of matches: [Match]) -> Vector2 {
        let near = matches.filter { $0.miss.length < Route.trackReach }
        // The constant keeps a straight course, which says nothing of its own direction, from giving any move.
        var (xx, xy, yy, pull) = (1 + 0.02 * Double(near.count), 0.0, 1 + 0.02 * Double(near.count), Vector2.zero)
        for match in near {
            let across = Vector2(match.direction.y, -match.direction.x)
            xx += across.x * across.x
            xy += across.x * across.y
            yy += across.y * across.y
            pull += across * match.miss.dot(across)
        }
        let determinant: Double = xx * yy - xy * xy
        let east: Double = yy * pull.x - xy * pull.y
        let north: Double = xx * pull.y - xy * pull.x
        return Vector2(east, north) / determinant
    }

    /// The reference's time at every index up to the last known. Between two known ones it goes by distance driven.
    private static func filled(_ known: [(index: Int, elapsed: Double)], odometers: [Double?]) -> [Double] {
        var times = [known[0].elapsed]
        for (from, to) in zip(known, known.dropFirst()) {
            for index in from.index + 1...to.index {
                var share = Double(index - from.index) / Double(to.index - from.index)
                if let low = odometers[from.index], let high = odometers[to.index], let here = odometers[index],
                    high > low + 1
                {
                    share = (here - low) / (high - low)
                }
                times.append(from.elapsed.mixed(with: to.elapsed, share))
            }
        }
        return times
    }
}
