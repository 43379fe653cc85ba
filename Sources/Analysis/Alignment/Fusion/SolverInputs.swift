import Geometry
import Settings
import Support
import Tracks
import World

/// What is known of the camera before the picture is looked at. It holds only what the solvers read, so it can serve as
/// the key of their results.
package struct SolverInputs: Sendable {
    /// Metres a second. Below it a course is mostly the receiver's wander.
    static let leastSpeed = 1.0

    /// The scene's keys that the solve depends on.
    package struct Keys: Equatable, Sendable {
        package var mounting: Attitude
        /// Metres over the ground, and whether the scene states that or leaves it at its default.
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
    /// The receiver's own readings, in order, on the scene's clock. There are none for a rider that is held in one place.
    package var fixes: [Fix]
    /// For a drone that logs its height: the ground's altitude in its log's terms.
    package var groundAltitude: Double?

    package init(keys: Keys, clock: VideoClock, rider: any Trajectory, fixes: [Fix] = [], groundAltitude: Double? = nil)
    {
        (self.keys, self.clock, self.rider, self.fixes, self.groundAltitude) = (
            keys, clock, rider, fixes, groundAltitude
        )
    }
}
