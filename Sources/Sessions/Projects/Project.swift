import Geometry
import Models
import Planning
import Settings
import Support
import Tracks
import Video

/// A scene with its files read: all that planning, drawing and exporting need.
package struct Project: Sendable {
    package let video: VideoSource
    package var scene: Scene
    /// By the driver's name.
    package let models: [String: Model]
    /// `camera.mask`, at its own size.
    package let mask: RGBAImage?
    package let rider: Rider
    /// The log of each of the scene's drivers, in its order.
    package let driverLogs: [PlacedLog]
    package var anchor = Anchor(kind: .fixed, source: Attitude(heading: .zero))
    /// What was assumed, chosen or dropped.
    package var notes: [Note]
    /// Every file that was read, but for the scene file itself.
    package var inputFiles: [String]

    package var settings: SceneSettings { scene.settings }

    /// The video's first and last instants, on the logs' clock.
    package var timeRange: ClosedRange<Instant> { scene.clock.range(lasting: video.duration) }
}

/// All that is known of the camera's own motion.
package struct Rider: Sendable {
    package let trajectory: any Trajectory
    /// Nil for a rider given by a position alone.
    package let log: PlacedLog?
    /// The part of `log` around the video.
    let smoothed: SmoothedLog?
    package let motion: PlacedMotion?
}

extension VideoClock {
    package func range(lasting duration: TimeSpan) -> ClosedRange<Instant> {
        instant(at: .zero)...instant(at: duration)
    }
}
