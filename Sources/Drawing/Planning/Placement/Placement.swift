import Geometry
import Settings
import Support
import Tracks
import World

/// The positions of the camera and of every car at one time. `trace` prints these values, and a `FramePlan` is built
/// from them.
package struct Placement: Equatable, Sendable {
    package let videoTime: TimeSpan
    package let instant: Instant
    package let camera: Camera
    package let rider: Whereabouts
    /// One entry for each of the scene's drivers, in the scene's order. Hidden drivers are included.
    package let drivers: [PlacedDriver]

    /// The overall status. It is `.tracking` if any shown driver is being tracked.
    package var status: Status {
        if rider == .waiting { return .waitingForRider }
        let shown = drivers.filter(\.settings.isShown)
        if shown.contains(where: { $0.car != nil }) { return .tracking }
        return rider == .lost || shown.contains { $0.whereabouts == .lost } ? .signalLost : .waitingForDriver
    }
}

package enum Status: String, Sendable {
    case waitingForRider = "Waiting for the rider's fix"
    case waitingForDriver = "Waiting for the driver"
    case tracking = "Tracking"
    case signalLost = "Signal lost"
}

package struct PlacedDriver: Equatable, Sendable {
    package let settings: DriverSettings
    package let whereabouts: Whereabouts
    /// The driver's car. It is nil while the driver has no fix or the camera has no position.
    package internal(set) var car: PlacedCar?
    /// On a circuit, the time since the driver passed the rider's current position. It is negative if the driver is
    /// behind the rider.
    package var gap: TimeSpan?
    /// The radius around the car's centre within which the real car lies 19 times in 20, in metres. It is nil if `car`
    /// is.
    package var error: Double?
    /// The number of the detected object that is the driver's real car. It is nil unless that car is seen.
    package var object: Int?

    package var name: String { settings.name }
    package var label: String { settings.label ?? settings.name }
}

package struct PlacedCar: Equatable, Sendable {
    package enum Visibility: String, Sendable { case visible, offscreen, behind }

    package let pose: VehicleState
    package let shape: CarShape
    /// The point on the ground under the car's centre, in world coordinates.
    package let ground: Vector3
    /// The car's heading, and its pitch and roll on the road.
    package let attitude: Attitude
    package let scale: Double
    /// The transform from the model's body axes (forward, right, down) to world coordinates.
    package internal(set) var worldFromModel: Transform
    /// The pixel at which `ground` appears, or nil if that point is behind the camera.
    package internal(set) var pixel: Vector2?
    package internal(set) var visibility: Visibility
    /// An opacity factor that falls from 1 to 0 as the camera enters the car. It excludes the driver's own opacity.
    package let fade: Double

    /// The horizontal distance from the camera, in metres.
    package var distance: Double { ground.xy.length }
    package var bearing: Angle { .bearing(of: ground.xy) }
}
