import Geometry
import Support

/// Something drawn in the picture's plane. Points are pixels from the top left corner, so the centre of the first
/// pixel is (0.5, 0.5).
package enum FlatShape: Hashable, Sendable {
    case box(Rect, radius: Double = 0, fill: Color? = nil, stroke: Stroke? = nil)
    case circle(Vector2, radius: Double, fill: Color? = nil, stroke: Stroke? = nil)
    case polygon([Vector2], fill: Color? = nil, stroke: Stroke? = nil)
    /// Polylines with round ends and joins. They are stroked together, so a translucent colour is no darker where they
    /// cross.
    case lines([[Vector2]], Stroke)
    case text(FlatText)
    /// An image that is stretched to fill the rectangle.
    case image(FlatImage, Rect)
    /// Shapes that are drawn in order. The result is clipped to a rounded rectangle, and then `opacity` is applied to
    /// it as a whole.
    case group([FlatShape], clip: Rect? = nil, radius: Double = 0, opacity: Double = 1)
    /// A small shape that is defined around the origin and drawn at the position `at`. The renderer caches its pixels
    /// for later frames.
    indirect case stamp(FlatShape, at: Vector2)

    /// A rectangle that contains everything the shape draws. Nil if it draws nothing.
    package var bounds: Rect? {
        func grown(_ rect: Rect?, by stroke: Stroke?) -> Rect? { rect?.inset(by: -(stroke?.width ?? 0) / 2) }
        switch self {
        case .box(let rect, _, _, let stroke): return grown(rect, by: stroke)
        case .circle(let centre, let radius, _, let stroke):
            return grown(Rect(centre: centre, width: 2 * radius, height: 2 * radius), by: stroke)
        case .polygon(let points, _, let stroke): return grown(Rect(around: points), by: stroke)
        case .lines(let lines, let stroke): return grown(Rect(around: lines.flatMap { $0 }), by: stroke)
        case .text(let text): return text.bounds
        case .image(_, let rect): return rect
        case .stamp(let shape, let place): return shape.bounds?.moved(by: place)
        case .group(let shapes, let clip, _, _):
            let whole = Rect(around: shapes.flatMap { $0.bounds?.corners ?? [] })
            guard let whole, let clip else { return whole }
            return clip.overlaps(whole) ? Rect(around: whole.corners.map(clip.nearest)) : nil
        }
    }
}

/// A line centred on a shape's edge.
package struct Stroke: Hashable, Sendable {
    package var color: Color
    package var width: Double

    package init(_ color: Color, width: Double) { (self.color, self.width) = (color, width) }
}

/// A picture with straight alpha. Images are compared only by `key`, so different pixels must have different keys.
package struct FlatImage: Hashable, Sendable {
    package let key: String
    package let pixels: RGBAImage

    package init(key: String, pixels: RGBAImage) { (self.key, self.pixels) = (key, pixels) }

    package static func == (a: FlatImage, b: FlatImage) -> Bool { a.key == b.key }
    package func hash(into hasher: inout Hasher) { hasher.combine(key) }
}
