import CGraphics
import Geometry
import Planning
import Support

/// Paints flat shapes with Cairo.
final class Painter {
    /// The range of coordinates that is safe to pass to Cairo, which stores their integer part in 24 bits.
    private static let reach = -1e6...1e6
    /// The height of a capital letter in the Inter font, in ems.
    private static let capitalHeight = 0.727

    private let typesetter = typesetterNew()
    private var cairo: OpaquePointer?

    deinit { typesetterFree(typesetter) }

    /// Paints a shape into a new sprite. Returns nil if the shape is entirely outside the picture.
    func sprite(of shape: FlatShape, in size: PixelSize) -> Sprite? {
        guard let bounds = shape.bounds, let rect = PixelRect(covering: bounds, in: size) else { return nil }
        return sprite(of: shape, covering: rect)
    }

    func sprite(of shape: FlatShape, covering rect: PixelRect) -> Sprite {
        var sprite = Sprite(rect: rect)
        sprite.image.withCairoSurface { surface in
            cairo = cairo_create(surface)
            defer { cairo_destroy(cairo) }
            cairo_translate(cairo, -Double(rect.left), -Double(rect.top))
            cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND)
            cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND)
            paint(shape)
        }
        swapRedAndBlue(&sprite.image.bytes, rect.area)
        return sprite
    }

    private func paint(_ shape: FlatShape) {
        switch shape {
        case .box(let rect, let radius, let fill, let stroke):
            trace(rect, radius: radius)
            finish(fill: fill, stroke: stroke)
        case .circle(let centre, let radius, let fill, let stroke):
            cairo_arc(cairo, centre.x, centre.y, radius, 0, 2 * .pi)
            finish(fill: fill, stroke: stroke)
        case .polygon(let points, let fill, let stroke):
            trace(points)
            cairo_close_path(cairo)
            finish(fill: fill, stroke: stroke)
        case .lines(let lines, let stroke):
            for line in lines { trace(line) }
            finish(fill: nil, stroke: stroke)
        case .text(let text): paint(text)
        case .image(let image, let rect): paint(image.pixels, in: rect)
        case .stamp(let shape, let place):
            cairo_save(cairo)
            cairo_translate(cairo, place.x, place.y)
            paint(shape)
            cairo_restore(cairo)
        case .group(let shapes, let clip, let radius, let opacity):
            guard clip != nil || opacity < 1 else { return shapes.forEach(paint) }
            // Clipping the finished group once is much faster than clipping each shape to the rounded rectangle.
            cairo_push_group(cairo)
            shapes.forEach(paint)
            cairo_pop_group_to_source(cairo)
            cairo_save(cairo)
            if let clip {
                trace(clip, radius: radius)
                cairo_clip(cairo)
            }
            cairo_paint_with_alpha(cairo, opacity)
            cairo_restore(cairo)
        }
    }

    private func paint(_ text: FlatText) {
        let width = typesetterSet(typesetter, text.text, text.size, text.isBold)
        guard width > 0 else { return }
        let squeeze = min(text.width / width, 1)
        guard squeeze > 0 else { return }
        cairo_save(cairo)
        defer { cairo_restore(cairo) }
        cairo_translate(cairo, text.anchor.x, text.anchor.y)
        cairo_rotate(cairo, text.angle.radians)
        cairo_scale(cairo, squeeze, 1)
        cairo_translate(cairo, -width * text.alignment.rawValue, text.size * Self.capitalHeight / 2)

        // Outlines can be placed at fractions of a pixel, unlike Cairo's cached glyphs, so a moving label does not
        // jitter.
        typesetterTrace(typesetter, cairo)
        if let halo = text.halo {
            choose(halo.color)
            cairo_set_line_width(cairo, halo.width)
            cairo_stroke_preserve(cairo)
        }
        choose(text.color)
        if text.text.unicodeScalars.contains(where: { $0.value == 0xFE0F || $0.properties.isEmojiPresentation }) {
            cairo_new_path(cairo)
            typesetterShow(typesetter, cairo)
            cairo_new_path(cairo)
        } else {
            cairo_fill(cairo)
        }
    }

    private func paint(_ image: RGBAImage, in rect: Rect) {
        guard rect.width > 0, rect.height > 0, !image.bytes.isEmpty else { return }
        var image = image
        let (width, height) = (Double(image.size.width), Double(image.size.height))
        premultiplyPixels(&image.bytes, image.bytes.count / 4)
        swapRedAndBlue(&image.bytes, image.bytes.count / 4)
        image.withCairoSurface { surface in
            cairo_save(cairo)
            defer { cairo_restore(cairo) }
            // Turn off antialiasing and repeat the image's border pixels, so that there is no seam between two map
            // tiles.
            cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE)
            cairo_rectangle(cairo, rect.x, rect.y, rect.width, rect.height)
            cairo_translate(cairo, rect.x, rect.y)
            cairo_scale(cairo, rect.width / width, rect.height / height)
            cairo_set_source_surface(cairo, surface, 0, 0)
            cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD)
            cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR)
            cairo_fill(cairo)
        }
    }

    private func trace(_ points: [Vector2]) {
        cairo_new_sub_path(cairo)
        for point in points { cairo_line_to(cairo, point.x.clamped(to: Self.reach), point.y.clamped(to: Self.reach)) }
    }

    private func trace(_ rect: Rect, radius: Double) {
        let radius = min(radius, rect.width / 2, rect.height / 2)
        cairo_new_sub_path(cairo)
        for (index, centre) in rect.inset(by: radius).corners.enumerated() {
            cairo_arc(cairo, centre.x, centre.y, radius, Double(index + 2) * .pi / 2, Double(index + 3) * .pi / 2)
        }
        cairo_close_path(cairo)
    }

    /// Fills and strokes the current path, and then clears the path.
    private func finish(fill: Color?, stroke: Stroke?) {
        if let fill {
            choose(fill)
            cairo_fill_preserve(cairo)
        }
        if let stroke {
            choose(stroke.color)
            cairo_set_line_width(cairo, stroke.width)
            cairo_stroke_preserve(cairo)
        }
        cairo_new_path(cairo)
    }

    private func choose(_ color: Color) {
        cairo_set_source_rgba(cairo, color.red, color.green, color.blue, color.alpha)
    }
}

extension RGBAImage {
    /// Calls `work` with a Cairo surface that uses this image's bytes. Cairo treats them as premultiplied blue, green,
    /// red and alpha.
    fileprivate mutating func withCairoSurface(_ work: (OpaquePointer?) -> Void) {
        let (width, height) = (Int32(size.width), Int32(size.height))
        bytes.withUnsafeMutableBufferPointer {
            let surface = cairo_image_surface_create_for_data(
                $0.baseAddress, CAIRO_FORMAT_ARGB32, width, height, width * 4)
            work(surface)
            cairo_surface_finish(surface)
            cairo_surface_destroy(surface)
        }
    }
}
