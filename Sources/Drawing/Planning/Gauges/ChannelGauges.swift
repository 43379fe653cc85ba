import Geometry
import Support
import Tracks

/// Shows one row for each chosen channel of the log: its name, its reading, and a bar that spans the channel's range.
struct ChannelGauges {
    private static let width = 340.0
    private static let rowHeight = 62.0

    /// In a live scene the rows have names, but their channels are nil.
    let rows: [(name: String, channel: Channel?)]
    let time: Instant

    static func size(rows: Int) -> Vector2 { Vector2(width, rowHeight * Double(rows) + 18) }

    func shapes(on face: GaugeFace) -> [FlatShape] {
        var (fixed, readings) = ([face.plate], [FlatShape]())
        let (left, right) = (20.0, Self.width - 20)
        for (index, (name, channel)) in rows.enumerated() {
            let (line, level) = (30 + Self.rowHeight * Double(index), 57 + Self.rowHeight * Double(index))
            let (scale, title) = (
                channel.map(Self.scale) ?? 0...1, (channel?.name ?? name).map { $0 == "_" ? " " : $0 }
            )
            let places =
                channel?.isDiscrete == true || scale.upperBound - scale.lowerBound >= 50
                ? 0 : scale.upperBound - scale.lowerBound >= 10 ? 1 : 2
            let unit = Self.spelled(channel?.unit ?? "")
            let edge = right - (unit.isEmpty ? 0 : FlatText.ems(of: unit) * 17 + 6)
            let widest =
                [scale.lowerBound, scale.upperBound].map { FlatText.ems(of: $0.fixed(places)) * 30 }.max() ?? 0
            let words = FlatText.shortened(String(title).uppercased(), toEms: max(edge - widest - left - 8, 40) / 18)
            fixed += [
                face.caption(words, left, line + 3.5, size: 18), face.caption(unit, right, line + 4, size: 17, .right),
                face.bar(from: left, to: right, y: level, height: 10, GaugeFace.groove),
            ]
            let value = channel?.value(at: time)
            readings.append(face.text(value?.fixed(places) ?? GaugeFace.blank, edge, line, size: 28, .right))
            guard let value else { continue }
            func x(_ value: Double) -> Double {
                left.mixed(
                    with: right, ((value - scale.lowerBound) / (scale.upperBound - scale.lowerBound)).clamped(to: 0...1)
                )
            }
            readings.append(face.bar(from: x(0), to: x(value), y: level, height: 10, Self.color(of: name)))
        }
        return [.group(fixed)] + readings
    }

    /// Returns the range of a channel's bar, which always includes zero.
    private static func scale(of channel: Channel) -> ClosedRange<Double> {
        let (low, high) = (
            min(channel.range.lowerBound, 0), max(channel.range.upperBound, channel.unit == "%" ? 100 : 0)
        )
        return high > low ? low...high : 0...1
    }

    /// Throttle is green and the brake red, as on every timing screen.
    private static func color(of name: String) -> Color {
        let words = name.lowercased()
        if words.contains("brake") { return GaugeFace.loss }
        return ["throttle", "tps", "accelerator"].contains { words.contains($0) } ? GaugeFace.gain : GaugeFace.accent
    }

    /// Returns a unit as it is normally printed, because loggers write units in plain ASCII.
    private static func spelled(_ unit: String) -> String {
        ["C": "°C", "F": "°F", "degC": "°C", "degF": "°F", "deg": "°"][unit] ?? unit
    }
}
