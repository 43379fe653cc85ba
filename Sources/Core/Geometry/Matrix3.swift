/// A 3×3 matrix, stored as its three rows.
package struct Matrix3: Hashable, Sendable {
    package var x: Vector3
    package var y: Vector3
    package var z: Vector3

    package init(_ x: Vector3, _ y: Vector3, _ z: Vector3) { (self.x, self.y, self.z) = (x, y, z) }

    package init(diagonal: Vector3) { self.init(.unitX * diagonal.x, .unitY * diagonal.y, .unitZ * diagonal.z) }

    /// The outer product.
    package init(column: Vector3, row: Vector3) { self.init(row * column.x, row * column.y, row * column.z) }

    package var transposed: Matrix3 { Matrix3(Vector3(x.x, y.x, z.x), Vector3(x.y, y.y, z.y), Vector3(x.z, y.z, z.z)) }

    /// Nil when the matrix is singular.
    package var inverse: Matrix3? {
        let scale = 1 / x.dot(y.cross(z))
        return scale.isFinite ? Matrix3(y.cross(z) * scale, z.cross(x) * scale, x.cross(y) * scale).transposed : nil
    }

    package static func + (a: Matrix3, b: Matrix3) -> Matrix3 { Matrix3(a.x + b.x, a.y + b.y, a.z + b.z) }
    package static func - (a: Matrix3, b: Matrix3) -> Matrix3 { Matrix3(a.x - b.x, a.y - b.y, a.z - b.z) }
    package static func * (a: Matrix3, factor: Double) -> Matrix3 { Matrix3(a.x * factor, a.y * factor, a.z * factor) }
    package static func * (a: Matrix3, b: Matrix3) -> Matrix3 { Matrix3(a.x * b, a.y * b, a.z * b) }

    /// A row vector times a matrix.
    package static func * (row: Vector3, a: Matrix3) -> Vector3 { a.x * row.x + a.y * row.y + a.z * row.z }
}
