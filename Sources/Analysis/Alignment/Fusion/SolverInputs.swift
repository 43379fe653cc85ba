import Geometry
import Settings
import Support
import Tracks
import World

/// What is known about the camera before the picture is analysed. This type contains only values that the solvers read,
/// so it can serve as the cache key for their results.
package struct SolverInputs: Sendable {
    /// Below this speed, in metres a second, the logged course is mostly GPS noise.
    static let leastSpeed = 1.0

    /// The scene's keys that the solve depends on.
    package struct Keys: Equatable, Sendable {
        package var mounting: Attitude
        /// The camera's height above the ground in metres, and whether the scene states it or uses the default.
        package var height: Double
        package var statesHeight: Bool
        package var ground: PlacementSettings.Ground?

        package init(_ settings: SceneSettings) {
            (mounting, height) = (settings.camera.mounting, settings.camera.height)
            (statesHeight, ground) = (settings.given.contains("camera.height"), settings.placement.ground)
        }
    }

    package var keys: Keys
    package var clock: VideoClock
    /// The rider's smoothed log, on the scene's clock.
    package var rider: any Trajectory
    /// The receiver's raw fixes, in order, on the scene's clock. There are none for a rider with a fixed position.
    package var fixes: [Fix]
    /// The ground's altitude on the same datum as the log's altitudes. It is set only for a drone that logs its height.
    package var groundAltitude: Double?

    package init(keys: Keys, clock: VideoClock, rider: any Trajectory, fixes: [Fix] = [], groundAltitude: Double? = nil)
    {
        (self.keys, self.clock, self.rider, self.fixes, self.groundAltitude) = (
            keys, clock, rider, fixes, groundAltitude
        )
    }
}
