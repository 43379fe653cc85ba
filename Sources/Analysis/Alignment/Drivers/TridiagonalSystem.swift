import Geometry

/// A 2×2 matrix. `x` is its first row, and `y` is its second row.
package struct Matrix2: Sendable {
    package let x: Vector2
    package let y: Vector2

    static let zero = Matrix2(x: .zero, y: .zero)
    static let identity = Matrix2(x: Vector2(1, 0), y: Vector2(0, 1))

    /// The outer product of a column and a row.
    static func outer(_ a: Vector2, _ b: Vector2) -> Matrix2 { Matrix2(x: b * a.x, y: b * a.y) }

    var transposed: Matrix2 { Matrix2(x: Vector2(x.x, y.x), y: Vector2(x.y, y.y)) }
    var inverse: Matrix2 { Matrix2(x: Vector2(y.y, -x.y), y: Vector2(-y.x, x.x)) * (1 / x.cross(y)) }

    static func + (a: Matrix2, b: Matrix2) -> Matrix2 { Matrix2(x: a.x + b.x, y: a.y + b.y) }
    static func * (a: Matrix2, factor: Double) -> Matrix2 { Matrix2(x: a.x * factor, y: a.y * factor) }
    static func * (a: Matrix2, vector: Vector2) -> Vector2 { Vector2(a.x.dot(vector), a.y.dot(vector)) }
    static func * (a: Matrix2, b: Matrix2) -> Matrix2 { Matrix2(x: b.transposed * a.x, y: b.transposed * a.y) }
}

/// A linear least-squares problem for a sequence of 2D unknowns, in which each equation involves only two consecutive
/// unknowns.
struct TridiagonalSystem {
    /// The normal equations, stored as the 2×2 blocks on the diagonal, the blocks just above the diagonal, and the
    /// right-hand side.
    private var diagonal: [Matrix2]
    private var upper: [Matrix2]
    private var right: [Vector2]

    init(count: Int) {
        (diagonal, upper) = (Array(repeating: .zero, count: count), Array(repeating: .zero, count: count))
        right = Array(repeating: .zero, count: count)
    }

    /// Adds the equation `this` · x[index] + `next` · x[index + 1] = `target`, where x are the unknowns.
    mutating func add(at index: Int, this: Vector2, next: Vector2, target: Double) {
        diagonal[index] = diagonal[index] + .outer(this, this)
        diagonal[index + 1] = diagonal[index + 1] + .outer(next, next)
        upper[index] = upper[index] + .outer(this, next)
        right[index] += this * target
        right[index + 1] += next * target
    }

    /// Solves the system by the block Thomas algorithm: forward elimination, followed by back substitution.
    var solution: (values: [Vector2], covariances: [Matrix2]) {
        var (values, covariances) = (right, diagonal)
        covariances[0] = diagonal[0].inverse
        for index in diagonal.indices.dropFirst() {
            let factor = upper[index - 1].transposed * covariances[index - 1]
            covariances[index] = (diagonal[index] + factor * upper[index - 1] * -1).inverse
            values[index] -= factor * values[index - 1]
        }
        values[values.count - 1] = covariances[values.count - 1] * values[values.count - 1]
        for index in diagonal.indices.dropLast().reversed() {
            let gain = covariances[index] * upper[index]
            values[index] = covariances[index] * values[index] - gain * values[index + 1]
            covariances[index] = covariances[index] + gain * covariances[index + 1] * gain.transposed
        }
        return (values, covariances)
    }
}
