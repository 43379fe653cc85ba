import Geometry
import Support

// Smoothing costs several times what reading does, so a long log is smoothed only where it is needed.
extension Track {
    /// Metres: farther than a standing receiver's fixes wander.
    private static let wander = 50.0
    /// Long enough to hold a car's parking, or its pulling out.
    private static let manoeuvre = TimeSpan.seconds(120)

    /// The fixes at `wanted`, and the last move before them and the first after. A parked car faces the way that it
    /// came, though that may have been hours ago.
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

    /// Where fixes are left out, a stretch ends.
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
    /// Of readings in order of time, those within `margin` of a span, and one more on either side. For a span that
    /// misses them all, it gives those at the nearer end.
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
