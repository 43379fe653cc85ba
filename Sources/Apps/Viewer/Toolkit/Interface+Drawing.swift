import CWindow
import Geometry
import Planning
import Support

extension Interface {
    typealias Font = CWFont

    enum Justification: Double {
        case left = 0
        case centre = 0.5
        case right = 1
    }

    func fill(_ area: Rect, _ color: Color, radius: Double = 0) { cw_fill_rect(area.native, color.native, radius) }
    func stroke(_ area: Rect, _ color: Color, radius: Double = 0) { cw_stroke_rect(area.native, color.native, radius) }

    /// Draws a filled circle, or an outline if `width` is given.
    func circle(_ centre: Vector2, radius: Double, _ color: Color, width: Double = 0) {
        cw_circle(centre.native, radius, color.native, width)
    }

    func line(_ points: [Vector2], _ color: Color, width: Double = 1.5) {
        cw_line(points.map(\.native), Int32(points.count), color.native, width)
    }

    func fill(convex points: [Vector2], _ color: Color) {
        cw_fill_convex(points.map(\.native), Int32(points.count), color.native)
    }

    func rule(x: Double, across area: Rect, _ color: Color = Theme.line) {
        fill(Rect(x: x, y: area.y, width: 1, height: area.height), color)
    }

    func rule(y: Double, across area: Rect, _ color: Color = Theme.line) {
        fill(Rect(x: area.x, y: y, width: area.width, height: 1), color)
    }

    func clipped(to area: Rect, _ content: () -> Void) {
        cw_push_clip(area.native)
        content()
        cw_pop_clip()
    }

    func size(of text: String, _ font: Font = .body, wrap: Double = 0) -> Vector2 {
        Vector2(cw_text_size(wrap > 0 ? wrapped(text, font, width: wrap) : text, font, wrap))
    }

    /// Wraps text at spaces only. Dear ImGui's own wrapping would also break after the dot in a number or a key.
    private func wrapped(_ text: String, _ font: Font, width: Double) -> String {
        var lines: [String] = []
        for given in text.split(separator: "\n") {
            var line = ""
            for word in given.split(separator: " ", omittingEmptySubsequences: false) {
                let longer = line.isEmpty ? String(word) : line + " " + word
                let fits = line.isEmpty || size(of: longer, font).x < width
                if !fits { lines.append(line) }
                line = fits ? longer : String(word)
            }
            lines.append(line)
        }
        return lines.joined(separator: "\n")
    }

    /// Draws one line of text, centred vertically in `area`. Text that does not fit is shortened with an ellipsis.
    func text(
        _ text: String, in area: Rect, _ color: Color = Theme.text, font: Font = .body,
        _ justification: Justification = .left, keepsEnd: Bool = false
    ) {
        var shown = text
        var size = size(of: text, font)
        if size.x > area.width + 0.5 {
            func cut(to count: Int) -> String { keepsEnd ? "…" + text.suffix(count) : text.prefix(count) + "…" }
            let tooLong = (0..<text.count).partitionPoint { self.size(of: cut(to: $0), font).x > area.width }
            shown = cut(to: max(tooLong - 1, 0))
            size = self.size(of: shown, font)
        }
        let corner = Vector2(area.x + (area.width - size.x) * justification.rawValue, area.centre.y - size.y / 2)
        cw_text(shown, corner.native, font, color.native, 0)
    }

    func paragraph(_ text: String, at corner: Vector2, width: Double, _ color: Color, font: Font = .body) {
        cw_text(wrapped(text, font, width: width), corner.native, font, color.native, max(width, 1))
    }

    func paragraph(_ text: String, in column: inout Column, _ color: Color = Theme.muted, font: Font = .body) {
        let row = column.row(size(of: text, font, wrap: max(column.width, 1)).y, gap: 10)
        paragraph(text, at: row.corner, width: row.width, color, font: font)
    }

    /// Draws the title of a group of rows. Every title but the first has a dividing line above it.
    func heading(_ title: String, in column: inout Column, isFirst: Bool = false) {
        if !isFirst {
            let gap = column.row(9, gap: 6)
            rule(y: gap.centre.y, across: gap)
        }
        text(title, in: column.row(22, gap: 6), font: .strong)
    }
}
