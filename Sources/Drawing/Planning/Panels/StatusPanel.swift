import Geometry
import Support

/// The translucent band across the picture that displays the tracking status, the distance and the address.
struct StatusPanel {
    struct Field {
        let name: String
        let value: String
        var widest = ""
    }

    /// The row height and the text size are multiples of `Layout.unit`.
    private static let rowHeight = 44.0
    private static let textSize = 26.0

    let frame: Rect
    /// The panel's parts. Each part is a separate shape, so that the renderer repaints only the parts that change.
    let shapes: [FlatShape]

    /// Places the status on the left and `figures` on the right. The address goes between them in a wide picture, or on
    /// a second row in a narrow picture. `level` is the panel's vertical position, from 0 at the top of the picture to
    /// 1 at the bottom.
    init(status: (text: String, lamp: Color), figures: [Field], address: Field?, layout: Layout, level: Double) {
        let (unit, safe) = (layout.unit, layout.safeArea)
        let rows = address != nil && safe.width < 1700 * unit ? 2 : 1
        let height = (Self.rowHeight * Double(rows) + 14) * unit
        let frame = Rect(x: safe.x, y: safe.y + (safe.height - height) * level, width: safe.width, height: height)
        let (left, right, size) = (safe.x + 50 * unit, safe.right - 24 * unit, Self.textSize * unit)
        func middle(ofRow row: Int) -> Double { frame.y + (7 + Self.rowHeight * (Double(row) + 0.5)) * unit }
        func texts(_ field: Field, from x: Double, to end: Double, row: Int = 0) -> [FlatText] {
            let name = FlatText(field.name + ":", at: Vector2(x, middle(ofRow: row)), size: size, color: Layout.dimText)
            let start = name.anchor + Vector2(name.width + 0.35 * size, 0)
            let value = FlatText.shortened(field.value, toEms: max((end - start.x) / size / 1.06, 8))
            return [name, FlatText(value, at: start, size: size, isBold: true)]
        }

        var all = texts(Field(name: "Status", value: status.text), from: left, to: right)
        var edge = right
        for figure in figures.reversed() {
            // Reserve room for the widest usual value, so that the name does not move as the digits change.
            let value = max(FlatText.ems(of: figure.value), FlatText.ems(of: figure.widest)) * 1.06
            edge -= (FlatText.ems(of: figure.name + ":") + 0.35 + value) * size
            all += texts(figure, from: edge, to: right)
            edge -= size
        }
        if let address {
            all +=
                rows == 1
                ? texts(address, from: left + 20 * size, to: edge) : texts(address, from: left, to: right, row: 1)
        }

        self.frame = frame
        shapes =
            [
                .box(frame, radius: 14 * unit, fill: Layout.panel),
                .circle(Vector2(frame.x + 28 * unit, middle(ofRow: 0)), radius: 7 * unit, fill: status.lamp),
            ] + all.map(FlatShape.text)
    }
}

extension Scene {
    /// Returns the status and its lamp's colour. The lamp is green only if every filmed driver's real car is seen,
    /// because a position from GPS alone can be on a stranger's car.
    private func status(of placement: Placement) -> (text: String, lamp: Color) {
        let (green, blue, amber) = (Color(hex: 0x3DDC84), Color(hex: 0x5AB0FF), Color(hex: 0xFFC21A))
        guard placement.status == .tracking else {
            return (placement.status.rawValue, placement.status == .signalLost ? Color(hex: 0xFF5252) : amber)
        }
        let filmed = zip(drivers, placement.drivers).filter { $0.isFilmed && $0.settings.isShown && $1.car != nil }
        let seen = filmed.count { $1.object != nil }
        if filmed.contains(where: { !$0.0.sightings.candidates(at: placement.videoTime).isEmpty }) {
            return ("Several cars fit", amber)
        }
        if filmed.isEmpty { return (placement.status.rawValue, green) }
        if seen == filmed.count { return (seen == 1 ? "Car in sight" : "Cars in sight", green) }
        return (seen == 0 ? "Tracking by GPS" : "\(seen) of \(filmed.count) in sight", blue)
    }

    /// Builds the status panel. Its distance, gap and address describe the nearest car.
    func statusPanel(for placement: Placement) -> StatusPanel {
        let tracked = placement.drivers.filter { $0.settings.isShown && $0.car != nil }
        let nearest = tracked.min { $0.car?.distance ?? 0 < $1.car?.distance ?? 0 }
        let distance = nearest?.car.map { settings.hud.units.distance($0.distance) }
        let widest = settings.hud.units.distance(999)
        var figures = [StatusPanel.Field(name: "Distance", value: distance ?? "–", widest: widest)]
        if isOnCircuit {
            let gap = nearest?.gap.map { $0.signed(places: 2) + " s" }
            figures.insert(StatusPanel.Field(name: "Gap", value: gap ?? "–", widest: "+0.00 s"), at: 0)
        }
        let place = nearest?.car.flatMap { address(at: $0.pose.coordinate) }
        return StatusPanel(
            status: status(of: placement), figures: figures,
            address: map.streets.map { _ in StatusPanel.Field(name: "Address", value: place ?? "–") },
            layout: Layout(size: placement.camera.size), level: settings.hud.places[.status]?.y ?? 0)
    }
}
