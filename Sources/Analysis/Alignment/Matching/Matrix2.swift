import Foundation
import Geometry

/// A 2×2 matrix. `x` is its first row, and `y` is its second row.
struct Matrix2: Sendable {
    let x: Vector2
    let y: Vector2

    static let zero = Matrix2(x: .zero, y: .zero)
    static let identity = Matrix2(x: Vector2(1, 0), y: Vector2(0, 1))

    /// The covariance of an error that lies along a vector, and has that vector's length as its standard deviation.
    static func covariance(along a: Vector2) -> Matrix2 { Matrix2(x: a * a.x, y: a * a.y) }

    var transposed: Matrix2 { Matrix2(x: Vector2(x.x, y.x), y: Vector2(x.y, y.y)) }
    var inverse: Matrix2 { Matrix2(x: Vector2(y.y, -x.y), y: Vector2(-y.x, x.x)) * (1 / x.cross(y)) }

    /// The density at `point` of a normal distribution that has a mean of zero, and this matrix as its covariance.
    func density(at point: Vector2) -> Double {
        exp(-point.dot(inverse * point) / 2) / (2 * .pi * x.cross(y).squareRoot())
    }

    static func + (a: Matrix2, b: Matrix2) -> Matrix2 { Matrix2(x: a.x + b.x, y: a.y + b.y) }
    static func - (a: Matrix2, b: Matrix2) -> Matrix2 { Matrix2(x: a.x - b.x, y: a.y - b.y) }
    static func * (a: Matrix2, factor: Double) -> Matrix2 { Matrix2(x: a.x * factor, y: a.y * factor) }
    static func * (a: Matrix2, vector: Vector2) -> Vector2 { Vector2(a.x.dot(vector), a.y.dot(vector)) }
    static func * (a: Matrix2, b: Matrix2) -> Matrix2 { Matrix2(x: b.transposed * a.x, y: b.transposed * a.y) }
}
