import Geometry
import Support
import Tracks

/// A correction that is added to a driver's logged motion to cancel its receiver's error. It is sampled at even
/// intervals of time.
package struct DriverCorrection: Sendable {
    package struct Knot: Sendable {
        /// The correction to the position, in metres east and north.
        let move: Vector2
        /// The covariance of `move`. Only its first two rows and columns are used.
        let covariance: Matrix3
        /// The value for `VehicleState.lift`, in metres.
        let lift: Double
        /// The angle that is added to the heading and the course.
        let turn: Angle
        /// The log's odometer reading, in metres. The reading drops when a repeating lap restarts, so it is used to
        /// tell which side of a restart an instant is on.
        let odometer: Double

        package init(move: Vector2, covariance: Matrix3, lift: Double, turn: Angle, odometer: Double) {
            (self.move, self.covariance, self.lift) = (move, covariance, lift)
            (self.turn, self.odometer) = (turn, odometer)
        }
    }

    private let start: Instant
    private let step: TimeSpan
    private let knots: [Knot?]

    /// There must be at least two knots. A knot is nil where the driver has no fix.
    package init(start: Instant, step: TimeSpan, knots: [Knot?]) {
        (self.start, self.step, self.knots) = (start, step, knots)
    }

    /// The covariance of the corrected position, east and north, in square metres. Nil where the driver has no fix.
    package func covariance(at time: Instant) -> Matrix3? {
        neighbours(of: time).map { from, to, share in from.covariance * (1 - share) + to.covariance * share }
    }

    package func applied(to logged: VehicleState, at time: Instant) -> VehicleState {
        guard let (from, to, between) = neighbours(of: time) else { return logged }
        var share = between
        if to.odometer < from.odometer { share = logged.odometer > (from.odometer + to.odometer) / 2 ? 0 : 1 }
        let turn = from.turn.mixed(with: to.turn, share)
        var pose = logged
        pose.coordinate = logged.coordinate.moved(by: from.move.mixed(with: to.move, share))
        (pose.heading, pose.course) = (
            logged.heading.map { ($0 + turn).positive }, logged.course.map { ($0 + turn).positive }
        )
        pose.lift = from.lift.mixed(with: to.lift, share)
        return pose
    }

    /// Returns the knots before and after `time`, and how far `time` is from the first to the second, from 0 to 1.
    private func neighbours(of time: Instant) -> (from: Knot, to: Knot, share: Double)? {
        let place = ((time - start).seconds / step.seconds).clamped(to: 0...Double(knots.count - 1))
        let index = min(Int(place), knots.count - 2)
        guard let from = knots[index] ?? knots[index + 1], let to = knots[index + 1] ?? knots[index] else { return nil }
        return (from, to, place - Double(index))
    }
}
