import CSolver
import Foundation
import Geometry
import Support
import World

/// A Kalman filter that follows one car through its boxes, and gives their likelihood. The car's position is relative
/// to a driver's log, whether the car is assumed to be that driver's or a stranger's.
struct CarFilter {
    /// What the car is assumed to do.
    enum Motion: CaseIterable {
        /// It stands still.
        case parked
        /// It moves independently of the driver, at a similar speed.
        case moving
        /// It moves as the driver's log does. It is the driver's own car, or a stranger in convoy with it.
        case logged
    }

    /// The state has eight numbers: the move east and north, its velocity east and north, the tilt, and the car's
    /// length, width and height. These are the index of each group's first number.
    private static let (velocity, tilt, size, count) = (2, 4, 5, 8)

    private var mean: [Double]
    /// The covariance, row by row.
    private var covariance = [Double](repeating: 0, count: count * count)
    /// The box that was used last.
    private var last: Segment.Reading

    /// The time of the box that was used last.
    var time: Instant { last.fit.time }
    var move: Vector2 { Vector2(mean[0], mean[1]) }
    var size: Vector3 { Vector3(mean[Self.size], mean[Self.size + 1], mean[Self.size + 2]) }

    /// Starts a filter at the time of a box, without using that box. `spread` is the standard deviation of `move`.
    init(at reading: Segment.Reading, move: Vector2, spread: Double, motion: Motion, size: SoughtCar.Size) {
        last = reading
        mean = [move.x, move.y, 0, 0, 0, size.mean.x, size.mean.y, size.mean.z]
        let speed = motion == .moving ? MatchOptions.strangerVelocity.deviation : MatchOptions.driverVelocity.deviation
        let deviations = [
            spread, spread, speed, speed, reading.frame.camera.method.tiltError.deviation.radians, size.spread.x,
            size.spread.y, size.spread.z,
        ]
        for (index, deviation) in deviations.enumerated() { self[index, index] = deviation.squared }
    }

    private subscript(row: Int, column: Int) -> Double {
        get { covariance[row * Self.count + column] }
        set { covariance[row * Self.count + column] = newValue }
    }

    /// Follows the car through some boxes, and returns the logarithm of their likelihood.
    mutating func follow(_ readings: [Segment.Reading], as motion: Motion) -> Double {
        var total = 0.0
        for reading in readings {
            if reading.fit.time > last.fit.time { predict(for: reading, as: motion) }
            for side in reading.fit.sides { total += update(with: side) }
            last = reading
        }
        return total
    }

    private mutating func predict(for reading: Segment.Reading, as motion: Motion) {
        let seconds = (reading.fit.time - last.fit.time).seconds
        let (driven, filmed) = (reading.place - last.place, reading.frame.eye - last.frame.eye)
        let method = reading.frame.camera.method
        let drift = method == .picture ? MatchOptions.cameraDrift.solved : MatchOptions.cameraDrift.unsolved
        var noise = drift * min((driven - filmed).length, 100) + MatchOptions.cameraDrift.perSecond * min(seconds, 100)
        if method != .picture, filmed != .zero {
            // Without a solve, a moving camera's heading wavers.
            noise += (method.headingError.radians * reading.fit.offset.length / 2).squared * min(seconds, 2)
        }
        switch motion {
        case .parked: (mean[0], mean[1]) = (mean[0] - driven.x, mean[1] - driven.y)
        case .moving: wander(for: seconds, velocity: MatchOptions.strangerVelocity, kept: 1)
        case .logged:
            let speeds = MatchOptions.movingSpeeds
            let moving = (driven.length / seconds).smoothStep(from: speeds.least, to: speeds.full)
            let elapsed = seconds * moving
            if elapsed > 0 {
                wander(for: elapsed, velocity: MatchOptions.driverVelocity, kept: exp(-elapsed / WanderTime))
            }
            // A log that creeps may be the drift of a standing receiver.
            noise += ((1 - moving) * driven.length).squared
        }
        self[0, 0] += noise
        self[1, 1] += noise
        let tilt = method.tiltError
        let kept = exp(-seconds / tilt.seconds)
        replace(Self.tilt, keeping: kept)
        self[Self.tilt, Self.tilt] += tilt.deviation.radians.squared * (1 - kept.squared)
    }

    /// Advances the move by a velocity that is a Gauss-Markov process. The move itself decays to the share `kept`.
    private mutating func wander(for seconds: Double, velocity: (deviation: Double, seconds: Double), kept: Double) {
        let (variance, time, left) = (velocity.deviation.squared, velocity.seconds, exp(-seconds / velocity.seconds))
        let saturation = kept < 1 ? (1 - kept.squared) / (-2 * log(max(kept, .leastNormalMagnitude))) : 1
        for axis in 0..<2 {
            let speed = Self.velocity + axis
            replace(axis, keeping: kept, adding: time * (1 - left), of: speed)
            replace(speed, keeping: left)
            // These are the terms of an integrated Ornstein-Uhlenbeck process.
            self[axis, axis] +=
                variance * time.squared * (2 * seconds / time - 3 + 4 * left - left.squared) * saturation
            self[axis, speed] += variance * time * (1 - left).squared
            self[speed, axis] = self[axis, speed]
            self[speed, speed] += variance * (1 - left.squared)
        }
    }

    /// Replaces one number of the state by a multiple of itself plus a multiple of another.
    private mutating func replace(_ index: Int, keeping own: Double, adding factor: Double = 0, of other: Int = 0) {
        mean[index] = own * mean[index] + factor * mean[other]
        for each in 0..<Self.count { self[index, each] = own * self[index, each] + factor * self[other, each] }
        for each in 0..<Self.count { self[each, index] = own * self[each, index] + factor * self[each, other] }
    }

    /// Uses one side of a box, and returns the logarithm of its likelihood, less a constant.
    private mutating func update(with side: SideEquation) -> Double {
        let (move, size) = (side.byMove, side.bySize)
        func predicted(by values: [Double], from start: Int) -> Double {
            move.dot(Vector3(values[start], values[start + 1], values[start + Self.tilt]))
                + size.dot(
                    Vector3(values[start + Self.size], values[start + Self.size + 1], values[start + Self.size + 2]))
        }
        let shared = (0..<Self.count).map { predicted(by: covariance, from: $0 * Self.count) }
        let (innovation, spread) = (side.target - predicted(by: mean, from: 0), predicted(by: shared, from: 0))
        func likelihood(_ variance: Double, share: Double) -> Double {
            log(share) - (innovation.squared / (spread + variance) + log(spread + variance)) / 2
        }
        let usual = likelihood(side.variance, share: 1 - MatchOptions.outlierShare)
        let misjudged = likelihood(side.outlierVariance, share: MatchOptions.outlierShare)
        let weight = 1 / (spread + (usual > misjudged ? side.variance : side.outlierVariance))
        for row in 0..<Self.count {
            mean[row] += shared[row] * weight * innovation
            for column in 0..<Self.count { self[row, column] -= shared[row] * weight * shared[column] }
        }
        return max(usual, misjudged) + log1p(exp(-abs(usual - misjudged)))
    }
}
