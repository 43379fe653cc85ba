import Support

/// Keeps a stream's packets in step with the clock: stored video is held back to its own pace, and live video that has
/// piled up behind a slow decoder is skipped, so that the delay cannot grow.
struct StreamPacing {
    private static let tolerance = TimeSpan.seconds(0.5)
    /// A read that takes this long found nothing waiting.
    private static let idleRead = TimeSpan.seconds(0.008)
    /// Some cameras refresh their picture piece by piece, and never send a keyframe.
    private static let longestSkip = TimeSpan.seconds(3)

    let isStored: Bool
    /// The uptime at which a punctual packet of time zero would have come.
    private var origin: TimeSpan?
    private var skippingSince: TimeSpan?

    init(isStored: Bool) { self.isStored = isStored }

    /// When to decode a packet whose stream time is `time`, and which was asked for at `asked`. Nil to skip it.
    mutating func due(_ time: TimeSpan, isKey: Bool, asked: TimeSpan, now: TimeSpan) -> TimeSpan? {
        var lateness = now - time - (origin ?? now - time)
        if isStored, lateness < .zero, lateness > .seconds(-5) { return now - lateness }
        if origin == nil || lateness < .zero
            || (now - asked > Self.idleRead && (!isStored || lateness > Self.tolerance))
        {
            (origin, lateness) = (now - time, .zero)
        }
        if let since = skippingSince {
            guard isKey && lateness <= Self.tolerance || now - since > Self.longestSkip else { return nil }
            skippingSince = nil
            if lateness > Self.tolerance { origin = now - time }
        } else if lateness > Self.tolerance {
            skippingSince = now
            return nil
        }
        return now
    }
}
