import Geometry
import Support

/// A rectangle in the picture, in pixels from its top left corner.
package struct Rect: Hashable, Sendable {
    package var x: Double
    package var y: Double
    package var width: Double
    package var height: Double

    package init(x: Double, y: Double, width: Double, height: Double) {
        (self.x, self.y, self.width, self.height) = (x, y, width, height)
    }

    package init(centre: Vector2, width: Double, height: Double) {
        self.init(x: centre.x - width / 2, y: centre.y - height / 2, width: width, height: height)
    }

    /// Creates a rectangle that covers a whole picture.
    package init(_ size: PixelSize) { self.init(x: 0, y: 0, width: Double(size.width), height: Double(size.height)) }

    /// Creates the bounding rectangle of `points`. Returns nil if there are no points.
    package init?(around points: [Vector2]) {
        guard var low = points.first else { return nil }
        var high = low
        for point in points {
            low = Vector2(min(low.x, point.x), min(low.y, point.y))
            high = Vector2(max(high.x, point.x), max(high.y, point.y))
        }
        self.init(x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y)
    }

    package var right: Double { x + width }
    package var bottom: Double { y + height }
    package var centre: Vector2 { Vector2(x + width / 2, y + height / 2) }
    package var corners: [Vector2] { [Vector2(x, y), Vector2(right, y), Vector2(right, bottom), Vector2(x, bottom)] }

    package func moved(by step: Vector2) -> Rect { Rect(x: x + step.x, y: y + step.y, width: width, height: height) }

    /// Returns the rectangle shrunk by `margin` on every side. A negative margin enlarges it.
    package func inset(by margin: Double) -> Rect {
        Rect(centre: centre, width: max(width - 2 * margin, 0), height: max(height - 2 * margin, 0))
    }

    package func contains(_ point: Vector2) -> Bool {
        point.x >= x && point.x <= right && point.y >= y && point.y <= bottom
    }

    package func encloses(_ other: Rect) -> Bool {
        other.x >= x && other.right <= right && other.y >= y && other.bottom <= bottom
    }

    package func overlaps(_ other: Rect) -> Bool {
        x < other.right && other.x < right && y < other.bottom && other.y < bottom
    }

    /// The point within the rectangle that is nearest to `point`.
    package func nearest(to point: Vector2) -> Vector2 {
        Vector2(min(max(point.x, x), right), min(max(point.y, y), bottom))
    }
}
