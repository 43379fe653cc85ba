import Geometry
import LogFormats
import Platform
import Settings
import Support
import Tracks

/// A whole log that has been read, filtered and aligned with the scene's clock.
package struct PlacedLog: Equatable, Sendable {
    /// The path of the log file, or of the video if the log is embedded in the video.
    package let path: String
    /// Whether this is the rider's log or a driver's.
    let role: LogOptions.Role
    let read: Cached<Log>
    let adjustment: LogAdjustment
    let filtered: Cached<Track>
    /// The offset that converts the log's own times to the scene's clock.
    package var offset = TimeSpan.zero
    /// If the log was joined from several files, one for each of the video's clips, these are the paths of the files
    /// after the first.
    var laterPaths: [String] = []

    package var log: Log { read.value }
    /// The fixes that the filters keep, on the log's own clock.
    package var track: Track { filtered.value }

    /// The time range from the first fix to the last, on the scene's clock.
    package var range: ClosedRange<Instant> { track.range.moved(by: offset) }

    /// Whether both logs are the same track of the same file.
    func hasSameTrack(as other: PlacedLog) -> Bool {
        path == other.path && track.range == other.track.range && track.fixes[0] == other.track.fixes[0]
    }

    /// The time of the first fix, on the log's own clock. Fixes that the filters drop are included, so that changing a
    /// filter does not shift the clock.
    var firstTime: Instant { log.fixes.first?.time ?? track.range.lowerBound }
}

/// The part of a log that a video needs, smoothed.
package struct SmoothedLog: Equatable, Sendable {
    let cached: Cached<LoggedTrajectory>
    /// The offset that converts the log's own times to the scene's clock.
    let offset: TimeSpan
    let notes: [Note]

    /// The smoothed motion, on the log's own clock.
    package var own: LoggedTrajectory { cached.value }
    /// The smoothed motion, on the scene's clock.
    var trajectory: any Trajectory { offset == .zero ? own : Retimed(own, by: offset) }
}

extension ClosedRange<Instant> {
    package func moved(by offset: TimeSpan) -> Self { lowerBound + offset...upperBound + offset }
    func widened(by margin: TimeSpan) -> Self { lowerBound - margin...upperBound + margin }
}

/// A log of motion sensor readings, converted to the camera's axes and to the scene's clock.
package struct PlacedMotion: Sendable {
    package let path: String
    /// The samples during and near the video's time range. There is at least one.
    package let samples: [MotionSample]
    /// The number of samples in the whole log.
    package let count: Int
    /// The time range from the whole log's first sample to its last.
    package let range: ClosedRange<Instant>
    package let axes: DeviceAxes
    /// How the device was held, as inferred from its samples. It is nil when the scene or the file's format gives the
    /// axes.
    package let orientation: DeviceOrientation?
    /// Whether the picture is stabilised, and so moves less than the sensors do.
    package let isStabilised: Bool
    let notes: [Note]
}
