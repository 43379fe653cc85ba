/// A part of a video in which real time passes at a constant rate. Each piece lasts until the next piece begins.
package struct ClockPiece: Hashable, Sendable {
    /// The video time at which the piece begins. `instant` is when that frame was filmed.
    package var videoTime: TimeSpan
    package var instant: Instant
    /// Real seconds for each second of video. It is always positive, and is 1 except in a time-lapse or slow motion.
    package var rate: Double

    package init(videoTime: TimeSpan, instant: Instant, rate: Double) {
        (self.videoTime, self.instant, self.rate) = (videoTime, instant, rate)
    }

    package func instant(at time: TimeSpan) -> Instant { instant + (time - videoTime) * rate }
}
