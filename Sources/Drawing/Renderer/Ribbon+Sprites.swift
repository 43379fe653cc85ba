import CGraphics
import Geometry
import Planning
import Support

extension Ribbon {
    /// The height of a band, in rows. A trail is cut into bands because a diagonal trail covers little of its bounding
    /// box.
    private static let bandHeight = 48

    /// Returns the parts of the ribbon that are inside the picture.
    func sprites(in size: PixelSize) -> [Sprite] {
        let pieces = segmentRects(in: size)
        guard let whole = PixelRect(around: pieces.compactMap { $0 }) else { return [] }
        return stride(from: whole.top, to: whole.bottom, by: Self.bandHeight).compactMap { top in
            let band = PixelRect(left: 0, top: top, right: size.width, bottom: top + Self.bandHeight)
            var found: (rect: PixelRect, first: Int, last: Int)?
            for (index, piece) in pieces.enumerated() {
                guard let part = piece.flatMap({ band?.intersection($0) }) else { continue }
                found = (found?.rect.union(part) ?? part, found?.first ?? index, index + 1)
            }
            return found.map { sprite(of: ribs[$0.first...$0.last], covering: $0.rect) }
        }
    }

    private func sprite(of ribs: ArraySlice<Rib>, covering rect: PixelRect) -> Sprite {
        func point(_ place: Vector2) -> RibbonPoint {
            RibbonPoint(x: place.x - Double(rect.left), y: place.y - Double(rect.top))
        }
        let ribs = ribs.map {
            RibbonRib(left: point($0.left), right: point($0.right), opacity: $0.opacity * color.alpha)
        }
        var sprite = Sprite(rect: rect)
        fillRibbon(
            ribs, ribs.count, [color.red, color.green, color.blue], &sprite.image.bytes, Int32(rect.size.width),
            Int32(rect.size.height))
        return sprite
    }
}
