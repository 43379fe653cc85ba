import Geometry
import Support

/// A trajectory that stays in one place. If `pose` is nil, it never has a position.
package struct Standing: Trajectory {
    package let pose: VehicleState?

    package init(_ pose: VehicleState?) { self.pose = pose }

    package func whereabouts(at time: Instant) -> Whereabouts { pose.map(Whereabouts.at) ?? .waiting }
    package var outline: [[Coordinate]] { pose.map { [[$0.coordinate]] } ?? [] }
}

/// A constant attitude can serve as the attitude source of a camera that never turns.
extension Attitude: AttitudeSource {
    package func attitude(at time: Instant) -> Attitude { self }
}
