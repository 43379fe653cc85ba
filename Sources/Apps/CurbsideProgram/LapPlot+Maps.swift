import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks

// The parts of the lap plot that are seen from above.
extension LapPlot {
    /// The rate of gain or loss is measured over this many of the report's points on each side of a place.
    private static let rateReach = 6

    /// Draws the circuit, coloured by where time is gained and lost, with the numbers of its corners and sectors.
    func circuit(in frame: Rect) -> [FlatShape] {
        let points = report.points
        guard let view = PlanView(of: points.map(\.place), in: frame.inset(by: 24)) else { return [] }
        let rates: [Double] = points.indices.map {
            points[min($0 + Self.rateReach, points.count - 1)].lost - points[max($0 - Self.rateReach, 0)].lost
        }
        // The colour is full at the ninth decile of the rates, unless that is within the noise.
        let strong = max(rates.map { abs($0) }.sorted()[rates.count * 9 / 10], report.uncertainty / 2, 0.005)
        let line = points.map { view.point(of: $0.place) }
        var shapes: [FlatShape] = [.lines([line], Stroke(Plot.ink, width: 14))]
        for index in points.indices.dropFirst() {
            let (full, share) = (rates[index] > 0 ? Self.loss : Self.gain, min(abs(rates[index]) / strong, 1))
            let color = Color(
                red: Self.level.red.mixed(with: full.red, share),
                green: Self.level.green.mixed(with: full.green, share),
                blue: Self.level.blue.mixed(with: full.blue, share))
            shapes.append(.lines([[line[index - 1], line[index]]], Stroke(color, width: 11)))
        }
        func name(_ text: String, at spot: Vector2, size: Double, isBold: Bool) -> FlatShape {
            let halo = Stroke(.white, width: 4)
            return .text(
                FlatText(text, at: spot, size: size, color: Plot.ink, alignment: .centre, isBold: isBold, halo: halo))
        }
        for (number, distance) in zip(1..., sectorStarts) {
            let (spot, ahead, right) = view.pose(on: report.circuit, at: distance)
            shapes.append(.lines([[spot - right * 14, spot + right * 14]], Stroke(Plot.ink, width: 3)))
            if number == 1 {
                shapes.append(
                    .polygon([spot - right * 18, spot - right * 25 + ahead * 30, spot - right * 32], fill: Plot.ink))
            }
            shapes.append(name("S\(number)", at: spot + right * 28, size: 13, isBold: false))
        }
        for corner in report.circuit.corners {
            let spot = view.point(inside: corner, of: report.circuit, by: 24)
            shapes.append(name("\(corner.number)", at: spot, size: 18, isBold: true))
        }
        return shapes + key("Gaining", Self.gain, at: Vector2(frame.centre.x - 120, frame.y - 18))
            + key("Losing", Self.loss, at: Vector2(frame.centre.x + 20, frame.y - 18))
    }

    /// Draws both laps' lines through each of the worst corners, side by side.
    func worstCorners(in frame: Rect) -> [FlatShape] {
        let (gap, width) = (20.0, (frame.width - 40) / 3)
        return report.worst.enumerated().flatMap { index, corner in
            lines(
                through: corner,
                in: Rect(x: frame.x + Double(index) * (width + gap), y: frame.y, width: width, height: frame.height))
        }
    }

    private func lines(through corner: CornerReport, in frame: Rect) -> [FlatShape] {
        let title = "Corner \(corner.corner.number), \(report.loss(in: corner)) s: \(corner.reason(in: units) ?? "")"
        var shapes: [FlatShape] = [
            .box(frame, radius: 8, stroke: Stroke(Plot.faint, width: 1.5)),
            .text(FlatText(title, at: Vector2(frame.x + 16, frame.y + 24), size: 16, color: Plot.ink, isBold: true)),
        ]
        let room = Rect(x: frame.x + 28, y: frame.y + 56, width: frame.width - 56, height: frame.height - 104)
        let passes = [(corner.other, Self.rival), (corner.own, Self.own)]
        let places: [Vector2] = passes.flatMap { pass, _ in pass.line + (pass.braking.map { [$0.place] } ?? []) }
        guard let view = PlanView(of: places, in: room) else { return shapes }
        for (pass, color) in passes {
            let line = pass.line.map(view.point(of:))
            shapes.append(.lines([line], Stroke(color, width: 2.5)))
            if let tip = line.last, let before = line.dropLast().last {
                let ahead = (tip - before).normalized
                let aside = Vector2(ahead.y, -ahead.x) * 5
                shapes.append(.polygon([tip + ahead * 12, tip + aside, tip - aside], fill: color))
            }
        }
        for (pass, color) in passes {
            guard let place = pass.braking?.place else { continue }
            shapes.append(.circle(view.point(of: place), radius: 6, fill: color, stroke: Stroke(.white, width: 1.5)))
        }

        let start = Vector2(frame.x + 16, frame.bottom - 20)
        let length = Plot.ticks(from: 0, to: units.lengthFigure(500 / view.scale)).dropFirst().first ?? 1
        let end = start + Vector2(length / units.lengthFigure(1) * view.scale, 0)
        shapes.append(.lines([[start, end]], Stroke(Plot.ink, width: 2)))
        shapes.append(label("\(length.trimmed()) \(units.lengthUnit)", end + Vector2(8, 0), .left))
        guard passes.contains(where: { $0.0.braking != nil }) else { return shapes }
        return shapes + [label("A dot is a braking point", Vector2(frame.right - 16, start.y), .right)]
    }
}
