import Foundation
import Geometry

extension Double {
    var squared: Double { self * self }

    /// The weight, from 1 down to 0, of an error of this many standard deviations. Wild ones count for next to nothing.
    var robustWeight: Double { 1 / (1 + squared / 9).squared }
}

extension Angle {
    var variance: Double { radians * radians }
}

extension [(value: Double, weight: Double)] {
    /// The value with half of the weight on either side; zero when there is none.
    var weightedMedian: Double {
        var remaining = reduce(0) { $0 + $1.weight } / 2
        for (value, weight) in sorted(by: { $0.value < $1.value }) {
            remaining -= weight
            if remaining <= 0 { return value }
        }
        return 0
    }

    /// The same for angles in radians, wherever on the circle they gather.
    var circularMedian: Double {
        let centre = Angle.bearing(of: reduce(.zero) { $0 + Angle.radians($1.value).direction * $1.weight })
        let around: Self = map { ((Angle.radians($0.value) - centre).signed.radians, $0.weight) }
        return (centre + .radians(around.weightedMedian)).signed.radians
    }
}

/// The normal equations of a least-squares fit with a handful of unknowns.
struct NormalEquations {
    var matrix: [[Double]]
    var right: [Double]

    init(unknowns: Int) {
        right = Array(repeating: 0, count: unknowns)
        matrix = Array(repeating: right, count: unknowns)
    }

    /// Asks that the unknowns, times `slopes`, add up to `value`.
    mutating func add(slopes: [Double], value: Double, weight: Double) {
        for row in right.indices {
            right[row] += weight * slopes[row] * value
            for column in right.indices { matrix[row][column] += weight * slopes[row] * slopes[column] }
        }
    }

    /// Nil when the equations leave an unknown open.
    var solution: [Double]? { solution(for: right) }

    /// An unknown's standard deviation, for weights that are inverse variances. Infinite when it is left open.
    func deviation(of unknown: Int) -> Double {
        solution(for: right.indices.map { $0 == unknown ? 1 : 0 }).map { $0[unknown].squareRoot() } ?? .infinity
    }

    /// Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
    private func solution(for right: [Double]) -> [Double]? {
        var rows = zip(matrix, right).map { $0 + [$1] }
        for pivot in rows.indices {
            let scale = rows[pivot][pivot]
            guard scale > 1e-12 * matrix[pivot][pivot], scale.isFinite else { return nil }
            rows[pivot] = rows[pivot].map { $0 / scale }
            for row in rows.indices where row != pivot {
                let factor = rows[row][pivot]
                rows[row] = zip(rows[row], rows[pivot]).map { $0 - factor * $1 }
            }
        }
        let values = rows.map { $0[rows.count] }
        return values.allSatisfy(\.isFinite) ? values : nil
    }
}
