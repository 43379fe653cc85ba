import Geometry
import Settings
import Support
import Tracks
import World

/// What is known of the camera before the picture is looked at.
package struct SolverInputs: Sendable {
    /// Metres a second. Below it a course is mostly the receiver's wander.
    static let leastSpeed = 1.0

    package var settings: SceneSettings
    package var clock: VideoClock
    /// The rider's smoothed log, on the scene's clock.
    package var rider: any Trajectory
    /// The receiver's own readings, in order, on the scene's clock. There are none for a rider that is held in one place.
    package var fixes: [Fix]
    /// As the scene or the video states it, or else assumed. It is in pixels of `size`.
    package var lens: Lens
    /// The upright video's size.
    package var size: PixelSize

    package init(
        settings: SceneSettings, clock: VideoClock, rider: any Trajectory, fixes: [Fix] = [], lens: Lens,
        size: PixelSize
    ) {
        (self.settings, self.clock, self.rider, self.fixes) = (settings, clock, rider, fixes)
        (self.lens, self.size) = (lens, size)
    }
}
