import Geometry
import Settings
import Support

/// What only a whole log can tell: when it knows its place, how far it goes, and when it crosses a line. The log is smoothed one part
/// at a time, so that a long one takes no more memory than a short one.
package struct Itinerary: Sendable {
    /// The stretches of time in which the position is known, on the log's own clock.
    package private(set) var coverage: [ClosedRange<Instant>] = []
    /// Metres.
    package private(set) var length = 0.0
    /// Nil without a line.
    package private(set) var crossings: Crossings?

    /// Each part runs this far into its neighbours, for its smoothing to settle. What it finds there is not used.
    private static let overlap = TimeSpan.seconds(60)

    /// `course` is the way that the line through `place` is crossed, where that is known. `partSize` counts fixes.
    package init(
        _ track: Track, settings: SceneSettings, line place: Coordinate? = nil, course given: Angle? = nil,
        partSize: Int = 100_000
    ) {
        let (fixes, line) = (track.fixes, place?.earthCentred)
        // The closest pass tells which way the line is driven, so the part that comes nearest goes first.
        let parts = stride(from: 0, to: fixes.count, by: partSize).map { start in
            let own = fixes[start...].prefix(partSize + 1)
            let nearest = line.flatMap { line in own.lazy.map { ($0.coordinate.earthCentred - line).length }.min() }
            return (span: own[start].time...own[own.endIndex - 1].time, nearest: nearest ?? 0)
        }
        var (course, times, known) = (given, [Instant](), [ClosedRange<Instant>]())
        for (span, _) in parts.sorted(by: { $0.nearest < $1.nearest }) {
            let part = track.keeping(RangeSet(fixes.indices(within: Self.overlap, of: span, by: \.time)))
            let smoothed = LoggedTrajectory(part, placement: settings.placement, filter: settings.filter)
            func odometer(_ time: Instant) -> Double { smoothed.lastKnownPose(at: time)?.odometer ?? 0 }
            length += odometer(span.upperBound) - odometer(span.lowerBound)
            known += smoothed.coverage.filter { $0.overlaps(span) }.map { $0.clamped(to: span) }
            guard let own = place.map({ Crossings(smoothed, line: $0, course: course) }) else { continue }
            course = own.course
            times += own.times.filter { abs(($0 - $0.clamped(to: span)).seconds) < 1 }
        }
        for var range in known.sorted(by: { $0.lowerBound < $1.lowerBound }) {
            if let last = coverage.last, last.overlaps(range) {
                range = coverage.removeLast().lowerBound...max(last.upperBound, range.upperBound)
            }
            coverage.append(range)
        }
        guard line != nil else { return }
        // Both parts see a crossing that falls on their seam.
        times.sort()
        let distinct = times.runs { $1 - $0 < .seconds(2) }.map { times[$0.lowerBound] }
        crossings = Crossings(course: course, times: distinct)
    }

    /// Whether the position is known throughout a span.
    package func covers(_ span: ClosedRange<Instant>) -> Bool {
        coverage[coverage.partitionPoint { $0.upperBound >= span.upperBound }...].first?.contains(span.lowerBound)
            == true
    }
}
