import Planning
import Support

/// Paints flat shapes without OpenGL, in the same way as `Renderer` paints them over a frame. Use it from one thread at
/// a time.
package final class FlatPainter {
    private let painter = Painter()

    package init() {}

    /// Returns a picture of the shapes, with premultiplied alpha.
    package func picture(of shapes: [FlatShape], size: PixelSize) -> RGBAImage {
        PixelRect(covering: Rect(size)).map { painter.sprite(of: .group(shapes), covering: $0).image }
            ?? RGBAImage(size: size)
    }
}
