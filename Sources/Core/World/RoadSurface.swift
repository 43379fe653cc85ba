import Foundation
import Geometry
import Settings
import Support
import Tracks

/// The height and tilt of the road at any place. Cars, shadows and trails all get their ground from this protocol.
package protocol RoadSurface: Sendable {
    /// The road under a driver's pose, relative to the camera of the frame at `time`. The pose may belong to a
    /// different time, as the points of a trail do. Nil if the camera has no position.
    func ground(under pose: VehicleState, from camera: Camera, at time: Instant) -> Ground?

    /// The camera's height in metres above a fixed reference level. Adding it to a `Ground` point's height makes the
    /// heights from different frames comparable.
    func elevation(of camera: Camera, at time: Instant) -> Double
}

extension RoadSurface {
    /// The ground on which a vehicle is drawn: the road under it, raised by its `lift`.
    package func footing(of pose: VehicleState, from camera: Camera, at time: Instant) -> Ground? {
        ground(under: pose, from: camera, at: time).map {
            Ground(point: $0.point + .unitZ * pose.lift, normal: $0.normal)
        }
    }
}

/// A spot on the road, in the world's axes: metres east, north and up of the camera.
package struct Ground: Equatable, Sendable {
    package let point: Vector3
    /// The road's unit normal, which points upwards.
    package let normal: Vector3

    package init(point: Vector3, normal: Vector3 = .unitZ) { (self.point, self.normal) = (point, normal) }

    /// The attitude of a car at this spot that faces along `heading`. The car's pitch and roll follow the road's tilt.
    package func attitude(heading: Angle) -> Attitude {
        let (ahead, right) = (heading.direction, (heading + .degrees(90)).direction)
        return Attitude(
            heading: heading.positive, pitch: .radians(atan2(-normal.xy.dot(ahead), normal.z)),
            roll: .radians(asin(normal.xy.dot(right).clamped(to: -1...1))))
    }

    /// Converts an offset in metres east and north to a 3D step that follows the road's slope.
    package func step(_ offset: Vector2) -> Vector3 { Vector3(offset, -normal.xy.dot(offset) / normal.z) }
}

extension SceneSettings {
    /// The road surface that `placement.ground` selects, or a flat road if the data for that choice is missing.
    /// `takeOff` is the altitude from which a drone's log measures its height. It is ignored if `camera.height` is set.
    package func road(along path: RiderPath? = nil, solved: SolvedRoad? = nil, takeOff: Double? = nil)
        -> any RoadSurface
    {
        let flat = FlatRoad(cameraHeight: camera.height, altitude: given.contains("camera.height") ? nil : takeOff)
        switch placement.ground {
        case .road, nil: return solved ?? flat
        case .flat: return flat
        case .logged: return LoggedRoad(otherwise: flat)
        case .path: return path.map { PathRoad(path: $0, otherwise: flat) } ?? flat
        }
    }
}
