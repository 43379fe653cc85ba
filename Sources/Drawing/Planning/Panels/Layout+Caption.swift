import Geometry
import Support

extension Layout {
    /// Returns lines of text on a background plate, as close to the bottom centre of the picture as the panels allow.
    func caption(_ lines: [String]) -> [FlatShape] {
        guard !lines.isEmpty else { return [] }
        let (size, pitch, padding) = (30 * unit, 42 * unit, 20 * unit)
        let room = (safeArea.width - 2 * padding) / size / 1.06
        var texts = lines.map {
            FlatText(FlatText.shortened($0, toEms: room), at: .zero, size: size, alignment: .centre, isBold: true)
        }
        let extent = Vector2((texts.map(\.width).max() ?? 0) + 2 * padding, pitch * Double(lines.count) + padding)
        let frame = freeFrame(of: extent, near: Vector2(0.5, 1))
        for row in texts.indices {
            texts[row].anchor = Vector2(frame.centre.x, frame.y + padding / 2 + pitch * (Double(row) + 0.5))
        }
        return [.group([.box(frame, radius: 14 * unit, fill: Self.ink.withAlpha(0.8))] + texts.map(FlatShape.text))]
    }
}
