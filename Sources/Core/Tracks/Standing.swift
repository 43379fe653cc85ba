import Geometry
import Support

/// Something that stays in one place throughout.
package struct Standing: Trajectory {
    package let pose: Pose

    package init(_ pose: Pose) { self.pose = pose }

    package func whereabouts(at time: Instant) -> Whereabouts { .at(pose) }
    package var outline: [[Coordinate]] { [[pose.coordinate]] }
}

/// A camera that never turns.
extension Attitude: AttitudeSource {
    package func attitude(at time: Instant) -> Attitude { self }
}
