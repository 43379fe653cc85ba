/// A part of a video in which time passes evenly. It lasts until the next piece begins.
package struct ClockPiece: Hashable, Sendable {
    /// Where it begins in the video, and when that frame was filmed.
    package var videoTime: TimeSpan
    package var instant: Instant
    /// The seconds that pass in a second of video: 1, except in a time-lapse or slow motion. It is positive.
    package var rate: Double

    package init(videoTime: TimeSpan, instant: Instant, rate: Double) {
        (self.videoTime, self.instant, self.rate) = (videoTime, instant, rate)
    }

    package func instant(at time: TimeSpan) -> Instant { instant + (time - videoTime) * rate }
}
