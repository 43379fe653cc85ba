import Foundation
import Geometry
import Support
import World

/// The map layers that are drawn under the tracks: the features of an OpenStreetMap extract, and the tiles.
extension MapView {
    private struct Style {
        let color: Color
        /// A line's width on the ground in metres, and its minimum drawn width in layout units. Areas ignore both
        /// widths.
        var width = 0.0
        var leastWidth = 0.0
        /// The coarsest scale at which the feature is drawn, in metres per layout unit. It would clutter a coarser map.
        let coarsest: Double
    }

    private static let tileSide = 256.0
    /// The highest zoom level that most tile servers provide.
    private static let deepestZoom = 19

    func shapes(of streets: StreetMap, unit: Double) -> [FlatShape] {
        StreetMap.Kind.allCases.flatMap { kind -> [FlatShape] in
            let style = Self.style(of: kind)
            guard metresPerPixel * unit <= style.coarsest else { return [] }
            let width = max(style.width / metresPerPixel, style.leastWidth * unit)
            let features = streets.features(kind, meeting: extent(margin: width))
            if kind.isArea {
                let large = features.filter { $0.extent.size.length * worldWidth >= 3 * unit }
                return large.map { .polygon(pixels(of: $0.points), fill: style.color) }
            }
            let lines = features.flatMap { visibleParts(of: $0.points, margin: width) }
            return lines.isEmpty ? [] : [.lines(lines, Stroke(style.color, width: width))]
        }
    }

    /// Returns the tiles that cover the frame, each with its rectangle. The zoom level is chosen so that the tiles'
    /// lettering is closest to its intended size.
    package func tiles(unit: Double) -> [(tile: Tile, rect: Rect)] {
        let zoom = log2(worldWidth / (Self.tileSide * max(unit, 1))).integer(in: 0...Self.deepestZoom)
        let (count, region) = (1 << zoom, extent())
        func span(_ low: Double, _ high: Double) -> ClosedRange<Int> {
            Int((low * Double(count)).rounded(.down))...Int((high * Double(count)).rounded(.down))
        }
        // Round the tiles' corners to whole pixels, so that the background cannot be seen between neighbouring tiles.
        func corner(_ x: Int, _ y: Int) -> Vector2 {
            let exact = frame.centre + (Vector2(Double(x), Double(y)) / Double(count) - middle) * worldWidth
            return Vector2(exact.x.rounded(), exact.y.rounded())
        }
        return span(region.low.y, region.high.y).filter((0..<count).contains).flatMap { y in
            span(region.low.x, region.high.x).map { x in
                let (low, high) = (corner(x, y), corner(x + 1, y + 1))
                let rect = Rect(x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y)
                return (Tile(zoom: zoom, x: (x % count + count) % count, y: y), rect)
            }
        }
    }

    private static func style(of kind: StreetMap.Kind) -> Style {
        switch kind {
        case .green: Style(color: Color(hex: 0x25432F), coarsest: 200)
        case .water: Style(color: Color(hex: 0x1F4463), coarsest: .infinity)
        case .river: Style(color: Color(hex: 0x1F4463), width: 8, leastWidth: 1.5, coarsest: 40)
        case .building: Style(color: Color(hex: 0x353E4A), coarsest: 3)
        case .railway: Style(color: Color(hex: 0x4F4A5C), width: 2, leastWidth: 1.2, coarsest: 100)
        case .path: Style(color: Color(hex: 0x414A55), width: 1.5, leastWidth: 1, coarsest: 2.5)
        case .lane: Style(color: Color(hex: 0x4A5461), width: 4, leastWidth: 1.2, coarsest: 4)
        case .street: Style(color: Color(hex: 0x596472), width: 8, leastWidth: 1.4, coarsest: 16)
        case .mainRoad: Style(color: Color(hex: 0x75818F), width: 11, leastWidth: 2, coarsest: 150)
        case .motorway: Style(color: Color(hex: 0x9A8C6C), width: 14, leastWidth: 2.6, coarsest: .infinity)
        }
    }
}
