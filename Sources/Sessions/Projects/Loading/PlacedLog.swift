import Geometry
import LogFormats
import Platform
import Settings
import Support
import Tracks

/// A whole log that has been read and filtered, and set on the scene's clock.
package struct PlacedLog: Equatable, Sendable {
    /// The file that it came from: a log, or the video.
    package let path: String
    /// Whose log it is.
    let role: LogOptions.Role
    let read: Cached<Log>
    let filtered: Cached<Track>
    /// Added to the log's own times.
    package var offset = TimeSpan.zero
    /// The other files that it came from, where each of a video's clips has a log beside it.
    var laterPaths: [String] = []

    package var log: Log { read.value }
    /// The fixes that the filters keep, on the log's own clock.
    package var track: Track { filtered.value }

    /// From the first fix to the last, on the scene's clock.
    package var range: ClosedRange<Instant> { track.range.moved(by: offset) }

    /// On the log's own clock. Fixes that the filters drop count too, so that they do not move the clock.
    var firstTime: Instant { log.fixes.first?.time ?? track.range.lowerBound }
}

/// The part of a log that a video needs, smoothed.
package struct SmoothedLog: Equatable, Sendable {
    let cached: Cached<LoggedTrajectory>
    /// Added to the log's own times.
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

/// A motion log along the camera's axes, on the scene's clock.
package struct PlacedMotion: Sendable {
    package let path: String
    /// The samples around the video. There is at least one.
    package let samples: [MotionSample]
    /// How many samples the whole log holds.
    package let count: Int
    /// From the whole log's first sample to its last.
    package let range: ClosedRange<Instant>
    package let axes: DeviceAxes
    /// Nil when the axes were given, or come with the format.
    package let orientation: DeviceOrientation?
    /// Whether the picture is stabilised, and so moves less than the sensors do.
    package let isStabilised: Bool
    let notes: [Note]
}
