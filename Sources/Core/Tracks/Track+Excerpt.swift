import Geometry
import Support

// Smoothing a log takes several times as long as reading it, so a long log is smoothed only where it is needed.
extension Track {
    /// A move of more than this many metres is real, because a standing receiver's position does not drift so far.
    private static let wander = 50.0
    /// The time kept on each side of a move. It is long enough to include a car's parking or pulling out.
    private static let manoeuvre = TimeSpan.seconds(120)

    /// A track with the fixes in `wanted`, plus the car's last movement before those fixes and its first movement after
    /// them. The movements are needed because a parked car's heading comes from how it arrived, which may have been
    /// hours earlier.
    package func excerpt(_ wanted: Range<Int>) -> Track {
        func move(from start: Int, among others: some Sequence<Int>) -> Range<Int>? {
            let spot = fixes[start].coordinate.earthCentred
            return others.first { (fixes[$0].coordinate.earthCentred - spot).length > Self.wander }
                .map { fixes.indices(within: Self.manoeuvre, of: fixes[$0].time...fixes[$0].time, by: \.time) }
        }
        let arrival = move(from: wanted.lowerBound, among: (0..<wanted.lowerBound).reversed())
        let departure = move(from: wanted.upperBound - 1, among: wanted.upperBound..<fixes.count)
        return keeping(RangeSet([arrival, wanted, departure].compactMap { $0 }))
    }

    /// The track with only the fixes in `kept`. A stretch is split wherever fixes are left out.
    func keeping(_ kept: RangeSet<Int>) -> Track {
        guard kept != RangeSet(fixes.indices) else { return self }
        var part = self
        (part.fixes, part.stretches) = ([], [])
        for range in kept.ranges {
            for stretch in stretches where stretch.overlaps(range) {
                let start = part.fixes.count
                part.fixes += fixes[stretch.clamped(to: range)]
                part.stretches.append(start..<part.fixes.count)
            }
        }
        return part
    }
}

extension Array {
    /// The indices of the readings within `margin` of a span, plus one more on each side. The array must be in order of
    /// time. If the span lies outside all the readings, the readings at the nearer end are returned.
    package func indices(within margin: TimeSpan, of span: ClosedRange<Instant>, by time: (Element) -> Instant)
        -> Range<Int>
    {
        guard let first, let last else { return indices }
        let span = span.clamped(to: time(first)...time(last))
        let low = partitionPoint { time($0) >= span.lowerBound - margin }
        let high = partitionPoint { time($0) > span.upperBound + margin }
        return (low - 1..<high + 1).clamped(to: indices)
    }
}
