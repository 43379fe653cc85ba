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
/// The move is estimated at knots that are evenly spaced in time. It is the sum of a directly known part and the
/// receiver's wander, which is a Gauss-Markov process. One measurement therefore also moves the car at earlier and
/// later times, with an effect that fades over about a minute.
package struct DriverEstimate {
    package enum Measurement {
        /// A directly known part of the move at one knot, and the angle to add to the heading there.
        case known(knot: Int, move: Vector2, turn: Angle = .zero)
        /// The dot product of `factors` and the move at `time` should equal `target`, with a standard deviation of 1.
        case linear(time: Instant, factors: Vector2, target: Double)
    }

    /// Seconds between knots, unless the video is so long that there would be more than `mostKnots`.
    private static let shortestStep = 0.25
    private static let mostKnots = 40_000.0
    /// The estimate is iterated, because marks and a curved rider's line depend nonlinearly on the move.
    private static let iterations = 4
    /// The standard deviation, in metres along each axis, by which two phones disagree.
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

    /// `frame` must have its origin near the camera. The evidence is applied in order, so each item sees the known
    /// moves that earlier items added.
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

    /// The whole move at a time, in metres.
    func move(at time: Instant) -> Vector2 {
        let (knot, share) = place(of: time)
        return (knownMoves[knot] + wanders[knot]).mixed(with: knownMoves[knot + 1] + wanders[knot + 1], share)
    }

    /// The knot before a time, and the fraction of the interval to the next knot that has passed.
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
                // A replayed lap jumps back to the start of its log, so its error is independent of the error before.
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
