import Support

/// All that one file says, be it a log or a track inside a video. `LogFormats` finds the reader.
package struct Telemetry: Sendable {
    /// The positions, or why there are none, such as that the camera had no GPS lock.
    package internal(set) var log: Result<Log, Failure>
    /// The motion sensors. A camera's own are along its picture's axes, and their times are `Instant.epoch` plus video
    /// time.
    package internal(set) var motion: MotionLog?
    /// What a camera's receiver tells of the video's clock.
    package internal(set) var receiverClock: ReceiverClock?
    /// The tags on the lens. Only a GoPro writes them.
    package internal(set) var camera: GoProCamera?

    package struct ReceiverClock: Sendable {
        /// The first frame's instant.
        package let start: Instant
        /// The seconds that pass in a second of video: 1, except in a time-lapse or slow motion.
        package let rate: Double
    }

    /// The first frame's instant, by the clock that `clockName` names.
    package var start: Instant? { receiverClock?.start ?? (try? log.get())?.videoStart }
    package var rate: Double { receiverClock?.rate ?? 1 }
    package var clockName: String { receiverClock == nil ? "the clock in its subtitles" : "its GPS clock" }
}
