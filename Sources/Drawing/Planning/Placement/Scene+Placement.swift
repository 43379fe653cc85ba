import Geometry
import Settings
import Support
import Tracks
import World

extension Scene {
    /// Places the camera and the cars. Give `size` if the output picture is not the same size as the video.
    package func placement(at videoTime: TimeSpan, size: PixelSize? = nil) -> Placement {
        let instant = clock.instant(at: videoTime)
        let camera = cameraTrack.camera(at: instant).resized(to: size ?? self.size)
        let rider = rider.whereabouts(at: instant)
        let placed = known(at: videoTime).drivers.map { driver in
            let whereabouts = driver.whereabouts(at: instant)
            func pose(at time: Instant) -> VehicleState? {
                (time == instant ? whereabouts : driver.whereabouts(at: time)).pose
            }
            guard let state = whereabouts.pose, let (ground, scan) = filmedGround(in: camera, at: instant, pose: pose)
            else {
                return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: nil)
            }
            var rule = settings.scale
            if driver.showsRealCar { rule.rule = .life }
            var car = PlacedCar(state, shape: driver.shape, on: ground, rule: rule, camera: camera)
            shear(&car, scan: scan, in: camera, at: instant, pose: pose)
            let gap = isOnCircuit ? gap(to: driver, at: instant) : nil
            let error = PositionError.radius(
                at: ground.point.xy, driver: state, rider: rider.pose,
                measured: driver.correction?.covariance(at: instant), method: camera.method)
            return PlacedDriver(
                settings: driver.settings, whereabouts: whereabouts, car: car, gap: gap, error: error,
                object: driver.sightings.object(at: videoTime))
        }
        return Placement(
            videoTime: videoTime, instant: instant, camera: camera, rider: rider,
            drivers: placed)
    }

    /// Returns the point of the road at a place, as a car's ground point there would be. It is nil while the camera has
    /// no position.
    package func roadPoint(at place: Coordinate, videoTime: TimeSpan) -> Vector3? {
        let instant = clock.instant(at: videoTime)
        return filmedGround(in: cameraTrack.camera(at: instant), at: instant) { _ in VehicleState(coordinate: place) }?
            .ground.point
    }

    /// Returns the scene as it was known when a frame was filmed. With live motion, this hides later fixes from
    /// everything that looks past the frame's instant, such as the gap, the motion blur, the map and the dials.
    func known(at videoTime: TimeSpan) -> Scene {
        guard settings.placement.motion == .live else { return self }
        let instant = clock.instant(at: videoTime)
        var known = self
        known.rider = rider.known(at: instant)
        for index in drivers.indices { known.drivers[index].trajectory = drivers[index].trajectory.known(at: instant) }
        (known.map.tracks, known.map.driven) = (nil, nil)
        (known.dashboard.scales, known.dashboard.speed) = (Dashboard.Scales(), nil)
        if map.videoDuration != nil { known.map.videoDuration = videoTime }
        return known
    }
}
