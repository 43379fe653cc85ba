import Geometry
import Settings
import Support

extension Scene {
    /// Returns the panels' positions in a picture that has the same size as the video.
    package func layout(at videoTime: TimeSpan) -> Layout { layout(for: placement(at: videoTime)).layout }

    func layout(for placement: Placement) -> (status: StatusPanel?, layout: Layout) {
        let hud = settings.hud
        // If the scene has gauges but no drivers, the status panel would only read "Waiting for the driver". So it is
        // hidden unless the scene sets `hud.status`.
        let isIdle = settings.drivers.isEmpty && !hud.gauges.isEmpty && !settings.given.contains("hud.status")
        let status = hud.isShown && hud.status && !isIdle ? statusPanel(for: placement) : nil
        let isAtTop = hud.places[.status]?.y ?? 0 < 0.02
        var layout = Layout(size: placement.camera.size, topInset: isAtTop ? status?.frame.bottom ?? 0 : 0)
        guard hud.isShown else { return (nil, layout) }
        layout.frames[.status] = status?.frame

        var sizes = gaugeSizes.mapValues { $0 * (layout.unit * hud.size) }
        (sizes[.map], sizes[.color]) = (hud.map ? layout.mapSize : nil, hud.color ? layout.probeSize : nil)
        let panels = HUDSettings.Panel.allCases
        for panel in panels.filter({ hud.places[$0] != nil }) + panels.filter({ hud.places[$0] == nil }) {
            guard let size = sizes[panel] else { continue }
            layout.frames[panel] =
                hud.places[panel].map { layout.frame(of: size, at: $0) }
                ?? layout.freeFrame(of: size, near: panel.home(in: layout.picture))
        }
        let (safe, margin) = (layout.safeArea, 16 * layout.unit)
        let along = [layout.frames[.lap], layout.frames[.delta]].compactMap { $0 }.filter { $0.y < safe.y + margin }
        let top = along.reduce(safe.y) { max($0, min($1.bottom + margin, safe.centre.y)) }
        layout.safeArea = Rect(x: safe.x, y: top, width: safe.width, height: safe.height - (top - safe.y))
        return (status, layout)
    }
}

extension Layout {
    /// The gap between two panels, and between a panel and the picture's edge, in pixels.
    private var margin: Double { 16 * unit }
    private var room: Rect { picture.inset(by: margin) }

    /// Returns the `hud.place` value that puts a panel at `frame`, or as close to `frame` as the picture allows.
    package func place(of frame: Rect) -> Vector2 {
        func share(_ offset: Double, of slack: Double) -> Double { slack > 1 ? (offset / slack).clamped(to: 0...1) : 0 }
        return Vector2(
            share(frame.x - room.x, of: room.width - frame.width),
            share(frame.y - room.y, of: room.height - frame.height))
    }

    /// Returns a panel's frame. If its size is a whole number of pixels, its position is rounded too, so that its edges
    /// are sharp.
    private func frame(of size: Vector2, x: Double, y: Double) -> Rect {
        let isWhole = size.x == size.x.rounded() && size.y == size.y.rounded()
        return Rect(x: isWhole ? x.rounded() : x, y: isWhole ? y.rounded() : y, width: size.x, height: size.y)
    }

    fileprivate func frame(of size: Vector2, at place: Vector2) -> Rect {
        let (x, y) = (room.x + (room.width - size.x) * place.x, room.y + (room.height - size.y) * place.y)
        return frame(of: size, x: x, y: y)
    }

    /// Returns the frame nearest to `home` that overlaps no other panel. Moving the frame sideways is preferred to
    /// moving it up or down.
    func freeFrame(of size: Vector2, near home: Vector2) -> Rect {
        let wanted = frame(of: size, at: home)
        let taken = HUDSettings.Panel.allCases.compactMap { frames[$0] }
        let columns: [Double] = [wanted.x] + taken.flatMap { [$0.x - margin - size.x, $0.right + margin] }
        let rows: [Double] = [wanted.y] + taken.flatMap { [$0.y - margin - size.y, $0.bottom + margin] }
        var best = (frame: wanted, cost: Double.infinity)
        for x in columns {
            for y in rows {
                let frame = frame(of: size, x: x, y: y)
                let cost = 0.3 * abs(frame.x - wanted.x) + abs(frame.y - wanted.y)
                guard cost < best.cost, room.inset(by: -1).encloses(frame),
                    !taken.contains(where: frame.inset(by: -margin / 2).overlaps)
                else { continue }
                best = (frame, cost)
            }
        }
        return best.frame
    }
}

extension HUDSettings.Panel {
    /// Returns the panel's default position, which is used if no other panel is there.
    fileprivate func home(in picture: Rect) -> Vector2 {
        switch self {
        case .status, .lap: Vector2(0, 0)
        case .delta: Vector2(picture.width > picture.height ? 0.5 : 1, 0)
        case .map: Vector2(1, 1)
        case .color, .speed, .g, .channels: Vector2(0, 1)
        }
    }
}
