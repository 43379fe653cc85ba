import Foundation

/// A rotation, held as a unit quaternion. Name each for both spaces: `worldFromBody * bodyFromCamera`.
package struct Rotation: Hashable, Sendable {
    package let real: Double
    package let imaginary: Vector3

    /// Normalises its input; all zeros give the identity.
    package init(real: Double, imaginary: Vector3) {
        let norm = (real * real + imaginary.dot(imaginary)).squareRoot()
        (self.real, self.imaginary) = norm > 0 ? (real / norm, imaginary / norm) : (1, .zero)
    }

    /// Right-handed about `axis`.
    package init(_ angle: Angle, about axis: Vector3) {
        self.init(real: cos(angle.radians / 2), imaginary: axis.normalized * sin(angle.radians / 2))
    }

    /// About the vector's direction, by its length in radians.
    package init(vector: Vector3) { self.init(.radians(vector.length), about: vector) }

    /// The rotation that takes the unit axes to these three, which must be orthonormal and right-handed.
    package init(x: Vector3, y: Vector3, z: Vector3) {
        // Each candidate is the quaternion times one of its own parts. The one with the largest part is the most exact.
        let candidates: [(weight: Double, real: Double, imaginary: Vector3)] = [
            (x.x + y.y + z.z, 1 + x.x + y.y + z.z, Vector3(y.z - z.y, z.x - x.z, x.y - y.x)),
            (x.x, y.z - z.y, Vector3(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z)),
            (y.y, z.x - x.z, Vector3(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y)),
            (z.z, x.y - y.x, Vector3(z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z)),
        ]
        let best = candidates.reduce(candidates[0]) { $1.weight > $0.weight ? $1 : $0 }
        self.init(real: best.real, imaginary: best.imaginary)
    }

    package static let identity = Rotation(real: 1, imaginary: .zero)

    package var inverse: Rotation { Rotation(real: real, imaginary: -imaginary) }

    /// The axis times the angle in radians, the short way round.
    package var vector: Vector3 { imaginary.normalized * (real < 0 ? -angle.radians : angle.radians) }

    /// How far it turns, from 0° to 180°.
    package var angle: Angle { .radians(2 * atan2(imaginary.length, abs(real))) }

    /// The rotation `share` of the way to `other`, at a steady rate.
    package func mixed(with other: Rotation, _ share: Double) -> Rotation {
        self * Rotation(vector: (inverse * other).vector * share)
    }

    package static func * (a: Rotation, b: Rotation) -> Rotation {
        Rotation(
            real: a.real * b.real - a.imaginary.dot(b.imaginary),
            imaginary: b.imaginary * a.real + a.imaginary * b.real + a.imaginary.cross(b.imaginary))
    }

    package static func * (rotation: Rotation, vector: Vector3) -> Vector3 {
        let twice = rotation.imaginary.cross(vector) * 2
        return vector + twice * rotation.real + rotation.imaginary.cross(twice)
    }
}
