import Geometry
import Support

/// A vehicle's position and motion at one instant.
package struct VehicleState: Equatable, Sendable {
    package var coordinate: Coordinate
    package var altitude: Double?
    /// The direction in which the vehicle points: the logged heading if there is one, and otherwise `course`. Nil if
    /// neither is known.
    package var heading: Angle?
    /// The direction of travel. It keeps its last value while the vehicle is stationary. Nil if the vehicle never
    /// moves.
    package var course: Angle?
    /// The speed, in metres a second.
    package var speed = 0.0
    /// The road's slope in the direction of travel. Positive is uphill.
    package var slope = Angle.zero
    /// Metres driven since the track began.
    package var odometer = 0.0
    /// The position's accuracy in metres, as the receiver reports it.
    package var accuracy: Double?
    /// How far above the estimated road the footage shows the vehicle, in metres. It corrects errors in the road's
    /// height and in the camera's pitch, and is zero unless the real car has been found.
    package var lift = 0.0

    package init(coordinate: Coordinate) { self.coordinate = coordinate }
}

/// A trajectory's state at an instant, or the reason why it has none.
package enum Whereabouts: Equatable, Sendable {
    case at(VehicleState)
    /// The instant is before the first fix.
    case waiting
    /// The instant is in a gap, or after the last fix.
    case lost

    package var pose: VehicleState? {
        if case .at(let pose) = self { pose } else { nil }
    }
}

/// A vehicle's position as a pure function of time. In a replay it comes from a log. In a live session it comes from
/// the fixes received so far.
package protocol Trajectory: Sendable {
    func whereabouts(at time: Instant) -> Whereabouts
    /// The path, thinned to a few thousand points for a map. There is one line for each stretch between gaps.
    var outline: [[Coordinate]] { get }
    /// This trajectory without the jumps that occur when a repeating lap restarts. The repetition in progress at `time`
    /// is extended into the past and the future. A trajectory that does not repeat is unchanged.
    func unbroken(at time: Instant) -> any Trajectory
    /// This trajectory as it was known at `time`, before any later fix had arrived. A trajectory that is computed from
    /// a whole log is unchanged.
    func known(at time: Instant) -> any Trajectory
}

extension Trajectory {
    package func known(at time: Instant) -> any Trajectory { self }
}

/// Which way the rider faces, as a pure function of time. The camera's mounting is applied after it.
package protocol AttitudeSource: Sendable {
    func attitude(at time: Instant) -> Attitude
}
