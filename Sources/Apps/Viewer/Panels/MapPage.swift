import Foundation
import Geometry
import Planning
import Renderer
import Settings
import Support

/// The side panel's Map page, which is painted in the same way as the map inset in an export. The user can pan and
/// zoom, click a car's pin for details, and drag the bullseye that marks the rider.
final class MapPage: Panel {
    /// The inputs to painting the map. The map is repainted only when they change.
    private struct Content: Equatable {
        let view: MapView
        let state: MapState
        let revision: Int
    }

    private enum Gesture {
        case pan(from: MapView)
        /// The user is dragging the rider's marker. `from` is the map pixel where the marker was when the drag began.
        case moveRider(from: Vector2)
    }

    /// If the pointer moves less than this distance, in points, the gesture is a click and not a drag.
    private static let dragThreshold = 5.0
    /// The minimum time between repaints of the map during playback. The limit saves processor time for the video.
    private static let paintInterval = TimeSpan.seconds(0.1)
    private static let painter = Locked(FlatPainter())

    let ui: Interface
    let player: Player
    private let texture = Texture()
    private let painting: LatestWorker<RGBAImage>
    private var painted: (content: Content, time: TimeSpan)?
    /// The view that the user chose, or nil while the map fits the tracks automatically.
    private var chosenView: MapView?
    private var gesture: Gesture?
    private var isDragging = false
    private var calloutName: String?

    init(ui: Interface, player: Player) {
        (self.ui, self.player) = (ui, player)
        painting = LatestWorker(wake: player.wake)
    }

    /// The number of pixels in the unit that sizes the map's shapes. In an exported 1080p picture the unit is one
    /// pixel.
    private var unit: Double { 0.85 * ui.density }

    /// Copies a newly painted map into the texture. Returns false if there is no new map.
    func takePainting() -> Bool {
        guard case .success(let image) = painting.takeOutcome() else { return false }
        texture.fill(with: image)
        return true
    }

    func draw(in bounds: Rect) {
        var area = bounds
        _ = area.cutLeft(1)
        let footer = area.cutBottom(30).inset(12, 0)
        let size = PixelSize(
            width: (area.width * ui.density).integer(in: 1...8192),
            height: (area.height * ui.density).integer(in: 1...8192))
        let scene = player.project.scene
        let state = scene.mapState(at: player.time)
        chosenView?.frame = Rect(size)
        var view = chosenView ?? scene.mapView(for: state, in: Rect(size))

        texture.draw(in: area)
        drawButtons(in: area, view: view)
        let pointer = (ui.pointer - area.corner) * ui.density
        let touch = ui.touch("map", area, cursor: cursor(at: pointer, state: state, view: view))
        follow(touch, at: pointer, state: state, view: view)
        view = chosenView ?? view
        paint(Content(view: view, state: state, revision: player.revision), size)

        func point(_ place: Coordinate) -> Vector2 { area.corner + view.pixel(of: place) / ui.density }
        if let rider = state.rider { ui.note("map rider", at: point(rider.coordinate)) }
        for pin in state.pins {
            let head = point(pin.coordinate) - Vector2(0, 18)
            ui.note("map pin \(pin.name)", at: head)
            if pin.name == calloutName, area.contains(head) { drawCallout(for: pin, at: head, within: area) }
        }
        if touch.isLit, let place = view.coordinate(at: pointer) {
            ui.text("\(place.latitude.fixed(6)), \(place.longitude.fixed(6))", in: footer, font: .small)
        } else {
            let hint =
                state.rider?.isMovable == true ? "Drag the bullseye to move the camera" : "Click a pin for details"
            ui.text(hint + "; scroll to zoom", in: footer, Theme.faint, font: .small)
        }
    }

    private func cursor(at pointer: Vector2, state: MapState, view: MapView) -> Interface.Cursor? {
        if isDragging || isOnBullseye(pointer, state: state, view: view) { return .move }
        return state.pin(at: pointer, in: view, unit: unit) == nil ? nil : .hand
    }

    private func isOnBullseye(_ pointer: Vector2, state: MapState, view: MapView) -> Bool {
        state.rider?.isMovable == true && state.isRider(at: pointer, in: view, unit: unit)
    }

    private func follow(_ touch: Interface.Touch, at pointer: Vector2, state: MapState, view: MapView) {
        if touch.wheel != 0, gesture == nil { chosenView = view.zoomed(by: pow(1.3, touch.wheel), about: pointer) }
        if touch.isPressed {
            let rider = isOnBullseye(pointer, state: state, view: view) ? state.rider : nil
            gesture = rider.map { .moveRider(from: view.pixel(of: $0.coordinate)) } ?? .pan(from: view)
        }
        guard touch.isHeld else {
            if touch.isReleased, !isDragging {
                let name = state.pin(at: pointer, in: view, unit: unit)?.name
                calloutName = name == calloutName ? nil : name
            }
            (gesture, isDragging) = (nil, false)
            return
        }
        isDragging = isDragging || touch.drag.length >= Self.dragThreshold
        guard isDragging, let gesture else { return }
        switch gesture {
        case .pan(let start): chosenView = start.panned(by: touch.drag * ui.density)
        case .moveRider(let start):
            // Freeze the view during the drag. Otherwise the map would keep refitting itself, and would slide away
            // under the pointer.
            chosenView = view
            guard let place = view.coordinate(at: start + touch.drag * ui.density) else { return }
            let degrees = [place.latitude, place.longitude].map { SettingValue.number(($0 * 1e7).rounded() / 1e7) }
            player.perform(.set("rider.position", .list(degrees)))
        }
    }

    private func paint(_ content: Content, _ size: PixelSize) {
        let now = TimeSpan.uptime
        guard content != painted?.content else { return }
        if let painted, player.playback.isRunning, gesture == nil, now < painted.time + Self.paintInterval { return }
        painted = (content, now)
        painting.submit { [scene = player.project.scene, unit] in
            let shapes = scene.mapShapes(for: content.state, in: content.view, unit: unit)
            return Self.painter.withLock { $0.picture(of: shapes, size: size) }
        }
    }

    private func drawButtons(in area: Rect, view: MapView) {
        var stack = Rect(x: area.right - 38, y: area.y + 10, width: 28, height: 84)
        ui.fill(stack, Theme.raised, radius: Theme.radius)
        for (icon, help, factor) in [(Icon.plus, "Zoom in", 1.6), (.minus, "Zoom out", 1 / 1.6)]
        where ui.button(help, icon, stack.cutTop(28), help: help) {
            chosenView = view.zoomed(by: factor, about: view.frame.centre)
        }
        if ui.button("Fit the map", .fit, stack, isEnabled: chosenView != nil, help: "Fit the tracks") {
            chosenView = nil
        }
    }

    private func drawCallout(for pin: MapState.Pin, at head: Vector2, within area: Rect) {
        let scene = player.project.scene
        let units = scene.settings.hud.units
        let facts = [pin.distance.map { units.distance($0) + " away" }, units.speed(pin.speed)].compactMap { $0 }
        let lines = [facts.joined(separator: " · "), scene.address(at: pin.coordinate)?.printable].compactMap { $0 }
        let widest = (lines.map { ui.size(of: $0).x } + [ui.size(of: pin.label.printable, .strong).x]).max() ?? 0
        var box = Rect(x: 0, y: 0, width: min(widest + 24, area.width - 16), height: Double(lines.count) * 18 + 36)
        box.x = max(min(head.x - box.width / 2, area.right - box.width - 8), area.x + 8)
        let isAbove = head.y - 20 - box.height > area.y
        box.y = isAbove ? head.y - 20 - box.height : head.y + 28
        let base = Vector2(max(min(head.x, box.right - 12), box.x + 12), isAbove ? box.bottom - 1 : box.y + 1)
        ui.fill(box, Theme.text, radius: 7)
        ui.fill(convex: [base - Vector2(7, 0), base + Vector2(7, 0), base + Vector2(0, isAbove ? 8 : -8)], Theme.text)
        ui.note("map callout", at: box.centre)
        var rows = box.inset(12, 8)
        ui.text(pin.label.printable, in: rows.cutTop(20), Theme.stage, font: .strong)
        for line in lines { ui.text(line, in: rows.cutTop(18), Theme.raised) }
    }
}
