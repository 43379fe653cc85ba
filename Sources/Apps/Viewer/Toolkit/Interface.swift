import CWindow
import Geometry
import Planning
import Platform
import Support

/// Draws the window's controls and reads the pointer. It is an immediate-mode interface, so every control must be drawn
/// again in each frame.
final class Interface {
    /// How the pointer is interacting with one control in this frame.
    struct Touch {
        fileprivate let native: CWTouch

        var isHovered: Bool { native.hovered }
        var isPressed: Bool { native.pressed }
        var isHeld: Bool { native.held }
        var isReleased: Bool { native.released }
        var isClicked: Bool { native.released && native.hovered }
        var isLit: Bool { native.hovered || native.held }
        /// How far the pointer has moved since the mouse button was pressed.
        var drag: Vector2 { Vector2(native.drag) }
        /// How far the mouse wheel has turned, in notches. Turning it away from the user gives a positive value.
        var wheel: Double { native.wheel }
    }

    typealias Cursor = CWCursor

    private static let tooltipDelay = TimeSpan.seconds(0.5)

    /// The rectangle of each control that was drawn in the last frame, keyed by the control's name.
    private(set) var controls: [String: Rect] = [:]
    /// The time at which the window must be redrawn even if there is no input, for example to show a tooltip.
    private(set) var redrawTime: TimeSpan?
    /// The slider that is being dragged. It keeps its scale until it is released.
    var grip: SliderGrip?

    private var tooltip: (text: String, area: Rect)?
    private var hover: (area: Rect, since: TimeSpan)?

    var bounds: Rect { Rect(x: 0, y: 0, width: cw_size().x, height: cw_size().y) }
    /// The number of pixels in one point.
    var density: Double { cw_density() }
    var pointer: Vector2 { Vector2(cw_pointer()) }
    /// How far the mouse wheel has turned in this frame, in notches, whichever control is under the pointer.
    var wheel: Double { cw_wheel() }
    var isShiftDown: Bool { cw_is_shift_down() }
    /// Whether the user is holding the mouse button down on a control, or is editing a text field.
    var isInteracting: Bool { cw_is_interacting() }

    func frame(_ content: () -> Void) {
        (controls, tooltip, redrawTime) = ([:], nil, nil)
        content()
        drawTooltip()
    }

    /// Copies text to the clipboard.
    func copy(_ text: String) { cw_copy(text) }

    func redraw(at time: TimeSpan) { redrawTime = min(redrawTime ?? time, time) }

    /// Makes an area respond to the pointer. If two areas overlap, the one that was added first gets the input.
    @discardableResult
    func touch(_ name: String, _ area: Rect, help: String? = nil, cursor: Cursor? = nil) -> Touch {
        controls[name] = area
        let touch = Touch(native: cw_touch(name, area.native))
        if let help, touch.isHovered, !touch.isHeld { tooltip = (help, area) }
        if let cursor, touch.isLit { cw_set_cursor(cursor) }
        return touch
    }

    /// Adds a tooltip to one part of a control. Unlike `touch`, this does not take clicks away from the control.
    func explain(_ area: Rect, of control: Touch, _ help: String) {
        if control.isHovered, !control.isHeld, area.contains(pointer) { tooltip = (help, area) }
    }

    /// Records a named position in `controls`, so that tests can find an item that is not itself a control.
    func note(_ name: String, at spot: Vector2) { controls[name] = Rect(x: spot.x, y: spot.y, width: 0, height: 0) }

    /// Draws a text field. Returns the new text when an edit ends, by Enter or by leaving the field. If the text is too
    /// long, its end is shown, because that is where a path has the file's name.
    func textField(_ name: String, _ area: Rect, _ text: String, hint: String = "", unit: String = "") -> String? {
        controls[name] = area
        let field = cw_text_field(name, area.native, text)
        if !field.is_editing {
            let (shown, room) = (text.isEmpty ? hint : text.printable, area.inset(7, 0))
            self.text(shown, in: room, text.isEmpty ? Theme.faint : Theme.text, keepsEnd: true)
            if size(of: shown + " " + unit).x < room.width { self.text(unit, in: room, Theme.faint, .right) }
        }
        return field.entered.map { String(cString: $0) }
    }

    /// Draws a column of rows, which scrolls if it is taller than `area`.
    func scrolling(_ name: String, _ area: Rect, _ content: (inout Column) -> Void) {
        let top = cw_begin_scroll(name, area.native)
        var column = Column(x: area.x + Theme.margin, y: top + 12, width: max(area.width - 2 * Theme.margin, 0))
        content(&column)
        cw_end_scroll(column.y + 8)
    }

    func openPopup(_ name: String) { cw_open_popup(name) }

    /// Draws an open popup, moved to lie within the window. `content` returns true to close it.
    func popup(_ name: String, _ wanted: Rect, isModal: Bool = false, _ content: (Rect) -> Bool) {
        let area = withinWindow(wanted)
        guard cw_begin_popup(name, area.native, isModal) else { return }
        cw_end_popup(content(area))
    }

    /// Draws a modal dialog in the middle of the window while `isShown` is true.
    func dialog(_ name: String, isShown: Bool, width: Double, height: Double, _ content: (Rect) -> Void) {
        if isShown { openPopup(name) }
        popup(name, bounds.sized(width: width, height: height), isModal: true) { area in
            content(area.inset(24, 20))
            return !isShown
        }
    }

    private func withinWindow(_ area: Rect) -> Rect {
        var moved = area
        moved.x = max(min(area.x, bounds.right - area.width - 6), 0)
        moved.y = max(min(area.y, bounds.bottom - area.height - 6), 0)
        return moved
    }

    private func drawTooltip() {
        guard let tooltip else {
            hover = nil
            return
        }
        let since = hover.flatMap { $0.area == tooltip.area ? $0.since : nil } ?? .uptime
        hover = (tooltip.area, since)
        guard TimeSpan.uptime >= since + Self.tooltipDelay else { return redraw(at: since + Self.tooltipDelay) }
        let size = size(of: tooltip.text, wrap: 270)
        var box = Rect(x: tooltip.area.x, y: tooltip.area.bottom + 6, width: size.x + 20, height: size.y + 14)
        if box.bottom > bounds.bottom - 6 { box.y = tooltip.area.y - box.height - 6 }
        box = withinWindow(box)
        cw_draw_on_top(true)
        fill(box, Theme.hovered, radius: Theme.radius)
        paragraph(tooltip.text, at: box.corner + Vector2(10, 7), width: 270, Theme.text)
        cw_draw_on_top(false)
    }
}

/// Lays out rows from top to bottom. Each call to `row` returns the next row's rectangle.
struct Column {
    let x: Double
    var y: Double
    let width: Double

    mutating func row(_ height: Double = Theme.controlHeight, gap: Double = 8) -> Rect {
        defer { y += height + gap }
        return Rect(x: x, y: y, width: width, height: height)
    }
}
