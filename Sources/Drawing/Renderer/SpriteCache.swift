import Geometry
import Planning
import Support

/// Caches the pixels of each `FlatShape.stamp`, so that a label or an arrow is not painted again when it only moves.
struct SpriteCache {
    private struct Key: Hashable {
        let shape: FlatShape
        /// The shape's offset within a pixel, rounded to a few steps.
        let offset: Vector2
    }

    /// Positions are rounded to a third of a pixel, which is too small a change to see.
    private static let steps = 3.0

    private var painted: [Key: Sprite] = [:]
    private var bytes = 0

    /// Returns the shape's sprite, which may extend past the picture's edges. Returns nil if the shape is entirely
    /// outside the picture.
    mutating func sprite(of shape: FlatShape, at place: Vector2, in size: PixelSize, painter: Painter) -> Sprite? {
        let steps = Vector2((place.x * Self.steps).rounded(), (place.y * Self.steps).rounded())
        let corner = Vector2((steps.x / Self.steps).rounded(.down), (steps.y / Self.steps).rounded(.down))
        let key = Key(shape: shape, offset: steps - corner * Self.steps)
        let offset = key.offset / Self.steps
        guard let bounds = shape.bounds?.moved(by: offset),
            PixelRect(covering: bounds.moved(by: corner), in: size) != nil, let own = PixelRect(covering: bounds)
        else { return nil }

        // Sprites grow with the picture, so the cache is limited to the memory that one picture takes.
        if bytes > size.width * size.height * 4 { (painted, bytes) = ([:], 0) }
        var kept = painted[key]
        if kept == nil {
            kept = painter.sprite(of: .stamp(shape, at: offset), covering: own)
            painted[key] = kept
            bytes += own.area * 4
        }
        return Sprite(rect: own.moved(x: Int(corner.x), y: Int(corner.y)), image: kept?.image)
    }
}
