import Geometry

/// A linear least-squares problem for a sequence of 3D unknowns, in which each equation involves only two consecutive
/// unknowns.
struct TridiagonalSystem {
    /// The normal equations, stored as the 3×3 blocks on the diagonal, the blocks just above the diagonal, and the
    /// right-hand side.
    private var diagonal: [Matrix3]
    private var upper: [Matrix3]
    private var right: [Vector3]

    init(count: Int) {
        diagonal = Array(repeating: Matrix3(diagonal: .zero), count: count)
        (upper, right) = (diagonal, Array(repeating: .zero, count: count))
    }

    /// Adds the equation `this` · x[index] + `next` · x[index + 1] = `target`, where x are the unknowns.
    mutating func add(at index: Int, this: Vector3, next: Vector3, target: Double) {
        diagonal[index] = diagonal[index] + Matrix3(column: this, row: this)
        diagonal[index + 1] = diagonal[index + 1] + Matrix3(column: next, row: next)
        upper[index] = upper[index] + Matrix3(column: this, row: next)
        right[index] += this * target
        right[index + 1] += next * target
    }

    /// Solves the system by the block Thomas algorithm: forward elimination, followed by back substitution. It is nil
    /// if the system is singular.
    var solution: (values: [Vector3], covariances: [Matrix3])? {
        var (values, covariances) = (right, diagonal)
        for index in diagonal.indices {
            var reduced = diagonal[index]
            if index > 0 {
                let factor = covariances[index - 1] * upper[index - 1]
                reduced = reduced - upper[index - 1].transposed * factor
                values[index] -= values[index - 1] * factor
            }
            guard let inverse = reduced.inverse else { return nil }
            covariances[index] = inverse
        }
        // Each covariance is symmetric, so it may multiply a vector from either side.
        values[values.count - 1] = values[values.count - 1] * covariances[values.count - 1]
        for index in diagonal.indices.dropLast().reversed() {
            let gain = covariances[index] * upper[index]
            values[index] = values[index] * covariances[index] - values[index + 1] * gain.transposed
            covariances[index] = covariances[index] + gain * covariances[index + 1] * gain.transposed
        }
        return (values, covariances)
    }
}
