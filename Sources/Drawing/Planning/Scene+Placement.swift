import Foundation
import Geometry
import Settings
import Support
import Tracks

extension Scene {
    /// `size` is the picture's, when it is not the video's own.
    package func placement(at videoTime: TimeSpan, size: PixelSize? = nil) -> Placement {
        let instant = clock.instant(at: videoTime)
        let camera = camera(at: instant, size: size ?? self.size)
        let rider = rider.whereabouts(at: instant)
        let placed = drivers.map { driver in
            let whereabouts = driver.whereabouts(at: instant)
            guard let pose = whereabouts.pose, let riderPose = rider.pose else {
                return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: nil)
            }
            let ground = ground(under: pose, from: riderPose)
            let car = PlacedCar(pose, shape: driver.shape, on: ground, rule: settings.scale, camera: camera)
            let gap = settings.lapLine == nil ? nil : gap(to: driver, at: instant)
            return PlacedDriver(settings: driver.settings, whereabouts: whereabouts, car: car, gap: gap)
        }
        return Placement(videoTime: videoTime, instant: instant, camera: camera, rider: rider, drivers: placed)
    }

    package func camera(at instant: Instant, size target: PixelSize) -> Camera {
        let worldFromBody = attitude.attitude(at: instant).worldFromBody * settings.camera.mounting.parentFromBody
        let lens = lens.scaled(
            x: Double(target.width) / Double(size.width), y: Double(target.height) / Double(size.height))
        return Camera(size: target, lens: lens, attitude: Attitude(worldFromBody: worldFromBody))
    }

    /// The ground under a driver's pose, by `placement.ground`, for a camera at the rider's pose. Where the logs lack
    /// the altitudes that a rule needs, the ground is flat.
    package func ground(under pose: Pose, from rider: Pose) -> Ground {
        let offset = rider.coordinate.offset(to: pose.coordinate)
        let curvature = offset.dot(offset) / (2 * Coordinate.meanRadius)
        switch settings.placement.ground {
        case .flat: break
        case .logged:
            guard let altitude = pose.altitude, let cameraAltitude = rider.altitude else { break }
            return Ground(point: Vector3(offset, altitude - cameraAltitude - curvature), slope: pose.slope)
        case .path:
            guard let cameraAltitude = rider.altitude, let road = riderPath?.ground(at: pose.coordinate) else { break }
            let height = road.altitude - cameraAltitude - settings.camera.height - curvature
            let rise = pose.heading.map { road.gradient.dot($0.direction) } ?? 0
            return Ground(point: Vector3(offset, height), slope: .radians(atan(rise)))
        }
        return Ground(point: Vector3(offset, -settings.camera.height), slope: .zero)
    }
}

/// A spot that a car stands on.
package struct Ground: Equatable, Sendable {
    /// In the world.
    package let point: Vector3
    /// Along the car, positive nose up.
    package let slope: Angle
}
