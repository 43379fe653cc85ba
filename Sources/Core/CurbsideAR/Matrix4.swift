import Geometry

/// A 4×4 affine transform that multiplies column vectors.
public struct Matrix4: Equatable, Sendable {
    private let transform: Transform

    package init(_ transform: Transform) { self.transform = transform }

    /// The four columns: the transformed x, y and z axes, and then the translation.
    public var columns: [SIMD4<Double>] {
        zip([transform.x, transform.y, transform.z, transform.origin], [0, 0, 0, 1.0]).map { SIMD4(SIMD3($0), $1) }
    }

    /// The columns in single precision, as `simd_float4x4(_:)` takes them.
    public var floatColumns: [SIMD4<Float>] { columns.map { SIMD4<Float>($0) } }

    /// Transforms a point.
    public func applied(to point: SIMD3<Double>) -> SIMD3<Double> { SIMD3(transform * Vector3(point)) }
}

extension SIMD3<Double> {
    package init(_ vector: Vector3) { self.init(vector.x, vector.y, vector.z) }
}

extension Vector3 {
    package init(_ vector: SIMD3<Double>) { self.init(vector.x, vector.y, vector.z) }
}
