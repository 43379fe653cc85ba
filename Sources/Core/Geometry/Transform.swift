/// An affine transform, stored as the transformed x, y and z axes and the transformed origin. Name each variable after
/// the spaces that it maps to and from, as in `worldFromModel`.
package struct Transform: Hashable, Sendable {
    package var x: Vector3
    package var y: Vector3
    package var z: Vector3
    package var origin: Vector3

    package init(x: Vector3, y: Vector3, z: Vector3, origin: Vector3 = .zero) {
        (self.x, self.y, self.z, self.origin) = (x, y, z, origin)
    }

    package static let identity = scale(1)

    package static func translate(_ offset: Vector3) -> Transform {
        Transform(x: .unitX, y: .unitY, z: .unitZ, origin: offset)
    }

    package static func rotate(_ rotation: Rotation) -> Transform {
        Transform(x: rotation * .unitX, y: rotation * .unitY, z: rotation * .unitZ)
    }

    package static func scale(_ factor: Double) -> Transform {
        Transform(x: .unitX * factor, y: .unitY * factor, z: .unitZ * factor)
    }

    /// Transforms a direction, which ignores the translation.
    package func direction(_ vector: Vector3) -> Vector3 { x * vector.x + y * vector.y + z * vector.z }

    /// The 4×4 matrix in OpenGL's order.
    package var columnMajor: [Float] {
        [
            Float(x.x), Float(x.y), Float(x.z), 0, Float(y.x), Float(y.y), Float(y.z), 0,
            Float(z.x), Float(z.y), Float(z.z), 0, Float(origin.x), Float(origin.y), Float(origin.z), 1,
        ]
    }

    package static func * (transform: Transform, point: Vector3) -> Vector3 {
        transform.direction(point) + transform.origin
    }

    package static func * (a: Transform, b: Transform) -> Transform {
        Transform(x: a.direction(b.x), y: a.direction(b.y), z: a.direction(b.z), origin: a * b.origin)
    }
}
