import Geometry
import Support

/// Where something is at one instant.
package struct VehicleState: Equatable, Sendable {
    package var coordinate: Coordinate
    package var altitude: Double?
    /// Where its nose points: as logged, else along its travel, held while it stands. Nil when nothing tells.
    package var heading: Angle?
    /// Where it moves, held while it stands. Nil when it never moves.
    package var course: Angle?
    /// Metres a second.
    package var speed = 0.0
    /// Positive uphill.
    package var slope = Angle.zero
    /// Metres driven since the track began.
    package var odometer = 0.0
    /// Metres, as the receiver reports it.
    package var accuracy: Double?

    package init(coordinate: Coordinate) { self.coordinate = coordinate }
}

/// What a trajectory knows of an instant.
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

/// A position as a pure function of time: from a log in a replay, or from the fixes so far when live.
package protocol Trajectory: Sendable {
    func whereabouts(at time: Instant) -> Whereabouts
    /// The way taken, thinned to a few thousand points for a map, as one line for each stretch between gaps.
    var outline: [[Coordinate]] { get }
    /// The motion that is in force at an instant, carried on through any restart before or after it.
    func unbroken(at time: Instant) -> any Trajectory
}

/// Which way the rider faces, as a pure function of time. The camera's mounting is applied after it.
package protocol AttitudeSource: Sendable {
    func attitude(at time: Instant) -> Attitude
}
