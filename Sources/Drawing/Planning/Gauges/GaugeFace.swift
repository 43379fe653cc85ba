import Geometry
import Support

/// Builds the shapes of one gauge. Positions are in multiples of `unit`, measured from the top left corner of `frame`.
/// A gauge's fixed parts form one shape and each reading is a separate shape, so that the renderer repaints only the
/// readings.
struct GaugeFace {
    static let plate = Color(hex: 0x0B0E13, alpha: 0.72)
    static let groove = Color(hex: 0xFFFFFF, alpha: 0.16)
    static let caption = Color(hex: 0xFFFFFF, alpha: 0.68)
    static let accent = Color(hex: 0xFFC21A)
    static let gain = Color(hex: 0x3DDC84)
    static let loss = Color(hex: 0xFF5252)
    /// What a gauge shows while it has no reading.
    static let blank = "–"

    /// The colour of a time gap, which is positive for a loss. A gap that rounds to no hundredths of a second is white.
    static func color(ofGap gap: TimeSpan) -> Color { abs(gap.seconds) < 0.005 ? .white : gap > .zero ? loss : gain }

    let frame: Rect
    /// The length of one gauge unit, in pixels.
    let unit: Double

    func point(_ place: Vector2) -> Vector2 { Vector2(frame.x, frame.y) + place * unit }

    /// The rounded plate that fills the frame.
    var plate: FlatShape { .box(frame, radius: 14 * unit, fill: Self.plate) }

    /// The disc that fills a square frame.
    var disc: FlatShape { .circle(frame.centre, radius: frame.width / 2, fill: Self.plate) }

    func text(
        _ text: String, _ x: Double, _ y: Double, size: Double, _ alignment: FlatText.Alignment = .left,
        color: Color = .white, isBold: Bool = true
    ) -> FlatShape {
        .text(
            FlatText(
                text, at: point(Vector2(x, y)), size: size * unit, color: color, alignment: alignment, isBold: isBold))
    }

    /// A small word that names a reading.
    func caption(_ words: String, _ x: Double, _ y: Double, size: Double = 19, _ alignment: FlatText.Alignment = .left)
        -> FlatShape
    {
        text(words, x, y, size: size, alignment, color: Self.caption, isBold: false)
    }

    func lines(_ lines: [[Vector2]], _ color: Color, width: Double) -> FlatShape {
        .lines(lines.map { $0.map(point) }, Stroke(color, width: width * unit))
    }

    /// A horizontal bar centred on `y`. `from` and `to` are the x coordinates of its ends, in either order.
    func bar(from: Double, to: Double, y: Double, height: Double, _ color: Color) -> FlatShape {
        let corner = point(Vector2(min(from, to), y - height / 2))
        let rect = Rect(x: corner.x, y: corner.y, width: abs(to - from) * unit, height: height * unit)
        return .box(rect, radius: 4 * unit, fill: color)
    }
}
