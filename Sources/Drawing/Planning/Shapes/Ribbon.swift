import Geometry
import Support

/// A seamless band that passes through a series of cross-sections, called ribs. It uses the same coordinates as
/// `FlatShape`.
package struct Ribbon: Equatable, Sendable {
    /// A line across the band. Its opacity applies up to the next rib.
    package struct Rib: Equatable, Sendable {
        package var left: Vector2
        package var right: Vector2
        package var opacity: Double

        package init(left: Vector2, right: Vector2, opacity: Double) {
            (self.left, self.right, self.opacity) = (left, right, opacity)
        }
    }

    package var ribs: [Rib]
    package var color: Color

    package init(_ ribs: [Rib], color: Color) { (self.ribs, self.color) = (ribs, color) }
}
