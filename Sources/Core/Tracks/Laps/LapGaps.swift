import Geometry
import Support

/// The time gaps between each of the rider's laps and one reference lap.
package struct LapGaps: Sendable {
    /// The lap that the rider is measured against.
    package let lap: Laps.Lap
    /// The offset that is added to the times in the rider's log.
    package var offset = TimeSpan.zero
    /// How much later than the rider the reference lap starts. This delay is subtracted from every gap.
    package var delay = TimeSpan.zero
    private let crossings: [Instant]
    private var comparisons: [Instant: LapComparison] = [:]

    /// Compares each of the rider's `laps` with `reference`. A lap is skipped if the trajectory covers no part of it.
    /// `shift` is added to the reference's positions, in metres.
    package init(_ rider: LoggedTrajectory, laps: Laps, against reference: LapTrace, shift: Vector2 = .zero) {
        (lap, crossings) = (reference.lap, laps.crossings)
        let known = rider.coverage
        for (start, next) in zip(crossings, crossings.dropFirst() + [rider.track.range.upperBound]) {
            let whole = laps.lap(at: start)
            if let whole, whole.isReversed != lap.isReversed { continue }
            // An unfinished lap is compared for a limited time, which is long enough for a slow drive back to the pits.
            let end = whole?.end ?? min(next, start + lap.duration * 3 + .seconds(60))
            guard end > start, known.contains(where: (start...end).overlaps) else { continue }
            comparisons[start] = LapComparison(
                rider, during: start...end, isWhole: whole != nil, with: reference, shift: shift)
        }
    }

    /// Whether the rider has crossed the start line at or before `time`.
    package func hasBegun(at time: Instant) -> Bool { crossings.first.map { $0 <= time - offset } ?? false }

    /// The time gap, which is positive when the rider is behind. Nil while the rider is not on a lap, or is lapping in
    /// the opposite direction.
    package func gap(at instant: Instant) -> TimeSpan? {
        let time = instant - offset
        guard let start = crossings[..<crossings.partitionPoint { $0 > time }].last else { return nil }
        return comparisons[start]?.gap(after: (time - start).seconds).map { .seconds($0) - delay }
    }
}
