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
package struct DriverEstimate {
    package enum Measurement {
        /// A correction that is known exactly at one knot. `move` is added to the position, and `turn` is added to the
        /// heading.
        case known(knot: Int, move: Vector2, turn: Angle = .zero)
        /// The dot product of `factors` and the move at `time` should equal `target`, with a standard deviation of 1.
        case linear(time: Instant, factors: Vector2, target: Double)
    }

    /// `shortestStep` is the usual time between knots, in seconds. A very long video gets a longer step, so that it has
    /// at most `mostKnots` knots.
    private static let shortestStep = 0.25
    private static let mostKnots = 40_000.0
    /// The number of iterations of the estimate. It must be iterated because the measurements from marks, and from the
    /// rider's line in a bend, depend nonlinearly on the move.
    private static let iterations = 4
    /// The standard deviation of the difference between two phones' GPS errors, in metres along each axis.
    private static let disagreement = 2.0.squareRoot() * PhoneWander

    private let start: Instant
    private let step: TimeSpan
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
    private var covariances: [Matrix2]

    /// `frame` must have its origin near the camera. The items of `evidence` are applied in order, so each item can use
    /// the known moves that earlier items added.
    package init(
        during range: ClosedRange<Instant>, in frame: LocalFrame, evidence: [any DriverEvidence],
        logged: @escaping (Instant) -> VehicleState?
    ) {
        let seconds = (range.upperBound - range.lowerBound).seconds
        let (start, step) = (range.lowerBound, TimeSpan.seconds(max(Self.shortestStep, seconds / Self.mostKnots)))
        (self.start, self.step, self.logged) = (start, step, logged)
        states = (0...Int(seconds / step.seconds) + 1).map { index in
            logged(start + step * Double(index)).map { ($0, frame.offset(to: $0.coordinate)) }
        }
        (knownMoves, wanders, turns) = (states.map { _ in .zero }, states.map { _ in .zero }, states.map { _ in .zero })
        covariances = states.map { _ in Matrix2.identity * Self.disagreement.squared }

        for _ in 0..<Self.iterations {
            (knownMoves, turns) = (states.map { _ in .zero }, states.map { _ in .zero })
            var linear: [(time: Instant, factors: Vector2, target: Double)] = []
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
                    move: knownMoves[index] + wanders[index], turn: turns[index], odometer: $0.pose.odometer)
            }
        }
        return DriverCorrection(start: start, step: step, knots: knots)
    }

    /// The covariance of the move at a time, east and north, in square metres.
    package func covariance(at time: Instant) -> Matrix2 {
        let (knot, share) = place(of: time)
        return covariances[knot] * (1 - share) + covariances[knot + 1] * share
    }

    func time(ofKnot index: Int) -> Instant { start + step * Double(index) }

    /// Seconds between knots.
    var knotInterval: Double { step.seconds }

    /// Returns the total position correction at a time, in metres: the known part plus the estimated wander.
    func move(at time: Instant) -> Vector2 {
        let (knot, share) = place(of: time)
        return (knownMoves[knot] + wanders[knot]).mixed(with: knownMoves[knot + 1] + wanders[knot + 1], share)
    }

    /// Returns the last knot at or before `time`, and how far `time` is towards the next knot, from 0 to 1.
    private func place(of time: Instant) -> (knot: Int, share: Double) {
        let place = ((time - start).seconds / step.seconds).clamped(to: 0...Double(states.count - 1))
        let knot = min(Int(place), states.count - 2)
        return (knot, place - Double(knot))
    }

    /// Finds the most likely wander. Each equation involves at most two neighbouring knots, so the system is block
    /// tridiagonal.
    private mutating func solve(_ linear: [(time: Instant, factors: Vector2, target: Double)]) {
        var system = TridiagonalSystem(count: states.count)
        let kept = exp(-step.seconds / WanderTime)
        let renewal = Self.disagreement * (1 - kept.squared).squareRoot()
        for axis in [Vector2(1, 0), Vector2(0, 1)] {
            system.add(at: 0, this: axis / Self.disagreement, next: .zero, target: 0)
            for knot in 0..<states.count - 1 {
                // When a replayed lap restarts, the driver jumps back in its log. The GPS errors on the two sides of
                // the jump are independent.
                let restarts = states[knot + 1]?.pose.odometer ?? .infinity < states[knot]?.pose.odometer ?? -.infinity
                let (memory, deviation) = restarts ? (0, Self.disagreement) : (kept, renewal)
                system.add(at: knot, this: axis * (-memory / deviation), next: axis / deviation, target: 0)
            }
        }
        for (time, factors, target) in linear where (factors.length + target).isFinite {
            let (knot, share) = place(of: time)
            let known = knownMoves[knot].mixed(with: knownMoves[knot + 1], share)
            system.add(
                at: knot, this: factors * (1 - share), next: factors * share, target: target - factors.dot(known))
        }
        let solution = system.solution
        guard solution.values.allSatisfy({ $0.length.isFinite }) else { return }
        (wanders, covariances, isMeasured) = (solution.values, solution.covariances, true)
    }
}
