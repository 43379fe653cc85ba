import Support
import Tracks
import World

extension Scene {
    /// Places the camera and the cars. Give `size` if the output picture is not the same size as the video.
    package func placement(at videoTime: TimeSpan, size: PixelSize? = nil) -> Placement {
        let instant = clock.instant(at: videoTime)
        let camera = cameraTrack.camera(at: instant).resized(to: size ?? self.size)
        let placed = drivers.map { driver in
            let whereabouts = driver.whereabouts(at: instant)
            func pose(at time: Instant) -> VehicleState? {
                (time == instant ? whereabouts : driver.whereabouts(at: time)).pose
            }
            guard let state = whereabouts.pose, let (ground, scan) = filmedGround(in: camera, at: instant, pose: pose)
            else {
                return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: nil)
            }
            var car = PlacedCar(state, shape: driver.shape, on: ground, rule: settings.scale, camera: camera)
            shear(&car, scan: scan, in: camera, at: instant, pose: pose)
            let gap = isOnCircuit ? gap(to: driver, at: instant) : nil
            return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: car, gap: gap)
        }
        return Placement(
            videoTime: videoTime, instant: instant, camera: camera, rider: rider.whereabouts(at: instant),
            drivers: placed)
    }
}
