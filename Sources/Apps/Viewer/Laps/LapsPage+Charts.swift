import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks

extension LapsPage {
    /// A click on the map must be within this many points of the circuit.
    private static let mapReach = 20.0

    /// Draws the two laps' speeds, and below them the time lost, both against the distance from the line.
    func drawCharts(of report: LapReport, in bounds: Rect) {
        var area = bounds
        let speeds: [(values: [Double], color: Color)] = [
            (report.points.map { units.speedFigure($0.other.speed) }, Self.rival),
            (report.points.map { units.speedFigure($0.own.speed) }, Self.own),
        ]
        let upper = area.cutTop(area.height * 0.55)
        _ = area.cutTop(6)
        drawChart("speed", unit: units.speedUnit, speeds, step: 10, of: report, in: upper)
        drawChart("time lost", unit: "s", [(report.points.map(\.lost), Self.own)], step: 0.2, of: report, in: area)
    }

    /// The ends of the value axis are multiples of `step`. The distance axis is labelled with the corners' numbers.
    private func drawChart(
        _ name: String, unit: String, _ curves: [(values: [Double], color: Color)], step: Double, of report: LapReport,
        in area: Rect
    ) {
        let all = curves.flatMap(\.values)
        // The lost time starts at exactly zero, so a dip below it that is too small to see does not add a step.
        let low = ((all.min() ?? 0) / step + 0.1).rounded(.down) * step
        let high = max(((all.max() ?? 0) / step).rounded(.up) * step, low + step)
        let (plot, length) = (Plot(ui, in: area), max(report.circuit.length, 1))
        for share in [0, 0.5, 1] { plot.gridLine(up: share, low.mixed(with: high, share).trimmed(places: 1)) }
        if low < 0, high > 0 { ui.rule(y: plot.point(0, low / (low - high)).y, across: plot.inner, Theme.track) }
        var labelled = -Double.infinity
        for corner in report.circuit.corners {
            // A number that would touch the previous one is left out.
            let x = plot.point(corner.apex / length, 0).x
            let hasRoom = x - labelled > ui.size(of: "\(corner.number)", .small).x + 3
            plot.gridLine(across: corner.apex / length, hasRoom ? "\(corner.number)" : "")
            if hasRoom { labelled = x }
        }
        let every = report.points.count / plot.inner.width.integer(in: 1...10_000) + 1
        let shown = Array(stride(from: 0, to: report.points.count - 1, by: every)) + [report.points.count - 1]
        for (values, color) in curves {
            ui.line(
                shown.map { plot.point(report.points[$0].distance / length, (values[$0] - low) / (high - low)) }, color)
        }

        var caption = "\(name.sentenceCased), \(unit)"
        if let cursor {
            let index = min(report.points.partitionPoint { $0.own.elapsed >= cursor }, report.points.count - 1)
            ui.rule(x: plot.point(report.points[index].distance / length, 0).x, across: plot.inner, Theme.muted)
            let readings = curves.reversed().map { $0.values[index].fixed(step < 1 ? report.places : 0) }
            caption += ": " + readings.joined(separator: " / ")
        }
        let line = Rect(x: plot.inner.x + 4, y: area.y + 1, width: plot.inner.width - 8, height: 12)
        ui.text(caption, in: line, Theme.muted, font: .small)
        guard ui.touch(name + " chart", plot.inner, cursor: .hand).isHeld else { return }
        let distance = (ui.pointer.x - plot.inner.x) / plot.inner.width * length
        perform(.go(elapsed: report.point(atDistance: distance).own.elapsed))
    }

    /// Draws the circuit with its corners' numbers, and the cursor's place on it.
    func drawMap(of report: LapReport, in area: Rect) {
        guard let view = PlanView(of: report.points.map(\.place), in: area) else { return }
        let line = report.points.map { view.point(of: $0.place) }
        ui.line(line, Theme.track, width: 4)
        for span in report.worst.flatMap({ report.circuit.spans(of: $0.corner) }) {
            ui.line(zip(report.points, line).filter { span.contains($0.0.distance) }.map(\.1), Theme.error, width: 4)
        }
        let (start, _, right) = view.pose(on: report.circuit, at: 0)
        ui.line([start - right * 8, start + right * 8], Theme.text, width: 2)
        for corner in report.circuit.corners {
            let spot = view.point(inside: corner, of: report.circuit, by: 13)
            ui.text("\(corner.number)", in: Rect(centre: spot, width: 30, height: 14), font: .small, .centre)
        }
        if let cursor { ui.circle(view.point(of: report.point(after: cursor).place), radius: 5, Self.own) }

        guard ui.touch("circuit", area.inset(-Self.mapReach, -Self.mapReach)).isHeld else { return }
        let misses = line.map { [pointer = ui.pointer] in ($0 - pointer).length }
        guard let nearest = misses.indices.min(by: { misses[$0] < misses[$1] }), misses[nearest] < Self.mapReach else {
            return
        }
        perform(.go(elapsed: report.points[nearest].own.elapsed))
    }
}
