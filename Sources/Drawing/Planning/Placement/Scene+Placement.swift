import Support
import Tracks
import World

extension Scene {
    /// `size` is the picture's, when it is not the video's own.
    package func placement(at videoTime: TimeSpan, size: PixelSize? = nil) -> Placement {
        let instant = clock.instant(at: videoTime)
        let camera = cameraTrack.camera(at: instant).resized(to: size ?? self.size)
        let placed = drivers.map { driver in
            let whereabouts = driver.whereabouts(at: instant)
            guard let pose = whereabouts.pose, let ground = road.ground(under: pose, from: camera, at: instant) else {
                return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: nil)
            }
            let car = PlacedCar(pose, shape: driver.shape, on: ground, rule: settings.scale, camera: camera)
            let gap = isOnCircuit ? gap(to: driver, at: instant) : nil
            return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: car, gap: gap)
        }
        return Placement(
            videoTime: videoTime, instant: instant, camera: camera, rider: rider.whereabouts(at: instant),
            drivers: placed)
    }
}
