// The vectors are plain structs, because the standard SIMD types' generic operators are very slow in a debug build.

package struct Vector2: Hashable, AdditiveArithmetic, Sendable {
    package var x: Double
    package var y: Double

    package init(_ x: Double, _ y: Double) { (self.x, self.y) = (x, y) }

    package static let zero = Vector2(0, 0)

    package var length: Double { dot(self).squareRoot() }
    /// The same direction at length 1. Zero stays zero.
    package var normalized: Vector2 { length > 0 ? self / length : self }

    package func dot(_ other: Vector2) -> Double { x * other.x + y * other.y }
    package func cross(_ other: Vector2) -> Double { x * other.y - y * other.x }
    package func mixed(with other: Vector2, _ share: Double) -> Vector2 { self + (other - self) * share }

    package static func + (a: Vector2, b: Vector2) -> Vector2 { Vector2(a.x + b.x, a.y + b.y) }
    package static func - (a: Vector2, b: Vector2) -> Vector2 { Vector2(a.x - b.x, a.y - b.y) }
    package static func * (a: Vector2, factor: Double) -> Vector2 { Vector2(a.x * factor, a.y * factor) }
    package static func / (a: Vector2, divisor: Double) -> Vector2 { Vector2(a.x / divisor, a.y / divisor) }
    package static prefix func - (a: Vector2) -> Vector2 { Vector2(-a.x, -a.y) }
}

package struct Vector3: Hashable, AdditiveArithmetic, Sendable {
    package var x: Double
    package var y: Double
    package var z: Double

    package init(_ x: Double, _ y: Double, _ z: Double) { (self.x, self.y, self.z) = (x, y, z) }
    package init(_ xy: Vector2, _ z: Double) { self.init(xy.x, xy.y, z) }

    package static let zero = Vector3(0, 0, 0)
    package static let unitX = Vector3(1, 0, 0)
    package static let unitY = Vector3(0, 1, 0)
    package static let unitZ = Vector3(0, 0, 1)

    package var xy: Vector2 { Vector2(x, y) }
    package var length: Double { dot(self).squareRoot() }
    /// The same direction at length 1. Zero stays zero.
    package var normalized: Vector3 { length > 0 ? self / length : self }
    package var isFinite: Bool { x.isFinite && y.isFinite && z.isFinite }

    package func dot(_ other: Vector3) -> Double { x * other.x + y * other.y + z * other.z }
    package func mixed(with other: Vector3, _ share: Double) -> Vector3 { self + (other - self) * share }

    package func cross(_ other: Vector3) -> Vector3 {
        Vector3(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
    }

    package static func + (a: Vector3, b: Vector3) -> Vector3 { Vector3(a.x + b.x, a.y + b.y, a.z + b.z) }
    package static func - (a: Vector3, b: Vector3) -> Vector3 { Vector3(a.x - b.x, a.y - b.y, a.z - b.z) }
    package static func * (a: Vector3, factor: Double) -> Vector3 { Vector3(a.x * factor, a.y * factor, a.z * factor) }
    package static func / (a: Vector3, divisor: Double) -> Vector3 { a * (1 / divisor) }
    package static prefix func - (a: Vector3) -> Vector3 { Vector3(-a.x, -a.y, -a.z) }
}
