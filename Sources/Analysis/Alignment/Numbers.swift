import CSolver
import Geometry

extension Double {
    var squared: Double { self * self }

    /// The Geman-McClure weight of an error, where `self` is the error in standard deviations. The weight is 1 for no
    /// error, and falls towards 0 for a large error. The function's scale parameter is 3.
    var robustWeight: Double { 1 / (1 + squared / 9).squared }
}

extension Vector3 {
    init(_ triple: Triple) { self.init(triple.x, triple.y, triple.z) }
}

extension Triple {
    init(_ vector: Vector3) { self.init(x: vector.x, y: vector.y, z: vector.z) }
}

extension UnsafeBufferPointer {
    /// The address to pass to C. It is nil for an empty buffer, which tells C that the array is absent.
    var address: UnsafePointer<Element>? { isEmpty ? nil : baseAddress }
}
