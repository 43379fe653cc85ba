import Foundation

package struct Angle: Hashable, Comparable, AdditiveArithmetic, Sendable {
    package var radians: Double

    package static func radians(_ radians: Double) -> Angle { Angle(radians: radians) }
    package static func degrees(_ degrees: Double) -> Angle { Angle(radians: degrees * .pi / 180) }
    package static let zero = Angle(radians: 0)

    /// The direction of a vector of (east, north), clockwise from north.
    package static func bearing(of vector: Vector2) -> Angle { Angle(radians: atan2(vector.x, vector.y)).positive }

    package var degrees: Double { radians * 180 / .pi }
    package var sine: Double { sin(radians) }
    package var cosine: Double { cos(radians) }
    package var magnitude: Angle { Angle(radians: abs(radians)) }

    /// The unit vector of (east, north) along this bearing.
    package var direction: Vector2 { Vector2(sine, cosine) }

    /// The equivalent angle in the range from -180° to 180°.
    package var signed: Angle { Angle(radians: radians.remainder(dividingBy: 2 * .pi)) }

    /// The equivalent angle in the range from 0° to 360°.
    package var positive: Angle { signed.radians < 0 ? Angle(radians: signed.radians + 2 * .pi) : signed }

    /// Interpolates along the shorter arc. A `share` of 0 gives this angle, and 1 gives `other`.
    package func mixed(with other: Angle, _ share: Double) -> Angle { self + (other - self).signed * share }

    package static func < (a: Angle, b: Angle) -> Bool { a.radians < b.radians }
    package static func + (a: Angle, b: Angle) -> Angle { Angle(radians: a.radians + b.radians) }
    package static func - (a: Angle, b: Angle) -> Angle { Angle(radians: a.radians - b.radians) }
    package static func * (angle: Angle, factor: Double) -> Angle { Angle(radians: angle.radians * factor) }
    package static prefix func - (angle: Angle) -> Angle { Angle(radians: -angle.radians) }
}
