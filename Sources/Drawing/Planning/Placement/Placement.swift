import Geometry
import Settings
import Support
import Tracks
import World

/// Where the camera and every car are at one time: the numbers that `trace` prints and a `FramePlan` is drawn from.
package struct Placement: Equatable, Sendable {
    package let videoTime: TimeSpan
    package let instant: Instant
    package let camera: Camera
    package let rider: Whereabouts
    /// One for each of the scene's drivers, in its order, shown or not.
    package let drivers: [PlacedDriver]

    /// The overall status, which is tracking if any shown driver is being tracked.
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
    /// Nil while the driver has no fix, or the camera no position.
    package internal(set) var car: PlacedCar?
    /// On a circuit, the time since the driver passed the rider's spot; negative when it is behind.
    package var gap: TimeSpan?

    package var name: String { settings.name }
    package var label: String { settings.label ?? settings.name }
}

package struct PlacedCar: Equatable, Sendable {
    package enum Visibility: String, Sendable { case visible, offscreen, behind }

    package let pose: VehicleState
    package let shape: CarShape
    /// The point on the ground under the pivot, in the world.
    package let ground: Vector3
    /// The way that the nose points, and its pitch and lean on the road.
    package let attitude: Attitude
    package let scale: Double
    /// From the model's body axes (forward, right, down).
    package internal(set) var worldFromModel: Transform
    /// Where `ground` lands in the picture. Nil when it is behind the camera.
    package internal(set) var pixel: Vector2?
    package internal(set) var visibility: Visibility
    /// An opacity factor that falls from 1 to 0 as the camera enters the car. It excludes the driver's own opacity.
    package let fade: Double

    /// The horizontal distance from the camera, in metres.
    package var distance: Double { ground.xy.length }
    package var bearing: Angle { .bearing(of: ground.xy) }
}
