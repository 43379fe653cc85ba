import Foundation
import Geometry
import Planning
import Settings
import Support

/// The side panel's Scale page. It has the scale rule, the rule's constants, and a plot of scale against distance.
struct ScalePage: Panel {
    let ui: Interface
    let player: Player

    func draw(in column: inout Column) {
        rows.draw("scale.rule", in: &column)
        drawPlot(in: &column)
        ui.heading("Distance rule", in: &column)
        rows.draw(["scale.reference", "scale.min", "scale.max"], in: &column)
        ui.heading("Legible rule", in: &column)
        rows.draw(["scale.pixels", "scale.measure"], in: &column)
    }

    /// Plots a car's scale against its distance. The distance axis is logarithmic and starts at 1 m.
    private func drawPlot(in column: inout Column) {
        let (scene, placement) = (player.project.scene, player.placement)
        let cars = placement.drivers.filter(\.settings.isShown).compactMap { driver in
            driver.car.map { (car: $0, driver: driver) }
        }
        let decades = log10(max(cars.map(\.car.distance).max() ?? 0, 2000)).rounded(.up)
        // The curve is for a car seen from the side. With `scale.measure = "seen"`, the dot of a car seen from another
        // angle lies above the curve.
        let length = player.chosenDriver?.shape.length ?? 4.5
        let curve = (0...96).map { step in
            let share = Double(step) / 96
            let distance = pow(10, share * decades)
            return (share, scene.settings.scale.scale(distance: distance, carLength: length, camera: placement.camera))
        }
        // Under the "legible" rule the scale grows without limit, so the axis is capped to keep the curve readable.
        let highest = scene.settings.scale.rule == .legible ? 3 : curve.map(\.1).max() ?? 1
        let top = Plot.roundCeiling(of: 1.1 * max(highest, cars.map(\.car.scale).max() ?? 0))

        let plot = Plot(ui, in: column.row(140))
        for decade in stride(from: 0, through: decades, by: (decades / 4).rounded(.up)) {
            plot.gridLine(across: decade / decades, Self.text(metres: pow(10, decade)))
        }
        for share in [0, 0.5, 1] { plot.gridLine(up: share, (top * share).trimmed(places: 1) + "×") }
        let visible = curve.prefix(curve.count { $0.1 <= top } + 1)
        ui.line(visible.map { plot.point($0.0, $0.1 / top) }, Theme.accent, width: 2)

        let colors = Dictionary(zip(scene.drivers.map(\.name), scene.markColors)) { first, _ in first }
        for (car, driver) in cars {
            let color = colors[driver.name] ?? Theme.accent
            let spot = plot.point(log10(max(car.distance, 1)) / decades, car.scale / top)
            ui.line([spot, Vector2(spot.x, plot.inner.bottom)], color.withAlpha(0.5), width: 1)
            ui.circle(spot, radius: 6, Theme.field)
            ui.circle(spot, radius: 4, color)
            // Show a caption only for the chosen driver, so that the sliders below do not move when there are several
            // cars.
            guard driver.name == player.chosenDriver?.name else { continue }
            var caption = Rect(x: column.x, y: column.y, width: column.width, height: 18)
            ui.circle(caption.cutLeft(8, gap: 8).centre, radius: 4, color)
            let reading = "\(Self.text(metres: car.distance)) away, drawn at \(car.scale.fixed(2))×"
            ui.text(reading, in: caption.cutRight(ui.size(of: reading).x, gap: 8), Theme.muted)
            ui.text(driver.label.printable, in: caption)
        }
        _ = column.row(18, gap: 4)
    }

    private static func text(metres: Double) -> String {
        metres < 999.5 ? metres.fixed(0) + " m" : (metres / 1000).trimmed(places: 1) + " km"
    }
}
