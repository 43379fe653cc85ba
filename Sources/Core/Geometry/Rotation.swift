import Foundation

/// A rotation, held as a unit quaternion. Name each variable after the axes that it maps to and from, so that products
/// are easy to check: `worldFromBody * bodyFromCamera`.
package struct Rotation: Hashable, Sendable {
    package let real: Double
    package let imaginary: Vector3

    /// Normalises the quaternion to length 1. If all its components are zero, the result is the identity rotation.
    package init(real: Double, imaginary: Vector3) {
        let norm = (real * real + imaginary.dot(imaginary)).squareRoot()
        (self.real, self.imaginary) = norm > 0 ? (real / norm, imaginary / norm) : (1, .zero)
    }

    /// A rotation by `angle` about `axis`, following the right-hand rule.
    package init(_ angle: Angle, about axis: Vector3) {
        self.init(real: cos(angle.radians / 2), imaginary: axis.normalized * sin(angle.radians / 2))
    }

    /// A rotation from a rotation vector, whose direction is the axis and whose length is the angle in radians.
    package init(vector: Vector3) { self.init(.radians(vector.length), about: vector) }

    /// The rotation that maps the unit axes to `x`, `y` and `z`. These vectors must be orthonormal and right-handed.
    package init(x: Vector3, y: Vector3, z: Vector3) {
        // Each candidate is the quaternion multiplied by one of its four components. The candidate that uses the
        // largest component has the least rounding error.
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

    /// The rotation vector: the unit axis times the angle in radians. The angle is at most π.
    package var vector: Vector3 { imaginary.normalized * (real < 0 ? -angle.radians : angle.radians) }

    /// The angle of the rotation, from 0° to 180°.
    package var angle: Angle { .radians(2 * atan2(imaginary.length, abs(real))) }

    /// Spherical linear interpolation. A `share` of 0 gives this rotation, and 1 gives `other`.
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
