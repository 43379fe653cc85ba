import Support

/// Keeps a stream's packets in step with the clock. Stored video is delayed so that it plays at its own speed. Live
/// video that has queued up behind a slow decoder is skipped, so that the latency cannot grow.
struct StreamPacing {
    private static let tolerance = TimeSpan.seconds(0.5)
    /// If a read takes longer than this, it had to wait for its packet, so there is no backlog of packets.
    private static let idleRead = TimeSpan.seconds(0.008)
    /// The longest time to skip packets while waiting for a keyframe. The limit is needed because cameras that use
    /// intra refresh never send a keyframe.
    private static let longestSkip = TimeSpan.seconds(3)

    let isStored: Bool
    /// The uptime that corresponds to stream time zero, for packets that arrive on time.
    private var origin: TimeSpan?
    private var skippingSince: TimeSpan?

    init(isStored: Bool) { self.isStored = isStored }

    /// The uptime at which to decode a packet, or nil to skip it. `time` is the packet's time in the stream, and
    /// `asked` is the uptime at which the read began.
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
