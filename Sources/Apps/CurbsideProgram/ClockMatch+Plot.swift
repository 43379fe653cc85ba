import Alignment
import Geometry
import Planning
import Support

extension ClockMatch {
    /// Returns a chart of the turn rates from the picture and from the log, aligned by the offset that was found. The
    /// chart fills a picture of the given size.
    func plot(size: PixelSize) -> [FlatShape] {
        let (ink, faint) = (Plot.ink, Plot.faint)
        let series = [("picture", Color(hex: 0x1668DC), 2.5), ("log", Color(hex: 0xE8730C), 2.5)]
        let chart = Rect(x: 70, y: 90, width: Double(size.width) - 100, height: Double(size.height) - 150)
        let points = curves(offset: offset)
        let length = max(points.last?.time ?? 0, 0.1)
        let top = max(1.1 * (points.flatMap { [$0.picture, $0.log] }.map { abs($0 ?? 0) }.max() ?? 0), 2)
        func place(_ time: Double, _ rate: Double) -> Vector2 {
            Vector2(chart.x + chart.width * time / length, chart.centre.y - chart.height / 2 * rate / top)
        }
        func label(_ text: String, _ x: Double, _ y: Double, _ alignment: FlatText.Alignment, _ color: Color? = nil)
            -> FlatShape
        {
            .text(FlatText(text, at: Vector2(x, y), size: 15, color: color ?? ink, alignment: alignment))
        }

        var shapes: [FlatShape] = [.box(Rect(size), fill: .white)]
        for time in Plot.ticks(from: 0, to: length) {
            shapes.append(.lines([[place(time, top), place(time, -top)]], Stroke(faint, width: 1)))
            shapes.append(label(time.trimmed(), place(time, 0).x, chart.bottom + 16, .centre))
        }
        for rate in Plot.ticks(from: -top, to: top) {
            shapes.append(.lines([[place(0, rate), place(length, rate)]], Stroke(faint, width: rate == 0 ? 2 : 1)))
            shapes.append(label(rate.trimmed(), chart.x - 10, place(0, rate).y, .right))
        }
        for (index, (name, color, width)) in series.enumerated().reversed() {
            let lines = points.map { point in (index == 0 ? point.picture : point.log).map { place(point.time, $0) } }
                .split { $0 == nil }.map { $0.compactMap { $0 } }
            let legend = Vector2(chart.right - 190 + 110 * Double(index), chart.y - 16)
            shapes.append(.lines(lines + [[legend, legend + Vector2(24, 0)]], Stroke(color, width: width)))
            shapes.append(label(name, legend.x + 32, legend.y, .left, color))
        }
        return shapes + [
            .text(
                FlatText(
                    "video.offset = \(offset.fixed(3))", at: Vector2(chart.x, 22), size: 18, color: ink, isBold: true)),
            label(verdict, chart.x, 46, .left),
            label("Turning to the right, in degrees a second", chart.x, chart.y - 16, .left),
            label("Seconds of video", chart.centre.x, chart.bottom + 42, .centre),
        ]
    }
}
