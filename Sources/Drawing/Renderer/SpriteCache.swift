import Geometry
import Planning
import Support

/// Keeps what `FlatShape.stamp`s look like, so that a label or an arrow that only moves is not painted again.
struct SpriteCache {
    private struct Key: Hashable {
        let shape: FlatShape
        /// The shape's offset within a pixel, rounded to a few steps.
        let offset: Vector2
    }

    /// Places are rounded to a third of a pixel, which is too little to see.
    private static let steps = 3.0

    private var painted: [Key: Sprite] = [:]
    private var bytes = 0

    /// Nil when none of the shape is in the picture. The sprite may reach past its edges.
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
