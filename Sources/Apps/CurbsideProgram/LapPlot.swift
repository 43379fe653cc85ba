import Geometry
import Planning
import Settings
import Support
import Tracks

/// A plot that compares one lap with a reference lap. It has charts of speed and of time lost against distance, and a
/// map of the circuit that is coloured by where time is gained and lost.
struct LapPlot {
    private struct Point {
        /// The reference lap's sample at the same place on the circuit.
        let other: LapTrace.Sample
        /// The plotted lap's speed, in metres a second.
        let speed: Double
        /// The time that the plotted lap has lost to the reference lap so far, in seconds.
        let lost: Double
    }

    static let size = PixelSize(width: 1600, height: 800)
    private static let own = Color(hex: 0xE8730C)
    private static let rival = Color(hex: 0x1668DC)
    private static let gain = Color(hex: 0x12A150)
    private static let loss = Color(hex: 0xE02D2D)
    private static let level = Color(hex: 0xC3C8CF)

    private let lap: Laps.Lap
    private let reference: LapTrace
    /// The name of the driver of the reference lap, or nil if the rider drove it.
    private let driver: String?
    private let units: HUDSettings.Units
    private let points: [Point]

    init(
        _ trace: LapTrace, against reference: LapTrace, of driver: String?, comparison: LapComparison,
        units: HUDSettings.Units
    ) {
        (lap, self.reference, self.driver, self.units) = (trace.lap, reference, driver, units)
        points = (0...600).compactMap { step in
            let elapsed = trace.lap.duration.seconds * Double(step) / 600
            return comparison.gap(after: elapsed).map {
                Point(other: reference.sample(after: elapsed - $0), speed: trace.sample(after: elapsed).speed, lost: $0)
            }
        }
    }

    /// The time at which each sector of the reference lap begins, in seconds from the start of that lap. The list stops
    /// at the first split line that the lap misses.
    private var sectorStarts: [Double] {
        let known = reference.lap.sectors.dropLast().prefix { $0 != nil }.compactMap { $0?.seconds }
        return known.reduce(into: [0]) { $0.append($0[$0.count - 1] + $1) }
    }

    func shapes(size: PixelSize) -> [FlatShape] {
        let (other, owner) = (reference.lap, driver.map { "\($0)'s " } ?? "")
        let (top, bottom) = (Rect(x: 70, y: 100, width: 930, height: 340), Rect(x: 70, y: 510, width: 930, height: 225))
        let title =
            "Lap \(lap.number) against \(owner)lap \(other.number): \((lap.duration - other.duration).signed(places: 3)) s"
        var shapes: [FlatShape] = [
            .box(Rect(size), fill: .white),
            .text(FlatText(title, at: Vector2(top.x, 36), size: 24, color: Plot.ink, isBold: true)),
            label(
                units == .metric ? "Metres from the line" : "Feet from the line",
                Vector2(bottom.centre.x, bottom.bottom + 44), .centre),
        ]
        for (index, (lap, color)) in [(lap, Self.own), (other, Self.rival)].enumerated() {
            shapes += key(
                "Lap \(lap.number), \(lap.duration.lapTime)", color,
                at: Vector2(top.right - 370 + 190 * Double(index), top.y - 18))
        }
        let speeds = [
            (points.map { units.speedFigure($0.other.speed) }, Self.rival),
            (points.map { units.speedFigure($0.speed) }, Self.own),
        ]
        shapes += chart("Speed, in \(units.speedUnit)", speeds, leastSpan: 10, in: top)
        shapes += chart("Time lost, in seconds", [(points.map(\.lost), Self.own)], leastSpan: 0.2, in: bottom)
        return shapes + circuit(in: Rect(x: 1060, y: 100, width: 490, height: 635))
    }

    private func chart(_ title: String, _ curves: [(values: [Double], color: Color)], leastSpan: Double, in frame: Rect)
        -> [FlatShape]
    {
        let all = curves.flatMap(\.values)
        let (least, most) = (all.min() ?? 0, all.max() ?? 0)
        let margin = max(0.06 * (most - least), (leastSpan - (most - least)) / 2)
        let (low, high, length) = (least - margin, most + margin, max(reference.length, 1))
        func place(_ metres: Double, _ value: Double) -> Vector2 {
            Vector2(frame.x + frame.width * metres / length, frame.bottom - frame.height * (value - low) / (high - low))
        }
        var shapes = [label(title, Vector2(frame.x, frame.y - 18), .left)]
        let metresEach = units == .metric ? 1 : 0.3048
        for tick in Plot.ticks(from: 0, to: length / metresEach) {
            let foot = place(tick * metresEach, low)
            shapes.append(.lines([[foot, Vector2(foot.x, frame.y)]], Stroke(Plot.faint, width: 1)))
            shapes.append(label(tick.trimmed(), foot + Vector2(0, 16), .centre))
        }
        for tick in Plot.ticks(from: low, to: high) {
            shapes.append(
                .lines([[place(0, tick), place(length, tick)]], Stroke(Plot.faint, width: tick == 0 ? 2.5 : 1)))
            shapes.append(label(tick.trimmed(), place(0, tick) - Vector2(10, 0), .right))
        }
        for (number, split) in zip(2..., sectorStarts.dropFirst()) {
            let metres = reference.sample(after: split).distance
            shapes.append(.lines([[place(metres, low), place(metres, high)]], Stroke(Self.level, width: 2)))
            shapes.append(label("S\(number)", place(metres, high) + Vector2(6, 12), .left))
        }
        return shapes
            + curves.map { values, color in
                .lines([zip(points, values).map { place($0.other.distance, $1) }], Stroke(color, width: 2.5))
            }
    }

    /// Draws the map of the circuit, with north at the top.
    private func circuit(in frame: Rect) -> [FlatShape] {
        let flat = points.map { Vector2($0.other.place.x, -$0.other.place.y) }
        guard let extent = Rect(around: flat), points.count > 20 else { return [] }
        let scale = min(frame.width / max(extent.width, 1), (frame.height - 40) / max(extent.height, 1))
        func place(_ sample: LapTrace.Sample) -> Vector2 {
            frame.centre + (Vector2(sample.place.x, -sample.place.y) - extent.centre) * scale
        }
        let rates: [Double] = points.indices.map {
            points[min($0 + 8, points.count - 1)].lost - points[max($0 - 8, 0)].lost
        }
        let strong = max(rates.map { abs($0) }.sorted()[rates.count * 9 / 10], 0.005)
        var shapes: [FlatShape] = [.lines([points.map { place($0.other) }], Stroke(Plot.ink, width: 14))]
        for index in points.indices.dropFirst() {
            let (full, share) = (rates[index] > 0 ? Self.loss : Self.gain, min(abs(rates[index]) / strong, 1))
            let color = Color(
                red: Self.level.red.mixed(with: full.red, share),
                green: Self.level.green.mixed(with: full.green, share),
                blue: Self.level.blue.mixed(with: full.blue, share))
            shapes.append(
                .lines([[place(points[index - 1].other), place(points[index].other)]], Stroke(color, width: 11)))
        }
        for (number, elapsed) in zip(1..., sectorStarts) {
            let here = reference.sample(after: elapsed)
            let (spot, ahead) = (
                place(here), (place(reference.sample(atDistance: here.distance + 3)) - place(here)).normalized
            )
            let aside = Vector2(ahead.y, -ahead.x)
            let arrow = [spot + aside * 18, spot + aside * 25 + ahead * 30, spot + aside * 32]
            shapes.append(.lines([[spot - aside * 14, spot + aside * 14]], Stroke(Plot.ink, width: 3)))
            if number == 1 { shapes.append(.polygon(arrow, fill: Plot.ink)) }
            let name = FlatText(
                "S\(number)", at: spot - aside * 30, size: 15, color: Plot.ink, alignment: .centre,
                halo: Stroke(.white, width: 4))
            shapes.append(.text(name))
        }
        return shapes + key("Gaining", Self.gain, at: Vector2(frame.centre.x - 120, frame.y - 18))
            + key("Losing", Self.loss, at: Vector2(frame.centre.x + 20, frame.y - 18))
    }

    private func key(_ text: String, _ color: Color, at start: Vector2) -> [FlatShape] {
        [
            .lines([[start, start + Vector2(24, 0)]], Stroke(color, width: 4)),
            label(text, start + Vector2(32, 0), .left),
        ]
    }

    private func label(_ text: String, _ anchor: Vector2, _ alignment: FlatText.Alignment) -> FlatShape {
        .text(FlatText(text, at: anchor, size: 15, color: Plot.ink, alignment: alignment))
    }
}
