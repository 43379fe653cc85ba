import Geometry
import LogFormats
import Platform
import Settings
import Support
import Tracks

/// A log that has been read and smoothed, and set on the scene's clock.
package struct PlacedLog: Sendable {
    /// The file that it came from: a log, or the video.
    package let path: String
    package let log: Log
    /// On the log's own clock.
    package let own: LoggedTrajectory
    /// Added to the log's own times.
    package var offset = TimeSpan.zero
    /// On the log's own clock. Nil without `laps.line`.
    package var laps: Laps?

    /// Changes when the fixes or their smoothing do.
    let identity: Cache.Identity

    package var trajectory: any Trajectory { offset == .zero ? own : Retimed(own, by: offset) }

    /// From the first fix to the last, on the scene's clock.
    package var range: ClosedRange<Instant> { moved(own.track.range) }

    /// Where there are fixes, on the scene's clock. Nil for a log of one fix, which stands there throughout.
    package var coverage: [ClosedRange<Instant>]? { own.isTimeless ? nil : own.coverage.map(moved) }

    /// On the log's own clock. Fixes that the filters drop count too, so that they do not move the clock.
    var firstTime: Instant { log.fixes.first?.time ?? own.track.range.lowerBound }

    var notes: [Note] { log.notes + own.notes.map { $0.about(path) } }

    private func moved(_ range: ClosedRange<Instant>) -> ClosedRange<Instant> {
        range.lowerBound + offset...range.upperBound + offset
    }
}

/// A motion log along the camera's axes, on the scene's clock.
package struct PlacedMotion: Sendable {
    package let path: String
    package let samples: [MotionSample]
    package let axes: DeviceAxes
    /// Nil when the axes were given, or come with the format.
    package let orientation: DeviceOrientation?
    /// Whether the picture is stabilised, and so moves less than the sensors do.
    package let isStabilised: Bool
    let notes: [Note]

    let identity: Cache.Identity
}
