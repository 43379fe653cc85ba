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

    /// The picture's, in the rider's axes and in seconds of log time since the first frame.
    ///
    /// A course follows the direction of travel, which in a bend or in the hand is not the way that the camera faces.
    /// So with `followsTravel`, the yaw is that of the travel, where the picture shows it.
    init(_ motion: CameraMotion, mounting: Attitude, rate: Double, followsTravel: Bool) {
        let riderFromCamera = mounting.parentFromBody
        for (time, step) in zip(motion.times, motion.steps) {
            append(time.seconds * rate, turn: step.map { riderFromCamera * $0.vector })
        }
        guard followsTravel else { return }

        var bearings: [(time: Double, value: Double, slip: Double)] = []
        let facing = self
        for leg in motion.legs where leg.deviation < .degrees(3) {
            let (first, last) = (leg.frames.lowerBound, leg.frames.upperBound)
            let direction = riderFromCamera * leg.direction
            let before = bearings.last?.slip ?? 0
            var bearing = sums[last].z + atan2(direction.y, direction.x)
            let middle = (sums[first].z + sums[last].z) / 2
            bearing -= 2 * .pi * ((bearing - middle - before) / (2 * .pi)).rounded()
            bearings.append(((times[first] + times[last]) / 2, bearing, bearing - middle))
        }
        guard !bearings.isEmpty else { return }
        for (index, time) in times.enumerated() {
            let next = bearings.partitionPoint { $0.time > time }
            let (before, after) = (bearings[max(next - 1, 0)], bearings[min(next, bearings.count - 1)])
            let span = after.time - before.time
            let share = span > 0 ? (time - before.time) / span : 0
            let isBridged = span > 0 && span < 1 && facing.turn(from: before.time, to: after.time) != nil
            sums[index].z =
                isBridged
                ? before.value.mixed(with: after.value, share)
                : sums[index].z + before.slip.mixed(with: after.slip, share)
        }
    }

    /// The logs', in seconds since `origin`.
    init(_ anchor: AttitudeGuide, rider: any Trajectory, origin: Instant, over range: ClosedRange<Double>, step: Double)
    {
        var previous: Rotation?
        for time in stride(from: range.lowerBound, through: range.upperBound + step, by: step) {
            let instant = origin + .seconds(time)
            let pose = rider.whereabouts(at: instant).pose
            let isKnown = pose.map { anchor.heading != .course || $0.speed >= Fusion.leastSpeed } ?? false
            let current = isKnown ? anchor.source.attitude(at: instant).worldFromBody : nil
            append(time, turn: previous.flatMap { before in current.map { (before.inverse * $0).vector } })
            previous = current
        }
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
