import Geometry
import Support

/// Something that stays in one place throughout. With no pose, it is never anywhere.
package struct Standing: Trajectory {
    package let pose: VehicleState?

    package init(_ pose: VehicleState?) { self.pose = pose }

    package func whereabouts(at time: Instant) -> Whereabouts { pose.map(Whereabouts.at) ?? .waiting }
    package var outline: [[Coordinate]] { pose.map { [[$0.coordinate]] } ?? [] }
}

/// A camera that never turns.
extension Attitude: AttitudeSource {
    package func attitude(at time: Instant) -> Attitude { self }
}
