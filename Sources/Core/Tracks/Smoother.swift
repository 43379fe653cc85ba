import Foundation
import Geometry
import Support

/// Smooths a quantity whose acceleration drifts at random. It runs a forward Kalman filter and then a backward
/// (Rauch-Tung-Striebel) pass, so the result has no lag. All axes share one covariance, so the result does not depend
/// on which orthonormal axes are used.
struct Smoother {
    struct Reading {
        /// The time of the reading, in seconds.
        var time: Double
        var value: Vector3
        /// This reading's noise as a multiple of the usual noise. If it is infinite, the value is ignored.
        var spread = 1.0
        var rate: Vector3?
        /// Whether the object is known to be at rest, exactly at `value`.
        var isPinned = false
    }

    /// The model's noise, as standard deviations. `value` is the error of a typical reading, and `rate` is the error of
    /// a measured rate. `jerk` is the change in acceleration over 1 s.
    struct Noise {
        var value: Double
        var rate: Double
        var jerk: Double
    }

    /// A matrix whose rows are the value, its rate and its acceleration.
    typealias State = Matrix3

    var readings: [Reading]
    /// The number of dimensions in which the values vary: 1 for an altitude, or 2 for a position on the ground.
    let dimensions: Double

    func smoothed(_ noise: Noise) -> [State] {
        var steps: [(state: State, covariance: Matrix3)] = []
        steps.reserveCapacity(readings.count)
        filter(readings[...], noise) { steps.append(($0, $1)) }
        var states = steps.map(\.state)
        for index in states.indices.dropLast().reversed() {
            let (advance, drift) = Self.model(over: readings[index + 1].time - readings[index].time, noise)
            let cross = steps[index].covariance * advance.transposed
            guard let inverse = (advance * cross + drift).inverse else { continue }
            states[index] = states[index] + cross * inverse * (states[index + 1] - advance * states[index])
        }
        return states
    }

    /// The maximum-likelihood noise, with each component within a factor of `range` of `typical`. The noise is
    /// estimated from the readings because a receiver's stated accuracy mostly describes slow bias rather than jitter.
    func likeliestNoise(around typical: Noise, range: Double = 100) -> Noise {
        // A few slices from across the log give as good an estimate as the whole log, in less time.
        let length = 150
        let slices =
            readings.count <= 4 * length
            ? [readings[...]] : (0..<4).map { readings[((readings.count - length) * $0 / 3)...].prefix(length) }
        let parts: [WritableKeyPath<Noise, Double>] =
            [\.value, \.jerk] + (readings.contains { $0.rate != nil } ? [\.rate] : [])
        func cost(_ noise: Noise) -> Double {
            // A weak prior pulls the noise towards the typical values. It matters only when the log has too few
            // readings.
            let prior = parts.reduce(0) { $0 + pow(log(noise[keyPath: $1] / typical[keyPath: $1]), 2) / 30 }
            return slices.reduce(prior) { $0 + filter($1, noise) { _, _ in } }
        }
        var best = (noise: typical, cost: cost(typical))
        for factor in [4.0, 2, 1.4] {
            for part in parts {
                for step in [1 / factor, factor] {
                    while true {
                        var trial = best.noise
                        trial[keyPath: part] *= step
                        guard (1 / range...range).contains(trial[keyPath: part] / typical[keyPath: part]) else { break }
                        let trialCost = cost(trial)
                        guard trialCost < best.cost else { break }
                        best = (trial, trialCost)
                    }
                }
            }
        }
        return best.noise
    }

    /// Marks the values that lie far from a stiff, robustly fitted curve as outliers, and returns their number. A
    /// reading is never an outlier if its distance from the curve is within `allowance(step)`. Here `step` is the
    /// longer of the two intervals to the neighbouring readings, in seconds.
    mutating func rejectOutliers(stiff noise: Noise, allowance: (Double) -> Double) -> Int {
        guard readings.count >= 6 else { return 0 }
        var trial = Smoother(
            readings: readings.map { Reading(time: $0.time, value: $0.value, spread: $0.spread) },
            dimensions: dimensions)
        var suspects: [Int] = []
        for _ in 0..<6 {
            let misses = zip(trial.smoothed(noise), readings).map { ($0.x - $1.value).length }
            let usual = max(misses.median ?? 0, noise.value / 2)
            suspects = readings.indices.filter { index in
                let (before, after) = (readings[max(index - 1, 0)], readings[min(index + 1, readings.count - 1)])
                let step = max(readings[index].time - before.time, after.time - readings[index].time)
                return misses[index] > max(5 * usual, allowance(step))
            }
            if suspects.isEmpty { break }
            for index in readings.indices {
                trial.readings[index].spread = readings[index].spread * (1 + pow(misses[index] / (3 * usual), 2))
            }
        }
        for index in suspects { readings[index].spread = .infinity }
        return suspects.count
    }

    /// Runs the forward Kalman filter, and returns the negative log-likelihood. The likelihood is a Student's t, whose
    /// heavy tails keep a few outliers from dominating it.
    @discardableResult
    private func filter(_ readings: ArraySlice<Reading>, _ noise: Noise, each: (State, Matrix3) -> Void) -> Double {
        guard let first = readings.first else { return 0 }
        var state = State(first.value, .zero, .zero)
        var covariance = Matrix3(diagonal: Vector3(1e6, 1e4, 10))
        var (time, cost) = (first.time, 0.0)
        func observe(_ measured: Vector3, along row: Vector3, deviation: Double) {
            guard deviation.isFinite else { return }
            let column = row * covariance
            let variance = column.dot(row) + deviation * deviation
            let surprise = measured - row * state
            state = state + Matrix3(column: column / variance, row: surprise)
            covariance = covariance - Matrix3(column: column / variance, row: column)
            cost +=
                dimensions / 2 * log(variance) + (4 + dimensions) / 2 * log(1 + surprise.dot(surprise) / variance / 4)
        }
        for reading in readings {
            let (advance, drift) = Self.model(over: reading.time - time, noise)
            (state, time) = (advance * state, reading.time)
            covariance = advance * covariance * advance.transposed + drift
            covariance = (covariance + covariance.transposed) * 0.5
            if reading.isPinned {
                observe(reading.value, along: .unitX, deviation: noise.value / 10)
                observe(.zero, along: .unitY, deviation: noise.rate / 10)
            } else {
                observe(reading.value, along: .unitX, deviation: noise.value * reading.spread)
                if let rate = reading.rate { observe(rate, along: .unitY, deviation: noise.rate) }
            }
            each(state, covariance)
        }
        return cost
    }

    /// The state transition matrix over `t` seconds, and the process noise's covariance over that time.
    private static func model(over t: Double, _ noise: Noise) -> (advance: Matrix3, drift: Matrix3) {
        let (t2, t3) = (t * t, t * t * t)
        let drift = Matrix3(
            Vector3(t2 * t3 / 20, t2 * t2 / 8, t3 / 6), Vector3(t2 * t2 / 8, t3 / 3, t2 / 2), Vector3(t3 / 6, t2 / 2, t)
        )
        return (Matrix3(Vector3(1, t, t2 / 2), Vector3(0, 1, t), .unitZ), drift * (noise.jerk * noise.jerk))
    }

    /// Interpolates the value and rate at `elapsed` seconds after state `a`, where state `b` is `duration` seconds
    /// after `a`. The curve is a quintic, which is the likeliest path between two states under the smoother's model.
    static func between(_ a: State, _ b: State, elapsed: Double, duration: Double) -> (value: Vector3, rate: Vector3) {
        let s = elapsed / duration
        let (c1, c2) = (a.y * duration, a.z * (duration * duration / 2))
        let miss = b.x - a.x - c1 - c2
        let rateMiss = b.y * duration - c1 - c2 * 2
        let bendMiss = b.z * (duration * duration / 2) - c2
        let c3 = miss * 10 - rateMiss * 4 + bendMiss
        let c4 = rateMiss * 7 - miss * 15 - bendMiss * 2
        let c5 = miss * 6 - rateMiss * 3 + bendMiss
        var (value, rate) = (c5, Vector3.zero)
        for coefficient in [c4, c3, c2, c1, a.x] { (value, rate) = (value * s + coefficient, rate * s + value) }
        return (value, rate / duration)
    }
}
