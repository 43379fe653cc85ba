import Geometry
import Support

/// An attitude that is level, and faces along a log's course or heading. Where the log has no position, the most recent
/// fix is used. For times before the log begins, the first fix is used.
package struct TravelAttitude: AttitudeSource {
    package enum Direction: Sendable {
        case course
        /// The smoothed compass heading, or the course where the log has no heading.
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
