import Geometry
import Support
import Tracks

/// A correction that is added to a driver's logged motion to cancel its receiver's error. It is sampled at even
/// intervals of time.
package struct DriverCorrection: Sendable {
    package struct Knot: Sendable {
        /// The correction to the position, in metres east and north.
        let move: Vector2
        /// The angle that is added to the heading and the course.
        let turn: Angle
        /// The log's odometer reading, in metres. The reading drops when a repeating lap restarts, so it is used to
        /// tell which side of a restart an instant is on.
        let odometer: Double

        package init(move: Vector2, turn: Angle, odometer: Double) {
            (self.move, self.turn, self.odometer) = (move, turn, odometer)
        }
    }

    private let start: Instant
    private let step: TimeSpan
    private let knots: [Knot?]

    /// There must be at least two knots. A knot is nil where the driver has no fix.
    package init(start: Instant, step: TimeSpan, knots: [Knot?]) {
        (self.start, self.step, self.knots) = (start, step, knots)
    }

    package func applied(to logged: VehicleState, at time: Instant) -> VehicleState {
        let place = ((time - start).seconds / step.seconds).clamped(to: 0...Double(knots.count - 1))
        let index = min(Int(place), knots.count - 2)
        guard let from = knots[index] ?? knots[index + 1], let to = knots[index + 1] ?? knots[index] else {
            return logged
        }
        var share = place - Double(index)
        if to.odometer < from.odometer { share = logged.odometer > (from.odometer + to.odometer) / 2 ? 0 : 1 }
        let turn = from.turn.mixed(with: to.turn, share)
        var pose = logged
        pose.coordinate = logged.coordinate.moved(by: from.move.mixed(with: to.move, share))
        (pose.heading, pose.course) = (
            logged.heading.map { ($0 + turn).positive }, logged.course.map { ($0 + turn).positive }
        )
        return pose
    }
}
