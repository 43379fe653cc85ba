import Foundation
import Geometry
import Support
import Tracks

/// A level plane below the camera.
package struct FlatRoad: RoadSurface {
    /// Metres from the road up to the camera.
    package let cameraHeight: Double
    /// The road's altitude, in the vertical datum of a drone's log. It is set only for a drone, whose height is then
    /// its logged altitude minus this value.
    package let altitude: Double?

    package init(cameraHeight: Double, altitude: Double? = nil) {
        (self.cameraHeight, self.altitude) = (cameraHeight, altitude)
    }

    package func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
        camera.position.map {
            Ground(point: Vector3($0.coordinate.offset(to: pose.coordinate), -elevation(of: camera, at: time)))
        }
    }

    package func elevation(of camera: Camera, at time: Instant) -> Double {
        guard let altitude, let own = camera.position?.altitude else { return cameraHeight }
        // A drone that has landed logs a height of zero or less, but its lens is still a little above the ground.
        return max(own - altitude, 0.1)
    }
}

/// A road at the altitude and slope that each driver's own log gives. It is flat where the altitude is unknown.
package struct LoggedRoad: RoadSurface {
    let otherwise: FlatRoad

    package func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
        pose.altitude.flatMap { Ground(under: pose, altitude: $0, rise: tan(pose.slope.radians), from: camera) }
            ?? otherwise.ground(under: pose, from: camera, at: time)
    }

    package func elevation(of camera: Camera, at time: Instant) -> Double {
        camera.position?.altitude ?? otherwise.cameraHeight
    }
}

/// A road whose height comes from the nearest point of the rider's path. It is flat where the altitude is unknown.
package struct PathRoad: RoadSurface {
    let path: RiderPath
    let otherwise: FlatRoad

    package func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
        path.ground(at: pose.coordinate).flatMap { altitude, gradient in
            // The path was logged at the camera's height, which is subtracted here. The path does not show the road's
            // sideways tilt, so only the slope along the heading is used.
            let rise = gradient.dot(pose.heading?.direction ?? .zero)
            return Ground(under: pose, altitude: altitude - otherwise.cameraHeight, rise: rise, from: camera)
        } ?? otherwise.ground(under: pose, from: camera, at: time)
    }

    package func elevation(of camera: Camera, at time: Instant) -> Double {
        camera.position?.altitude ?? otherwise.cameraHeight
    }
}

extension Ground {
    /// `rise` is the metres that the road climbs for each metre along the pose's heading. Nil when the camera's own
    /// altitude is unknown.
    fileprivate init?(under pose: VehicleState, altitude: Double, rise: Double, from camera: Camera) {
        guard let position = camera.position, let cameraAltitude = position.altitude else { return nil }
        let offset = position.coordinate.offset(to: pose.coordinate)
        let curvature = offset.dot(offset) / (2 * Coordinate.meanRadius)
        self.init(
            point: Vector3(offset, altitude - cameraAltitude - curvature),
            normal: Vector3((pose.heading?.direction ?? .zero) * -rise, 1).normalized)
    }
}
