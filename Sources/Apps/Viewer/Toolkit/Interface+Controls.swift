import CWindow
import Geometry
import Planning
import Support

/// The controls do not store their values. Each function draws a control, and returns any change that the user made.
extension Interface {
    enum Emphasis { case plain, primary, quiet }

    func button(
        _ name: String, _ title: String, _ area: Rect, _ emphasis: Emphasis = .plain, isEnabled: Bool = true,
        help: String? = nil
    ) -> Bool {
        let touch = touch(name, area, help: help)
        let isLit = touch.isLit && isEnabled
        let isPrimary = emphasis == .primary && isEnabled
        if isPrimary {
            fill(area, isLit ? Theme.accentHovered : Theme.accent, radius: Theme.radius)
        } else if emphasis != .quiet || isLit {
            fill(area, isLit ? Theme.hovered : Theme.raised, radius: Theme.radius)
        }
        let color = isPrimary ? Theme.onAccent : isEnabled ? Theme.text : Theme.faint
        text(title, in: area.inset(4, 0), color, font: isPrimary ? .strong : .body, .centre)
        return touch.isClicked && isEnabled
    }

    func button(
        _ name: String, _ icon: Icon, _ area: Rect, isOn: Bool = false, isEnabled: Bool = true,
        color: Color = Theme.text, help: String
    ) -> Bool {
        let touch = touch(name, area, help: help)
        if touch.isLit, isEnabled { fill(area, Theme.hovered, radius: Theme.radius) }
        draw(icon, at: area.centre, isOn ? Theme.accent : !isEnabled ? Theme.track : touch.isLit ? Theme.text : color)
        return touch.isClicked && isEnabled
    }

    func toggle(_ name: String, _ area: Rect, isOn: Bool) -> Bool? {
        let touch = touch(name, area)
        let pill = Rect(x: area.right - 30, y: area.centre.y - 8, width: 30, height: 16)
        fill(pill, isOn ? (touch.isLit ? Theme.accentHovered : Theme.accent) : Theme.track, radius: 8)
        circle(Vector2(isOn ? pill.right - 8 : pill.x + 8, pill.centre.y), radius: 6, isOn ? Theme.panel : Theme.muted)
        return touch.isClicked ? !isOn : nil
    }

    /// Draws a segmented control, which is a row of choices. Returns the new choice if the user clicked one.
    func segments(_ name: String, _ area: Rect, _ choices: [String], chosen: String?) -> String? {
        fill(area, Theme.field, radius: Theme.radius + 1)
        var picked: String?
        for (choice, cell) in zip(choices, area.inset(2, 2).columns(choices.count)) {
            let touch = touch("\(name) \(choice)", cell)
            if choice == chosen { fill(cell, Theme.hovered, radius: Theme.radius - 1) }
            text(choice.sentenceCased, in: cell, choice == chosen || touch.isLit ? Theme.text : Theme.muted, .centre)
            if touch.isClicked, choice != chosen { picked = choice }
        }
        return picked
    }

    /// Draws a drop-down menu. Returns the choice that the user clicked, if any.
    func menu(
        _ name: String, _ area: Rect, _ choices: [String], chosen: String, title: (String) -> String = \.sentenceCased
    ) -> String? {
        let opener = touch(name, area)
        var face = area
        fill(area, opener.isLit ? Theme.hovered : Theme.raised, radius: Theme.radius)
        draw(.open, at: face.cutRight(22).centre - Vector2(2, 0), Theme.muted)
        _ = face.cutLeft(8)
        text(title(chosen), in: face)
        if opener.isClicked { openPopup(name + " list") }

        var picked: String?
        let height = Double(choices.count) * 26 + 8
        let top = area.bottom + height + 8 < bounds.bottom ? area.bottom + 2 : area.y - height - 2
        popup(name + " list", Rect(x: area.x, y: top, width: area.width, height: height)) { box in
            var rows = box.inset(4, 4)
            for choice in choices {
                let row = rows.cutTop(26)
                let touch = touch("\(name) \(choice)", row)
                if touch.isLit { fill(row, Theme.hovered, radius: 4) }
                text(title(choice), in: row.inset(5, 0), choice == chosen ? Theme.accent : Theme.text)
                if touch.isClicked { picked = choice }
            }
            return picked != nil
        }
        return picked
    }

    /// Draws a colour swatch that opens a colour picker. Returns the new colour if the user changed it.
    func colorWell(_ name: String, _ area: Rect, _ color: Color?) -> Color? {
        let opener = touch(name, area)
        fill(area, color ?? Theme.field, radius: 4)
        stroke(area, opener.isLit ? Theme.text : Theme.track, radius: 4)
        if color == nil { line([area.point(0.2, 0.8), area.point(0.8, 0.2)], Theme.faint) }
        if opener.isClicked { openPopup(name + " picker") }

        var picked: Color?
        popup(name + " picker", Rect(x: area.x, y: area.bottom + 4, width: 220, height: 200)) { box in
            let start = color ?? Theme.accent
            var channels = [start.red, start.green, start.blue].map(Float.init)
            if cw_color_picker(box.inset(12, 12).native, &channels) {
                picked = Color(red: Double(channels[0]), green: Double(channels[1]), blue: Double(channels[2]))
            }
            return false
        }
        return picked
    }

    func progressBar(_ area: Rect, _ share: Double) {
        var bar = area.sized(height: 4)
        fill(bar, Theme.track, radius: 2)
        fill(bar.cutLeft(bar.width * share), Theme.accent, radius: 2)
    }

    /// Draws a slider, and returns the new value if the user moved it. Pressing the track moves the knob to the
    /// pointer. While Shift is held, the knob moves a tenth as far as the pointer.
    func slider(_ name: String, _ area: Rect, _ value: Double, scale fresh: SliderScale, isDimmed: Bool = false)
        -> Double?
    {
        let touch = touch(name, area)
        let track = area.inset(6, 0).sized(height: 3)
        let pointerShare = (pointer.x - track.x) / max(track.width, 1)
        if touch.isPressed {
            let isOnKnob = abs(pointerShare - fresh.share(of: value)) * track.width <= 8
            let share = isOnKnob || isShiftDown ? fresh.share(of: value) : pointerShare
            grip = SliderGrip(scale: fresh, share: share, pointerShare: pointerShare, hasMoved: share == pointerShare)
        }
        var moved: Double?
        if touch.isHeld { moved = grip?.follow(pointerShare, isFine: isShiftDown) }

        let scale = touch.isHeld ? grip?.scale ?? fresh : fresh
        let (knob, origin) = (scale.share(of: moved ?? value), scale.originShare)
        let filled = Rect(
            x: track.point(min(knob, origin), 0).x, y: track.y, width: abs(knob - origin) * track.width, height: 3)
        fill(track, Theme.track, radius: 1.5)
        fill(filled, isDimmed ? Theme.faint : Theme.accent, radius: 1.5)
        circle(track.point(knob, 0.5), radius: touch.isLit ? 7 : 6, isDimmed && !touch.isLit ? Theme.muted : Theme.text)
        return moved == value ? nil : moved
    }
}

extension String {
    var sentenceCased: String { prefix(1).uppercased() + dropFirst() }
}
