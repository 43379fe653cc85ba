import Geometry
import Settings
import Support
import Tracks
import World

/// What is known of the camera before the picture is looked at.
package struct SolverInputs: Sendable {
    package var settings: SceneSettings
    package var clock: VideoClock
    /// The rider's log, on the scene's clock.
    package var rider: any Trajectory
    /// As the scene or the video states it, or else assumed. It is in pixels of `size`.
    package var lens: Lens
    /// The upright video's size.
    package var size: PixelSize

    package init(settings: SceneSettings, clock: VideoClock, rider: any Trajectory, lens: Lens, size: PixelSize) {
        (self.settings, self.clock, self.rider, self.lens, self.size) = (settings, clock, rider, lens, size)
    }

    /// A camera at the rider's fix, on the mounting that the scene states. `attitude` is the rider's.
    package func cameraTrack(
        facing attitude: any AttitudeSource, by method: Camera.Method, foundMounting: Attitude? = nil
    )
        -> any CameraTrack
    {
        LoggedCameraTrack(
            rider: rider, attitude: attitude, method: method, mounting: settings.camera.mounting, lens: lens,
            size: size, foundMounting: foundMounting)
    }
}
