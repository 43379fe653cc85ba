import CSolver
import Geometry

extension Double {
    var squared: Double { self * self }

    /// The Geman-McClure weight, from 1 down to 0, of an error of this many standard deviations. Its scale is 3.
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
