import Support

/// Ties a video's time to the logs': log time = start + offset + rate × video time.
package struct VideoClock: Hashable, Sendable {
    package var start: Instant
    package var offset: TimeSpan
    package var rate: Double
    /// False when no log or video names a date, so that the instants mean nothing outside the scene.
    package var isDated = true

    package init(start: Instant, offset: TimeSpan = .zero, rate: Double = 1) {
        (self.start, self.offset, self.rate) = (start, offset, rate)
    }

    package func instant(at videoTime: TimeSpan) -> Instant { start + offset + videoTime * rate }
    package func videoTime(at instant: Instant) -> TimeSpan { (instant - start - offset) * (1 / rate) }

    /// The first and last instants of a video of this length.
    package func range(lasting duration: TimeSpan) -> ClosedRange<Instant> {
        instant(at: .zero)...instant(at: duration)
    }
}
