import Geometry
import Settings
import Support
import Tracks

/// All that decides what is drawn, as one immutable value. A frame is a pure function of it and a time.
package struct Scene: Sendable {
    package var settings: SceneSettings
    /// The upright video's.
    package var size: PixelSize
    /// In pixels of `size`.
    package var lens: Lens
    package var clock: VideoClock
    package var rider: any Trajectory
    package var attitude: any AttitudeSource
    package var drivers: [Driver]
    /// The heights along the rider's track, for `placement.ground = "path"`.
    package var riderPath: RiderPath?
    package var map = MapData()

    package init(
        settings: SceneSettings, size: PixelSize, lens: Lens, clock: VideoClock, rider: any Trajectory,
        attitude: any AttitudeSource, drivers: [Driver]
    ) {
        (self.settings, self.size, self.lens, self.clock) = (settings, size, lens, clock)
        (self.rider, self.attitude, self.drivers) = (rider, attitude, drivers)
    }
}

/// One car in a scene.
package struct Driver: Sendable {
    package var settings: DriverSettings
    /// On the rider's clock: any offset or lap is already applied. `settings.shift` is not.
    package var trajectory: any Trajectory
    package var shape: CarShape

    package init(settings: DriverSettings, trajectory: any Trajectory, shape: CarShape) {
        (self.settings, self.trajectory, self.shape) = (settings, trajectory, shape)
    }

    package var name: String { settings.name }
    package var label: String { settings.label ?? settings.name }

    /// With the shift applied.
    package func whereabouts(at time: Instant) -> Whereabouts {
        let logged = trajectory.whereabouts(at: time)
        guard settings.shift != .zero, var pose = logged.pose else { return logged }
        pose.coordinate = pose.coordinate.moved(by: settings.shift)
        return .at(pose)
    }
}

/// What planning needs to know of a model.
package struct CarShape: Hashable, Sendable {
    /// In the body's axes (forward, right, down), in metres at true size. Its centre is the pivot.
    package var bounds: Box
    /// Points whose convex hull is about the model's. They cast its shadow.
    package var outline: [Vector3]

    package init(bounds: Box, outline: [Vector3]? = nil) {
        (self.bounds, self.outline) = (bounds, outline ?? bounds.corners)
    }

    package var length: Double { bounds.size.x }
    package var width: Double { bounds.size.y }
    package var height: Double { bounds.size.z }
}
