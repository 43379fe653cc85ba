import Support

/// All that one file says, be it a log or a track inside a video. `LogFormats` finds the reader.
package struct Telemetry: Sendable {
    /// The positions, or why there are none, such as that the camera had no GPS lock.
    package internal(set) var log: Result<Log, Failure>
    /// The motion sensors. A camera's own are along its picture's axes, and their times are `Instant.epoch` plus video
    /// time.
    package internal(set) var motion: MotionLog?
    /// The pieces of the video's clock, by the camera's receiver. The first is at zero. Empty when it tells nothing.
    package internal(set) var receiverClock: [ClockPiece] = []
    /// What the file says of its camera.
    package internal(set) var camera: CameraRecord?

    /// The first frame's instant, by the clock that `clockName` names.
    package var start: Instant? { receiverClock.first?.instant ?? (try? log.get())?.videoStart }
    /// The seconds that pass in the first second of video: 1, except in a time-lapse or slow motion.
    package var rate: Double { receiverClock.first?.rate ?? 1 }
    package var clockName: String { receiverClock.isEmpty ? "the clock in its subtitles" : "its GPS clock" }
}
