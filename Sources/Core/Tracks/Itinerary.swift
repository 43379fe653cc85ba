import Settings
import Support

/// A summary of a whole log: the periods in which it has a position, and the distance that it covers.
package struct Itinerary: Sendable {
    /// The stretches of time in which the position is known, on the log's own clock.
    package private(set) var coverage: [ClosedRange<Instant>] = []
    /// The total distance driven, in metres.
    package private(set) var length = 0.0

    /// `partSize` is the number of fixes that are smoothed at a time.
    package init(_ track: Track, settings: SceneSettings, partSize: Int = Track.partSize) {
        track.forEachSmoothedPart(settings: settings, partSize: partSize) { span, smoothed in
            func odometer(_ time: Instant) -> Double { smoothed.lastKnownPose(at: time)?.odometer ?? 0 }
            length += odometer(span.upperBound) - odometer(span.lowerBound)
            for known in smoothed.coverage where known.overlaps(span) {
                var range = known.clamped(to: span)
                if let last = coverage.last, last.overlaps(range) {
                    range = coverage.removeLast().lowerBound...max(last.upperBound, range.upperBound)
                }
                coverage.append(range)
            }
        }
    }
}

extension Track {
    /// The number of fixes that are smoothed at a time, so that a long log takes no more memory than a short one.
    package static let partSize = 100_000
    /// Each part overlaps its neighbours by this much time, so that the smoother has settled at the part's ends.
    private static let partOverlap = TimeSpan.seconds(60)

    /// Smooths the log one part at a time, and calls `use` with each part's time span and trajectory. Each span ends at
    /// the fix where the next begins. A trajectory should be used only within its span.
    func forEachSmoothedPart(
        settings: SceneSettings, partSize: Int, _ use: (ClosedRange<Instant>, LoggedTrajectory) -> Void
    ) {
        for start in stride(from: 0, to: fixes.count, by: partSize) {
            let span = fixes[start].time...fixes[min(start + partSize, fixes.count - 1)].time
            let part = keeping(RangeSet(fixes.indices(within: Self.partOverlap, of: span, by: \.time)))
            use(span, LoggedTrajectory(part, placement: settings.placement, filter: settings.filter))
        }
    }
}
