import CSolver
import Foundation
import Geometry
import Support
import Tracks

/// The cumulative rotation of a camera or a vehicle about its own axes (roll, pitch, yaw), as a function of time.
struct TurnCurve: Sendable {
    /// The times of the samples, in seconds and in increasing order.
    private var times: [Double] = []
    /// The total rotation up to each time, in radians.
    private var sums: [Vector3] = []
    /// For each sample, how many of the steps up to it have an unknown rotation. The rotation between two samples is
    /// known only if this number is the same for both.
    private var breaks: [Int] = []

    private mutating func append(_ time: Double, turn: Vector3?) {
        times.append(time)
        sums.append((sums.last ?? .zero) + (turn ?? .zero))
        breaks.append((breaks.last ?? 0) + (turn == nil ? 1 : 0))
    }

    /// Builds the curve of the camera's rotation as measured in the picture, in the rider's axes. `seconds` lists each
    /// frame's time.
    init(_ motion: CameraMotion, mounting: Attitude, seconds: [Double]) {
        let riderFromCamera = mounting.parentFromBody * Attitude.bodyFromCamera
        for (time, step) in zip(seconds, motion.steps) {
            append(time, turn: step.isSolved ? riderFromCamera * Vector3(step.turn) : nil)
        }
    }

    /// Builds the curve of the direction of travel, as measured in the picture. In a bend, or with a hand-held camera,
    /// the direction of travel does not turn in the same way as the camera.
    init(_ travel: PictureTravel) {
        var previous: Angle?
        for time in travel.times {
            let course = travel.course(at: time)
            append(
                time, turn: previous.flatMap { before in course.map { Vector3(0, 0, ($0 - before).signed.radians) } })
            previous = course
        }
    }

    /// The rider's rotation according to the logs. Times are in seconds since `origin`.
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

    /// Whether the rotation is known for any part of a span of time.
    func overlaps(_ span: ClosedRange<Double>) -> Bool {
        let first = max(times.partitionPoint { $0 >= span.lowerBound } - 1, 0)
        let last = min(times.partitionPoint { $0 > span.upperBound }, times.count - 1)
        return first < last && breaks[last] - breaks[first] < last - first
    }

    /// The rotation between two times, in radians. Nil if any part of it is unknown.
    func turn(from start: Double, to end: Double) -> Vector3? {
        guard let first = place(of: start), let last = place(of: end), breaks[first.next - 1] == breaks[last.next]
        else {
            return nil
        }
        return last.sum - first.sum
    }

    /// The mean rate of turn over `window` seconds centred on a time, in radians a second.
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
