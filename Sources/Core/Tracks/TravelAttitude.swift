import Geometry
import Support

/// Level, and facing the way that a log moves or points. Where the log knows nothing, its nearest fix is held.
package struct TravelAttitude: AttitudeSource {
    package enum Direction: Sendable {
        case course
        /// The compass, smoothed as the trajectory is, and the course where there is none.
        case heading
    }

    private let trajectory: LoggedTrajectory
    private let direction: Direction

    package init(_ trajectory: LoggedTrajectory, along direction: Direction) {
        (self.trajectory, self.direction) = (trajectory, direction)
    }

    package func attitude(at time: Instant) -> Attitude {
        let pose = trajectory.whereabouts(at: time).pose ?? trajectory.lastKnownPose(at: time)
        return Attitude(heading: (direction == .course ? pose?.course : pose?.heading) ?? .zero)
    }
}
