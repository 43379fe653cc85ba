import CSolver
import Foundation
import Geometry
import Support
import Tracks
import World

/// A source of measurements of a driver's true position. To add a kind of measurement, add a conforming type.
package protocol DriverEvidence {
    /// Returns the measurements, linearised about the current estimate. It is called once in each iteration.
    func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement]
}

/// Estimates a driver's position error as a "move": the offset, east and north, from the logged position to the true
/// one.
///
/// The move is estimated at evenly spaced times, called knots. The move is the sum of two parts: a correction that is
/// known directly, and the GPS receiver's slow drift, called wander. The wander is modelled as a Gauss-Markov process.
/// One measurement therefore also moves the car at earlier and later times, with an effect that fades over about a
/// minute.
///
/// A third unknown, the tilt, is the angle in radians by which the footage shows the car above the estimated road. It
/// comes from errors in the road's height and the camera's pitch, and only a detector's boxes measure it.
package struct DriverEstimate {
    package enum Measurement {
        /// A correction that is known exactly at one knot. `move` is added to the position, and `turn` is added to the
        /// heading.
        case known(knot: Int, move: Vector2, turn: Angle = .zero)
        /// The dot product of `factors` and the unknowns at `time` should equal `target`, with a standard deviation of
        /// 1. The unknowns are the move east, the move north and the tilt.
        case linear(time: Instant, factors: Vector3, target: Double)
    }

    /// `shortestStep` is the usual time between knots, in seconds. A very long video gets a longer step, so that it has
    /// at most `mostKnots` knots.
    private static let shortestStep = 0.25
    private static let mostKnots = 40_000.0
    /// The number of iterations of the estimate. It must be iterated because the measurements from marks, and from the
    /// rider's line in a bend, depend nonlinearly on the move, and because outliers among the boxes are given less
    /// weight each time.
    private static let iterations = 4

    /// The time that the estimate covers.
    let range: ClosedRange<Instant>
    private let step: TimeSpan
    private let track: any CameraTrack
    /// The driver's logged state at a time, with the driver's shift applied.
    let logged: (Instant) -> VehicleState?
    /// The logged state at each knot, with its position in metres. An element is nil where the log has no fix.
    let states: [(pose: VehicleState, place: Vector2)?]
    /// The two parts of the move at each knot, in metres: the directly known part, and the estimated wander.
    private(set) var knownMoves: [Vector2]
    private(set) var wanders: [Vector2]
    /// Whether any linear measurement has been used yet.
    private(set) var isMeasured = false
    private var turns: [Angle]
    private var tilts: [Double]
    private var covariances: [Matrix3]

    /// `frame` must have its origin near the camera. The items of `evidence` are applied in order, so each item can use
    /// the known moves that earlier items added.
    package init(
        during range: ClosedRange<Instant>, in frame: LocalFrame, seenBy track: any CameraTrack,
        evidence: [any DriverEvidence], logged: @escaping (Instant) -> VehicleState?
    ) {
        let seconds = (range.upperBound - range.lowerBound).seconds
        let (start, step) = (range.lowerBound, TimeSpan.seconds(max(Self.shortestStep, seconds / Self.mostKnots)))
        (self.range, self.step, self.track, self.logged) = (range, step, track, logged)
        states = (0...Int(seconds / step.seconds) + 1).map { index in
            logged(start + step * Double(index)).map { ($0, frame.offset(to: $0.coordinate)) }
        }
        (knownMoves, wanders, turns) = (states.map { _ in .zero }, states.map { _ in .zero }, states.map { _ in .zero })
        tilts = states.map { _ in 0 }
        covariances = states.map { _ in Matrix3(diagonal: Vector3(1, 1, 0) * PositionError.ofTwoPhones.squared) }

        for _ in 0..<Self.iterations {
            (knownMoves, turns) = (states.map { _ in .zero }, states.map { _ in .zero })
            var linear: [(time: Instant, factors: Vector3, target: Double)] = []
            for each in evidence {
                for measurement in each.measurements(about: self) {
                    switch measurement {
                    case .known(let knot, let move, let turn):
                        knownMoves[knot] += move
                        turns[knot] += turn
                    case .linear(let time, let factors, let target): linear.append((time, factors, target))
                    }
                }
            }
            guard !linear.isEmpty else { return }
            solve(linear)
        }
    }

    package var correction: DriverCorrection {
        let knots = states.indices.map { index in
            states[index].map {
                DriverCorrection.Knot(
                    move: knownMoves[index] + wanders[index], covariance: covariances[index],
                    lift: lift(of: $0.pose, at: time(ofKnot: index)), turn: turns[index], odometer: $0.pose.odometer)
            }
        }
        return DriverCorrection(start: start, step: step, knots: knots)
    }

    private var start: Instant { range.lowerBound }

    func time(ofKnot index: Int) -> Instant { start + step * Double(index) }

    /// Seconds between knots.
    var knotInterval: Double { step.seconds }

    /// Returns the total position correction at a time, in metres: the known part plus the estimated wander.
    func move(at time: Instant) -> Vector2 {
        let (knot, share) = place(of: time)
        return (knownMoves[knot] + wanders[knot]).mixed(with: knownMoves[knot + 1] + wanders[knot + 1], share)
    }

    /// Returns the corrected position at a time, in metres in the estimate's frame, or nil if the log has no fix there.
    func position(at time: Instant) -> Vector2? {
        let (knot, share) = place(of: time)
        guard let from = states[knot] ?? states[knot + 1], let to = states[knot + 1] ?? states[knot] else { return nil }
        return from.place.mixed(with: to.place, share) + move(at: time)
    }

    func tilt(at time: Instant) -> Double {
        let (knot, share) = place(of: time)
        return tilts[knot].mixed(with: tilts[knot + 1], share)
    }

    /// Converts the tilt at a time to a height in metres, at the distance of the corrected car. `pose` is as logged.
    func lift(of pose: VehicleState, at time: Instant) -> Double {
        let tilt = tilt(at: time)
        guard tilt != 0, let camera = track.camera(at: time).position else { return 0 }
        return tilt * (camera.coordinate.offset(to: pose.coordinate) + move(at: time)).length
    }

    /// Returns the last knot at or before `time`, and how far `time` is towards the next knot, from 0 to 1.
    private func place(of time: Instant) -> (knot: Int, share: Double) {
        let place = ((time - start).seconds / step.seconds).clamped(to: 0...Double(states.count - 1))
        let knot = min(Int(place), states.count - 2)
        return (knot, place - Double(knot))
    }

    /// Finds the most likely wander and tilt. Each equation involves at most two neighbouring knots, so the system is
    /// block tridiagonal.
    private mutating func solve(_ linear: [(time: Instant, factors: Vector3, target: Double)]) {
        var system = TridiagonalSystem(count: states.count)
        let tilt = track.camera(at: start).method.tiltError
        let processes = [
            (Vector3.unitX, PositionError.ofTwoPhones, WanderTime), (.unitY, PositionError.ofTwoPhones, WanderTime),
            (.unitZ, tilt.deviation.radians, tilt.seconds),
        ]
        for (axis, spread, correlationTime) in processes {
            let kept = exp(-step.seconds / correlationTime)
            let renewal = spread * (1 - kept.squared).squareRoot()
            system.add(at: 0, this: axis / spread, next: .zero, target: 0)
            for knot in 0..<states.count - 1 {
                // When a replayed lap restarts, the driver jumps back in its log. The GPS errors on the two sides of
                // the jump are independent.
                let restarts = states[knot + 1]?.pose.odometer ?? .infinity < states[knot]?.pose.odometer ?? -.infinity
                let (memory, deviation) = restarts ? (0, spread) : (kept, renewal)
                system.add(at: knot, this: axis * (-memory / deviation), next: axis / deviation, target: 0)
            }
        }
        for (time, factors, target) in linear where (factors.length + target).isFinite {
            let (knot, share) = place(of: time)
            let known = knownMoves[knot].mixed(with: knownMoves[knot + 1], share)
            system.add(
                at: knot, this: factors * (1 - share), next: factors * share, target: target - factors.xy.dot(known))
        }
        guard let solution = system.solution, solution.values.allSatisfy(\.isFinite) else { return }
        (wanders, tilts) = (solution.values.map(\.xy), solution.values.map(\.z))
        (covariances, isMeasured) = (solution.covariances, true)
    }
}
