import Geometry
import Planning
import Settings
import Support

/// Draws the split picture of an A/B comparison. A is on the left of a divider and B is on the right, and each side has
/// a caption.
struct Wipe: Panel {
    private static let mostDifferences = 3
    /// The position of the divider's grip, as a fraction of the picture's height from the top. It is well below the
    /// horizon, so that it does not cover the cars.
    private static let gripHeight = 0.86

    let ui: Interface
    let player: Player

    /// Draws `held`, which is A's picture, over the left part of `area`. Returns the part where B is still visible.
    /// `whole` is where the whole picture lies, which reaches beyond `area` when it is magnified.
    func draw(_ held: Texture, at whole: Rect, over area: Rect) -> Rect {
        guard let comparison = player.comparison else { return area }
        func place(of share: Double) -> Double { (area.point(share, 0).x * ui.density).rounded() / ui.density }
        let handle = Rect(x: place(of: comparison.share) - 8, y: area.y, width: 16, height: area.height)
        let touch = ui.touch("wipe", handle, cursor: .sideways)
        if touch.isHeld || touch.isReleased, touch.drag != .zero {
            player.perform(.moveWipe(share: (ui.pointer.x - area.x) / area.width))
        }
        let x = place(of: player.comparison?.share ?? comparison.share)
        var right = area
        let left = right.cutLeft(x - area.x)
        let (a, b) = (comparison.editor.settings, player.editor.settings)
        ui.clipped(to: left) {
            held.draw(in: whole)
            caption(comparison.isSettled ? "A" : "A, loading", a.caption(against: b), in: left, .right)
        }
        ui.clipped(to: right) { caption("B", b.caption(against: a), in: right, .left) }
        ui.clipped(to: area) { drawDivider(at: Vector2(x, area.centre.y), height: area.height, isLit: touch.isLit) }
        return right
    }

    private func drawDivider(at centre: Vector2, height: Double, isLit: Bool) {
        let (color, shade) = (isLit ? Theme.accent : Color.white, Color.black.withAlpha(0.45))
        ui.fill(Rect(centre: centre, width: 4, height: height), shade)
        ui.fill(Rect(centre: centre, width: 2, height: height), color)
        let grip = centre + Vector2(0, height * (Self.gripHeight - 0.5))
        ui.circle(grip, radius: 10, shade)
        ui.circle(grip, radius: 9, color)
        for side in [1.0, -1] {
            let corners = [Vector2(2 * side, -3.5), Vector2(6 * side, 0), Vector2(2 * side, 3.5)]
            ui.fill(convex: corners.map { grip + $0 }, Theme.panel)
        }
    }

    /// Draws one side's caption: "A" or "B", and below that the settings that differ from the other side's. The caption
    /// is placed beside the divider's grip, where it does not cover the status panel.
    private func caption(_ title: String, _ values: [String], in side: Rect, _ edge: Interface.Justification) {
        let listed = values.count > Self.mostDifferences ? values.prefix(Self.mostDifferences - 1) : values[...]
        var lines = listed.map(\.printable)
        if listed.count < values.count { lines.append("and \(values.count - listed.count) more") }

        let widest = lines.map { ui.size(of: $0, .small).x }.reduce(ui.size(of: title, .strong).x, max)
        let width = min(widest, 220) + 16
        let x = edge == .left ? side.x + 18 : side.right - 18 - width
        let height = 24 + 16 * Double(lines.count)
        let y = min(side.point(0, Self.gripHeight).y - height / 2, side.bottom - height)
        let box = Rect(x: x, y: y, width: width, height: height)
        ui.note("caption " + title, at: box.centre)
        ui.fill(box, Color.black.withAlpha(0.8), radius: Theme.radius)
        var rows = box.inset(8, 3)
        ui.text(title, in: rows.cutTop(18), font: .strong, edge)
        for line in lines { ui.text(line, in: rows.cutTop(16), font: .small, edge) }
    }
}
