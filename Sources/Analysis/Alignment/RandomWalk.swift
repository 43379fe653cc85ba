import Geometry

/// The likeliest course of a quantity that wanders from frame to frame, given noisy sightings of it.
///
/// Each is a Kalman filter in information form, and a pass back. `wander[i]` is the variance of the step into frame
/// `i`. Some frame must have a sighting.
enum RandomWalk {
    /// For each frame, `weights` sums its sightings' inverse variances, and `sums` their values times those.
    static func smooth(weights: [Double], sums: [Double], wander: [Double]) -> [Double] {
        var (weights, sums) = (weights, sums)
        for frame in 1..<weights.count {
            let kept = 1 / (1 + wander[frame] * weights[frame - 1])
            weights[frame] += kept * weights[frame - 1]
            sums[frame] += kept * sums[frame - 1]
        }
        let last = weights.count - 1
        sums[last] /= weights[last]
        for frame in (0..<last).reversed() {
            let step = wander[frame + 1]
            sums[frame] = (sums[frame + 1] + step * sums[frame]) / (1 + step * weights[frame])
        }
        return sums
    }

    /// What one frame's sightings say of a vector.
    struct Evidence {
        fileprivate var weight = Matrix3(diagonal: .zero)
        fileprivate var sum = Vector3.zero

        /// The vector's part along `axis` was seen to be `value`.
        mutating func add(along axis: Vector3, value: Double, weight: Double) {
            self.weight = self.weight + Matrix3(column: axis * weight, row: axis)
            sum += axis * (weight * value)
        }
    }

    /// The same for a vector that wanders alike in every direction. Every matrix here is symmetric.
    static func smooth(_ evidence: [Evidence], wander: [Double]) -> [Vector3] {
        var evidence = evidence
        let identity = Matrix3(diagonal: Vector3(1, 1, 1))
        var kept: [Matrix3] = []
        for frame in 1..<evidence.count {
            let before = evidence[frame - 1]
            let share = (identity + before.weight * wander[frame]).inverse ?? identity
            evidence[frame].weight = evidence[frame].weight + share * before.weight
            evidence[frame].sum += before.sum * share
            kept.append(share)
        }
        var values = evidence.map(\.sum)
        values[kept.count] = values[kept.count] * (evidence[kept.count].weight.inverse ?? identity)
        for frame in kept.indices.reversed() {
            values[frame] = (values[frame + 1] + values[frame] * wander[frame + 1]) * kept[frame]
        }
        return values
    }
}
