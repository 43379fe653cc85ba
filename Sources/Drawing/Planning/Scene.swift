import Geometry
import Settings
import Support
import Tracks
import World

/// Everything that determines what is drawn, as one immutable value. Each frame is a pure function of the scene and a
/// time.
package struct Scene: Sendable {
    package var settings: SceneSettings
    package var clock: VideoClock
    package var cameraTrack: any CameraTrack
    package var road: any RoadSurface
    /// The rider's own log, which is used for the speed, the gap and the map. The camera's position comes from
    /// `cameraTrack`.
    package var rider: any Trajectory
    package var drivers: [Driver]
    package var map: MapData
    package var dashboard: Dashboard
    /// The vehicles and people in the footage. It is nil if the scene has no `detections.file`.
    package var detections: Detections?

    package init(
        settings: SceneSettings, clock: VideoClock, cameraTrack: any CameraTrack, road: any RoadSurface,
        rider: any Trajectory, drivers: [Driver], map: MapData = MapData(), dashboard: Dashboard = Dashboard(),
        detections: Detections? = nil
    ) {
        self.detections = detections
        (self.settings, self.clock, self.cameraTrack, self.road) = (settings, clock, cameraTrack, road)
        (self.rider, self.drivers, self.map, self.dashboard) = (rider, drivers, map, dashboard)
    }

    /// The video's size, after it has been rotated upright.
    package var size: PixelSize { cameraTrack.size }
    /// The lens at the video's start, in pixels of `size`.
    package var lens: Lens { cameraTrack.camera(at: clock.instant(at: .zero)).lens }
}

/// One car in a scene.
package struct Driver: Sendable {
    package var settings: DriverSettings
    /// The driver's path on the rider's clock. Any time offset or lap is already applied, but `settings.shift` is not.
    package var trajectory: any Trajectory
    /// The rider's time gaps to this driver's lap. It is nil unless the driver is a ghost that repeats a lap.
    package var gaps: LapGaps?
    package var shape: CarShape
    /// The correction for the receiver's error, estimated from `line`, the marks, the boxes and the camera solve.
    package var correction: DriverCorrection?
    /// Whether the real car was there while the video was filmed. It is false for a ghost.
    package var isFilmed: Bool
    /// When the real car is seen among `Scene.detections`.
    package var sightings = Sightings()

    package init(settings: DriverSettings, trajectory: any Trajectory, shape: CarShape, gaps: LapGaps? = nil) {
        (self.settings, self.trajectory, self.shape, self.gaps) = (settings, trajectory, shape, gaps)
        isFilmed = settings.isFilmed ?? (settings.lap == nil && settings.offset != .start)
    }

    package var name: String { settings.name }
    package var label: String { settings.label ?? settings.name }

    /// Whether the real car has been found, and no model is drawn over it.
    package var showsRealCar: Bool { settings.model == DriverSettings.noModel && sightings.size != nil }

    /// Returns the driver's position, after `settings.shift` and then `correction` have been applied.
    package func whereabouts(at time: Instant) -> Whereabouts {
        let logged = trajectory.whereabouts(at: time)
        guard var pose = logged.pose else { return logged }
        if settings.shift != .zero { pose.coordinate = pose.coordinate.moved(by: settings.shift) }
        return .at(correction?.applied(to: pose, at: time) ?? pose)
    }
}
