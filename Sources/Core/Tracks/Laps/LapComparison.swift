import Geometry
import Support

/// The time gap between a lap and a reference lap, at each moment. The gap is the lap's elapsed time minus the
/// reference's elapsed time at the same place.
///
/// Each position of the car is matched to a point on the reference lap. The search covers only a short distance from
/// the previous match, so the match cannot jump where the circuit crosses itself or doubles back.
package struct LapComparison: Sendable {
    private struct Match {
        let index: Int
        let sample: LapTrace.Sample
        /// The offset in metres from the matched point of the reference lap to the car.
        let miss: Vector2
        let direction: Vector2
    }

    /// How far the car may be from the reference lap's line and still match, in metres. It is enough to include the pit
    /// lane.
    private static let reach = 35.0
    /// Each gap is smoothed over this many samples before and after it.
    private static let blur = 6
    /// A car slower than this, in metres a second, is treated as starting from rest. The limit is above zero because
    /// smoothing gives a car a small speed even at the moment when it sets off.
    private static let launchSpeed = 3.0
    /// The scales of the robust loss in each round of the fit for the offset between two laps, in metres. A place where
    /// the lines are farther apart than the scale counts for little. So one wide corner does not move the whole lap.
    private static let biasScales = [Double.infinity, 4, 2, 1, 0.5]

    /// The seconds between consecutive entries of `gaps`.
    private let step: Double
    private var gaps: [Double] = []
    /// The seconds by which the reference lap's clock is off at this lap's start and at its end.
    private var lineErrors = (opening: 0.0, closing: 0.0)
    /// The metres that were added to the reference's positions to lay them over this lap's.
    private(set) var shift = Vector2.zero

    /// Compares a trajectory with `reference` during `span`, which must begin on the start line. `isWhole` means that
    /// the span is a complete lap, so the final gap is the difference between the two lap times. `shift` is added to
    /// the reference's positions, in metres.
    package init(
        _ trajectory: any Trajectory, during span: ClosedRange<Instant>, isWhole: Bool, with reference: LapTrace,
        shift: Vector2 = .zero
    ) {
        let duration = (span.upperBound - span.lowerBound).seconds
        let count = (duration / LapTrace.step).integer(in: 1...20_000)
        let step = duration / Double(count)
        self.step = step
        let poses = (0...count).map { trajectory.whereabouts(at: span.lowerBound + .seconds(Double($0) * step)).pose }
        // Just after a standing start, a position error of one metre causes a time error of almost a second. So if both
        // laps have standing starts, they are assumed to begin at the same place.
        let rest = reference.lap.isStandingStart ? poses[0].flatMap { $0.speed < Self.launchSpeed ? $0 : nil } : nil
        var shift = rest.map { reference.frame.offset(to: $0.coordinate) } ?? shift
        var matches = Self.follow(poses, step: step, along: reference, shift: shift)
        // The first matches are made with the offset still in them, so a second round finds what the first one missed.
        for _ in 0..<2 where isWhole && rest == nil {
            shift += Self.bias(of: matches)
            matches = Self.follow(poses, step: step, along: reference, shift: shift)
        }
        self.shift = shift
        guard let last = matches.last else { return }

        var known: [(index: Int, elapsed: Double)] = matches.map { ($0.index, $0.sample.elapsed) }
        if known[0].index > 0 { known.insert((0, 0), at: 0) }
        if reference.lap.isStandingStart { known[0].elapsed = 0 }
        if isWhole, last.index < count { known.append((count, reference.lap.duration.seconds)) }
        // Errors in the timer's marks and in the positions put the two laps' start lines slightly apart. The resulting
        // time error is measured at both ends, and removed by interpolating between them.
        let opening = known[0].elapsed
        let closing = isWhole ? known[known.count - 1].elapsed - reference.lap.duration.seconds : opening
        lineErrors = (opening, closing)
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

    /// The gap in seconds at `elapsed` seconds into the lap. It is positive when the car is behind the reference. Nil
    /// once the car has left the circuit for good.
    package func gap(after elapsed: Double) -> Double? {
        let place = elapsed / step
        guard gaps.count > 1, place >= 0, place <= Double(gaps.count - 1) + 0.01 else { return nil }
        let index = min(Int(place), gaps.count - 2)
        return gaps[index].mixed(with: gaps[index + 1], place - Double(index))
    }

    /// The seconds that were added to the gap at `elapsed` seconds into the lap, because the two laps' start lines are
    /// slightly apart.
    func lineError(after elapsed: Double) -> Double {
        lineErrors.opening.mixed(with: lineErrors.closing, elapsed / (step * Double(max(gaps.count - 1, 1))))
    }

    private static func follow(_ poses: [VehicleState?], step: Double, along reference: LapTrace, shift: Vector2)
        -> [Match]
    {
        var matches: [Match] = []
        // `unmatched` is the metres driven since the last match. It sets how far ahead to search for the next match.
        var (distance, unmatched) = (0.0, 0.0)
        for (index, pose) in poses.enumerated() {
            unmatched += step * (pose?.speed ?? 100)
            guard let pose else { continue }
            let point = reference.frame.offset(to: pose.coordinate) - shift
            let stretch: ClosedRange<Double> = (distance - 10)...(distance + 15 + 3 * unmatched)
            let heading = pose.speed > 2 ? pose.course?.direction : nil
            // A car that has left the reference's line must come closer than usual before it matches again.
            let reach = unmatched > 30 + step * pose.speed ? Route.trackReach : Self.reach
            guard let (sample, direction) = reference.match(point, heading: heading, within: stretch, reach: reach),
                sample.elapsed < reference.samples[reference.samples.count - 1].elapsed
            else { continue }
            matches.append(Match(index: index, sample: sample, miss: point - sample.place, direction: direction))
            (distance, unmatched) = (sample.distance, 0)
        }
        return matches
    }

    /// Estimates the constant position offset between two laps. Such an offset arises when the laps come from different
    /// receivers or different times of day. The estimate is a robust least-squares fit to the matches' offsets,
    /// using only their components across the track.
    private static func bias(of matches: [Match]) -> Vector2 {
        let near = matches.filter { $0.miss.length < Route.trackReach }
        var bias = Vector2.zero
        for scale in biasScales {
            let misses: [Double] = near.map { ($0.miss - bias).cross($0.direction) }
            // A noisy log keeps a wider scale, so that the fit does not settle on a few places that agree by chance.
            let scale = max(scale, 3 * (misses.map { abs($0) }.median ?? 0))
            // A straight course does not constrain the offset along its own direction. The term added to the diagonal
            // keeps that component near zero.
            let damping = 1 + 0.02 * Double(near.count)
            var (xx, xy, yy, gradient) = (damping, 0.0, damping, Vector2.zero)
            for (match, miss) in zip(near, misses) {
                let across = Vector2(match.direction.y, -match.direction.x)
                let weight: Double = 1 / (1 + miss * miss / (scale * scale))
                xx += weight * across.x * across.x
                xy += weight * across.x * across.y
                yy += weight * across.y * across.y
                gradient += across * (weight * miss)
            }
            let determinant: Double = xx * yy - xy * xy
            let east: Double = yy * gradient.x - xy * gradient.y
            let north: Double = xx * gradient.y - xy * gradient.x
            bias += Vector2(east, north) / determinant
        }
        return bias
    }

    /// The reference's elapsed time for every index up to the last known one. Missing values are interpolated by
    /// distance driven.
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
