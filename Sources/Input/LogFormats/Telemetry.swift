import Support

/// Everything that was read from one log or from one track inside a video. `LogFormats` chooses the reader.
package struct Telemetry: Sendable {
    /// The positions, or the reason why there are none. For example, the camera may have had no GPS lock.
    package internal(set) var log: Result<Log, Failure>
    /// The motion sensor data. For a camera's built-in sensors, the vectors are in the picture's axes, and the times
    /// are `Instant.epoch` plus the video time.
    package internal(set) var motion: MotionLog?
    /// The mapping from video time to real time according to the camera's GPS receiver, in pieces that start at video
    /// time zero. Empty if the receiver gave no times.
    package internal(set) var receiverClock: [ClockPiece] = []
    /// The facts that the file records about the camera, such as its model and lens.
    package internal(set) var camera: CameraRecord?

    /// The date and time of the video's first frame. `clockName` describes the clock that it was read from.
    package var start: Instant? { receiverClock.first?.instant ?? (try? log.get())?.videoStart }
    /// The real seconds per second of video, at the start of the video. This is 1, except in a time-lapse or slow
    /// motion.
    package var rate: Double { receiverClock.first?.rate ?? 1 }
    package var clockName: String { receiverClock.isEmpty ? "the clock in its subtitles" : "its GPS clock" }
}
