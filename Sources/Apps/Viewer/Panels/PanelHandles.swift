import Geometry
import Planning
import Settings
import Support

/// Lets the user drag the panels and gauges that are drawn on the video. An outline follows the pointer during the
/// drag, and the panel moves when the button is released.
struct PanelHandles: Panel {
    let ui: Interface
    let player: Player

    /// `area` is where the picture is in the window.
    func draw(over area: Rect) {
        let layout = player.project.scene.layout(at: player.time)
        let zoom = Vector2(area.width / layout.picture.width, area.height / layout.picture.height)
        guard zoom.x > 0, zoom.y > 0 else { return }
        for panel in HUDSettings.Panel.allCases.reversed() {
            guard let frame = layout.frames[panel] else { continue }
            let shown = Rect(
                x: area.x + frame.x * zoom.x, y: area.y + frame.y * zoom.y, width: frame.width * zoom.x,
                height: frame.height * zoom.y)
            let touch = ui.touch("\(panel.rawValue) panel", shown, cursor: .move)
            let drag = touch.isHeld || touch.isReleased ? touch.drag : .zero
            if touch.isLit { ui.clipped(to: area) { ui.stroke(shown.moved(by: drag), Theme.accent) } }
            guard touch.isReleased, drag.length > 2 else { continue }
            let place = layout.place(of: frame.moved(by: Vector2(drag.x / zoom.x, drag.y / zoom.y)))
            player.perform(.set(panel.key, .list([place.x, place.y].map { .number(($0 * 1000).rounded() / 1000) })))
        }
    }
}
