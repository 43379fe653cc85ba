import CSolver
import Foundation
import Geometry
import Support
import Tracks
import World

/// Something that tells where a driver really was. A new kind of measurement is a new type that conforms to this.
package protocol DriverEvidence {
    /// What it says, linearised about the estimate so far. It is asked once in each iteration.
    func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement]
}

/// The one estimator of a driver's error: the move, east and north, that takes its logged place to its true one.
///
/// The move is estimated at knots that are evenly spaced in time. It is a part that is known outright, plus the receiver's
/// wander, which is a Gauss-Markov process. So one measurement also moves the car before and after it, and its effect
/// fades over about a minute.
package struct DriverEstimate {
    package enum Measurement {
        /// A part of the move at one knot that is known outright, and what to add to the heading there.
        case known(knot: Int, move: Vector2, turn: Angle = .zero)
        /// The move at `time`, dotted with `factors`, should come to `target`, with a standard deviation of 1.
        case linear(time: Instant, factors: Vector2, target: Double)
    }

    /// Seconds between knots, unless the video is so long that there would be more than `mostKnots`.
    private static let shortestStep = 0.25
    private static let mostKnots = 40_000.0
    /// Marks are not linear in the move, and neither is a winding line.
    private static let iterations = 4
    /// The standard deviation, in metres along each axis, by which two phones disagree.
    private static let disagreement = 2.0.squareRoot() * PhoneWander

    private let start: Instant
    private let step: TimeSpan
    /// The driver as logged, with its shift.
    let logged: (Instant) -> VehicleState?
    /// The logged state at each knot, with its place in metres. Nil where there is no fix.
    let states: [(pose: VehicleState, place: Vector2)?]
    /// At each knot: the part of the move that is known outright, in metres, and the rest.
    private(set) var knownMoves: [Vector2]
    private(set) var wanders: [Vector2]
    /// Whether any linear measurement has been used yet.
    private(set) var isMeasured = false
    private var turns: [Angle]
    private var covariances: [Matrix2]

    /// `frame` lies near the camera. Each piece of evidence sees the known parts that those before it gave.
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

    /// The knot before a time, and the share of the way to the next.
    private func place(of time: Instant) -> (knot: Int, share: Double) {
        let place = ((time - start).seconds / step.seconds).clamped(to: 0...Double(states.count - 1))
        let knot = min(Int(place), states.count - 2)
        return (knot, place - Double(knot))
    }

    /// Finds the likeliest wander. Each equation ties at most two neighbouring knots, so the system is block tridiagonal.
    private mutating func solve(_ linear: [(time: Instant, factors: Vector2, target: Double)]) {
        var system = TridiagonalSystem(count: states.count)
        let kept = exp(-step.seconds / WanderTime)
        let renewal = Self.disagreement * (1 - kept.squared).squareRoot()
        for axis in [Vector2(1, 0), Vector2(0, 1)] {
            system.add(at: 0, this: axis / Self.disagreement, next: .zero, target: 0)
            for knot in 0..<states.count - 1 {
                // A lap that is played again jumps back along its log, and its error starts afresh.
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
