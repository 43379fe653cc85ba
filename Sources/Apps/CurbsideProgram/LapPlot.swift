import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks

/// A plot that compares one lap with another. It has charts of speed, of time lost and of any channels against
/// distance. `LapPlot+Maps` adds a map of the circuit, and the two lines through the corners that cost most.
struct LapPlot {
    /// One of the log's channels, and the same channel of the other lap's log if that has it.
    typealias Channels = (own: Channel, other: Channel?)
    /// A value for each of the report's points. It is nil where there is no reading.
    private typealias Curve = (values: [Double?], color: Color)

    static let own = Color(hex: 0xE8730C)
    static let rival = Color(hex: 0x1668DC)
    static let gain = Color(hex: 0x12A150)
    static let loss = Color(hex: 0xE02D2D)
    static let level = Color(hex: 0xC3C8CF)

    /// The measures of the layout, in pixels. `spacing` is the room above each chart, for its title.
    private static let spacing = 70.0
    private static let heights = (speed: 340.0, lost: 225.0, channel: 150.0, corners: 400.0)

    let report: LapReport
    /// The name of the driver of the other lap, or nil if the rider drove it.
    let driver: String?
    let channels: [Channels]
    let units: HUDSettings.Units

    /// The frames of the charts, from the top.
    private var frames: [Rect] {
        var top = 110.0
        return ([Self.heights.speed, Self.heights.lost] + channels.map { _ in Self.heights.channel }).map { height in
            defer { top += height + Self.spacing }
            return Rect(x: 70, y: top, width: 930, height: height)
        }
    }

    var size: PixelSize {
        let height = frames[frames.count - 1].bottom + Self.spacing + (report.worst.isEmpty ? 0 : Self.heights.corners)
        return PixelSize(width: 1600, height: Int(height))
    }

    /// The metres from the line at which each sector begins. The list stops at the first split line that the lap
    /// misses.
    var sectorStarts: [Double] {
        let known = report.lap.sectors.dropLast().prefix { $0 != nil }.compactMap { $0?.seconds }
        let times: [Double] = known.reduce(into: [0]) { $0.append($0[$0.count - 1] + $1) }
        return [0] + times.dropFirst().map { report.point(after: $0).distance }
    }

    func shapes(size: PixelSize) -> [FlatShape] {
        let (frames, points) = (frames, report.points)
        let (top, foot) = (frames[0], frames[frames.count - 1].bottom)
        var shapes: [FlatShape] = [
            .box(Rect(size), fill: .white),
            .text(
                FlatText(report.title(driver: driver), at: Vector2(top.x, 36), size: 24, color: Plot.ink, isBold: true)),
            label((units == .metric ? "Metres" : "Feet") + " from the line", Vector2(top.centre.x, foot + 44), .centre),
        ]
        for (index, (lap, color)) in [(report.lap, Self.own), (report.other, Self.rival)].enumerated() {
            shapes += key(
                "Lap \(lap.number), \(lap.duration.lapTime)", color,
                at: Vector2(top.right - 370 + 190 * Double(index), top.y - 18))
        }
        let speeds: [Curve] = [
            (points.map { units.speedFigure($0.other.speed) }, Self.rival),
            (points.map { units.speedFigure($0.own.speed) }, Self.own),
        ]
        shapes += chart("Speed, in \(units.speedUnit)", speeds, leastSpan: 10, in: top)
        let lostTitle = "Time lost, in seconds. " + (report.corners.isEmpty ? "" : report.precision)
        shapes += chart(lostTitle, [(points.map { $0.lost }, Self.own)], leastSpan: 0.2, in: frames[1])
        for (pair, frame) in zip(channels, frames.dropFirst(2)) {
            let curves: [Curve] = [
                (points.map { pair.other?.value(at: report.other.start + .seconds($0.other.elapsed)) }, Self.rival),
                (points.map { pair.own.value(at: report.lap.start + .seconds($0.own.elapsed)) }, Self.own),
            ]
            let range = pair.own.range.upperBound - pair.own.range.lowerBound
            shapes += chart(pair.own.title, curves, leastSpan: range > 0 ? range / 10 : 1, in: frame)
        }
        shapes += cornerLabels(over: top, and: frames[1])
        return shapes + circuit(in: Rect(x: 1070, y: top.y, width: 480, height: frames[1].bottom - top.y))
            + worstCorners(in: Rect(x: 70, y: foot + Self.spacing, width: 1480, height: Self.heights.corners - 24))
    }

    private func x(of distance: Double, in frame: Rect) -> Double {
        frame.x + frame.width * distance / max(report.circuit.length, 1)
    }

    private func chart(_ title: String, _ curves: [Curve], leastSpan: Double, in frame: Rect) -> [FlatShape] {
        let all: [Double] = curves.flatMap { $0.values.compactMap { $0 } }
        let (least, most) = (all.min() ?? 0, all.max() ?? 0)
        let margin = max(0.12 * (most - least), (leastSpan - (most - least)) / 2)
        let (low, high, length) = (least - margin, most + margin, max(report.circuit.length, 1))
        func place(_ metres: Double, _ value: Double) -> Vector2 {
            Vector2(x(of: metres, in: frame), frame.bottom - frame.height * (value - low) / (high - low))
        }
        var shapes = [label(title, Vector2(frame.x, frame.y - 18), .left)] + sections(in: frame)
        for tick in Plot.ticks(from: 0, to: units.lengthFigure(length)) {
            let foot = place(tick / units.lengthFigure(1), low)
            shapes.append(.lines([[foot, foot + Vector2(0, 5)]], Stroke(Plot.ink, width: 1)))
            shapes.append(label(tick.trimmed(), foot + Vector2(0, 18), .centre))
        }
        let ticks = Plot.ticks(from: low, to: high)
        for (index, tick) in ticks.enumerated() {
            shapes.append(
                .lines([[place(0, tick), place(length, tick)]], Stroke(Plot.faint, width: tick == 0 ? 2.5 : 1)))
            // A low chart has no room for every label.
            guard index.isMultiple(of: 2) || frame.height / Double(ticks.count) > 18 else { continue }
            shapes.append(label(tick.trimmed(), place(0, tick) - Vector2(10, 0), .right))
        }
        for (number, metres) in zip(2..., sectorStarts.dropFirst()) where frame.height > Self.heights.channel {
            shapes.append(.lines([[place(metres, low), place(metres, high)]], Stroke(Self.level, width: 1.5)))
            shapes.append(label("S\(number)", place(metres, low) + Vector2(5, -11), .left))
        }
        return shapes
            + curves.map { curve in
                let placed: [Vector2?] = zip(report.points, curve.values).map { point, value in
                    value.map { place(point.distance, $0) }
                }
                return .lines(
                    placed.split(separator: nil).map { $0.compactMap { $0 } }, Stroke(curve.color, width: 2.5))
            }
    }

    /// Shades the section of every second corner, and those of the worst corners in red.
    private func sections(in frame: Rect) -> [FlatShape] {
        let worst = report.worst.map(\.corner.number)
        return report.circuit.corners.flatMap { corner -> [FlatShape] in
            let isWorst = worst.contains(corner.number)
            let fill = isWorst ? Self.loss.withAlpha(0.07) : Plot.ink.withAlpha(corner.number % 2 == 1 ? 0.035 : 0)
            return report.circuit.spans(of: corner).map { span in
                let (left, right) = (x(of: span.lowerBound, in: frame), x(of: span.upperBound, in: frame))
                let band = Rect(x: left, y: frame.y, width: right - left, height: frame.height)
                return .box(band, fill: fill, stroke: Stroke(Plot.faint, width: 1))
            }
        }
    }

    /// Writes each corner's number on the chart of speed, and its loss on the chart of time if there is room.
    private func cornerLabels(over speed: Rect, and lost: Rect) -> [FlatShape] {
        report.corners.flatMap { corner -> [FlatShape] in
            let spans = report.circuit.spans(of: corner.corner)
            guard let span = spans.first(where: { $0.contains(corner.corner.apex) }) else { return [] }
            let (left, right) = (x(of: span.lowerBound, in: speed), x(of: span.upperBound, in: speed))
            let middle = (left + right) / 2
            let color = abs(corner.lost) <= corner.uncertainty ? Plot.ink : corner.lost > 0 ? Self.loss : Self.gain
            let number = FlatText(
                "\(corner.corner.number)", at: Vector2(middle, speed.y + 14), size: 15, color: Plot.ink,
                alignment: .centre, isBold: true)
            let loss = FlatText(
                report.loss(in: corner), at: Vector2(middle, lost.y + 12), size: 13, color: color, alignment: .centre)
            return [number, loss].filter { $0.width < right - left + 4 }.map(FlatShape.text)
        }
    }

    func key(_ text: String, _ color: Color, at start: Vector2) -> [FlatShape] {
        [
            .lines([[start, start + Vector2(24, 0)]], Stroke(color, width: 4)),
            label(text, start + Vector2(32, 0), .left),
        ]
    }

    func label(_ text: String, _ anchor: Vector2, _ alignment: FlatText.Alignment) -> FlatShape {
        .text(FlatText(text, at: anchor, size: 15, color: Plot.ink, alignment: alignment))
    }
}
