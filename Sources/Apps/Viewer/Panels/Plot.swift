import Geometry
import Planning
import Support

/// Draws the dark background and labelled grid lines of a small chart. Positions are fractions of the chart's width and
/// height, measured from the bottom left.
struct Plot {
    let ui: Interface
    /// The area in which the data is plotted, which excludes the axis labels.
    let inner: Rect

    init(_ ui: Interface, in area: Rect) {
        ui.fill(area, Theme.field, radius: Theme.radius)
        self.ui = ui
        inner = Rect(x: area.x + 36, y: area.y + 12, width: max(area.width - 48, 1), height: max(area.height - 34, 1))
    }

    func point(_ across: Double, _ up: Double) -> Vector2 {
        inner.point(across.clamped(to: 0...1), 1 - up.clamped(to: 0...1))
    }

    func gridLine(across share: Double, _ label: String) {
        let x = point(share, 0).x
        ui.rule(x: x, across: inner, Theme.raised)
        let width = ui.size(of: label, .small).x
        let left = min(x - width / 2, inner.right + 6 - width)
        ui.text(label, in: Rect(x: left, y: inner.bottom + 4, width: width, height: 14), Theme.faint, font: .small)
    }

    func gridLine(up share: Double, _ label: String) {
        let y = point(0, share).y
        ui.rule(y: y, across: inner, Theme.raised)
        ui.text(label, in: Rect(x: inner.x - 35, y: y - 7, width: 30, height: 14), Theme.faint, font: .small, .right)
    }

    /// Rounds `value` up to the next number in the series 1, 2, 4, 6, 10, 20, 40 and so on. These numbers suit the top
    /// of an axis, because the grid line halfway up also gets a round label.
    static func roundCeiling(of value: Double) -> Double {
        var decade = 1.0
        while decade * 10 < value, decade < 1e9 { decade *= 10 }
        return decade * ([1, 2, 4, 6].first { $0 * decade >= value } ?? 10)
    }
}
