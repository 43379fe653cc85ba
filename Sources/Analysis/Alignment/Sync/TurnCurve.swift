import CSolver
import Foundation
import Geometry
import Support
import Tracks

/// How far something has turned about its own axes (roll, pitch, yaw), summed over time.
struct TurnCurve: Sendable {
    /// Seconds, rising.
    private var times: [Double] = []
    /// Radians.
    private var sums: [Vector3] = []
    /// How many steps were unknown up to each time. Two times can be compared only when they agree on it.
    private var breaks: [Int] = []

    private mutating func append(_ time: Double, turn: Vector3?) {
        times.append(time)
        sums.append((sums.last ?? .zero) + (turn ?? .zero))
        breaks.append((breaks.last ?? 0) + (turn == nil ? 1 : 0))
    }

    /// How the camera turned by the picture, in the rider's axes. `seconds` holds each frame's time.
    init(_ motion: CameraMotion, mounting: Attitude, seconds: [Double]) {
        let riderFromCamera = mounting.parentFromBody * Attitude.bodyFromCamera
        for (time, step) in zip(seconds, motion.steps) {
            append(time, turn: step.isSolved ? riderFromCamera * Vector3(step.turn) : nil)
        }
    }

    /// How the direction of travel turned by the picture. In a bend or in the hand, that is not as the camera did.
    init(_ travel: PictureTravel) {
        var previous: Angle?
        for time in travel.times {
            let course = travel.course(at: time)
            append(
                time, turn: previous.flatMap { before in course.map { Vector3(0, 0, ($0 - before).signed.radians) } })
            previous = course
        }
    }

    /// How the rider turned by the logs, in seconds since `origin`.
    init(_ guide: AttitudeGuide, rider: any Trajectory, origin: Instant, over range: ClosedRange<Double>, step: Double)
    {
        var previous: Rotation?
        for time in stride(from: range.lowerBound, through: range.upperBound + step, by: step) {
            let instant = origin + .seconds(time)
            let pose = rider.whereabouts(at: instant).pose
            let isKnown = pose.map { guide.heading != .course || $0.speed >= SolverInputs.leastSpeed } ?? false
            let current = isKnown ? guide.source.attitude(at: instant).worldFromBody : nil
            append(time, turn: previous.flatMap { before in current.map { (before.inverse * $0).vector } })
            previous = current
        }
    }

    /// Whether anything is known within a span of time.
    func overlaps(_ span: ClosedRange<Double>) -> Bool {
        let first = max(times.partitionPoint { $0 >= span.lowerBound } - 1, 0)
        let last = min(times.partitionPoint { $0 > span.upperBound }, times.count - 1)
        return first < last && breaks[last] - breaks[first] < last - first
    }

    /// Nil where any of it is unknown.
    func turn(from start: Double, to end: Double) -> Vector3? {
        guard let first = place(of: start), let last = place(of: end), breaks[first.next - 1] == breaks[last.next]
        else {
            return nil
        }
        return last.sum - first.sum
    }

    /// The mean rate over `window` seconds about a time, in radians a second.
    func rate(at time: Double, window: Double) -> Vector3? {
        turn(from: time - window / 2, to: time + window / 2).map { $0 / window }
    }

    private func place(of time: Double) -> (next: Int, sum: Vector3)? {
        let next = times.partitionPoint { $0 > time }
        guard next > 0, next < times.count else { return nil }
        let share = (time - times[next - 1]) / (times[next] - times[next - 1])
        return (next, sums[next - 1].mixed(with: sums[next], share))
    }
}
