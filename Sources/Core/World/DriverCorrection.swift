import Geometry
import Support
import Tracks

/// What is added to a driver's logged motion, to take out its receiver's error. It is known at even steps of time.
package struct DriverCorrection: Sendable {
    package struct Knot: Sendable {
        /// Metres east and north.
        let move: Vector2
        /// What is added to the heading and the course.
        let turn: Angle
        /// The log's own odometer, which tells on which side of a lap's restart an instant lies.
        let odometer: Double

        package init(move: Vector2, turn: Angle, odometer: Double) {
            (self.move, self.turn, self.odometer) = (move, turn, odometer)
        }
    }

    private let start: Instant
    private let step: TimeSpan
    private let knots: [Knot?]

    /// There are two knots or more, and each is nil where the driver has no fix.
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
