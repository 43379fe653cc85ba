import Geometry
import Support

/// A band through a row of ribs, with no seams between them. Its points are those of a `FlatShape`.
package struct Ribbon: Equatable, Sendable {
    /// A line across the band. Its opacity holds as far as the next.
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
