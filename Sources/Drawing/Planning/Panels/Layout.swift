import Geometry
import Settings
import Support
import World

/// The sizes and colours that all 2D elements share. Lengths are multiples of `unit`, which grows with the picture.
package struct Layout: Sendable {
    static let panel = Color(hex: 0x0B0E13, alpha: 0.6)
    static let ink = Color(hex: 0x0B0E13)
    static let dimText = Color(hex: 0xFFFFFF, alpha: 0.75)

    package let picture: Rect
    /// The length of one layout unit, in pixels. It is 1 in a picture of 1920x1080 or 1080x1920.
    package let unit: Double
    /// The area in which arrows and labels may be placed. It excludes the picture's margins and the panels along the
    /// top.
    package internal(set) var safeArea: Rect
    /// The rectangle of each visible panel.
    package internal(set) var frames: [HUDSettings.Panel: Rect] = [:]

    package init(size: PixelSize, topInset: Double = 0) {
        picture = Rect(size)
        unit = (picture.width * picture.height).squareRoot() / 1440
        safeArea = Rect(x: 0, y: topInset, width: picture.width, height: picture.height - topInset).inset(by: 16 * unit)
    }

    var mapSize: Vector2 {
        let height = min(300 * unit, safeArea.height * 0.42).rounded()
        return Vector2((height * 4 / 3).rounded(), height)
    }

    var probeSize: Vector2 { Vector2(346, 92) * unit }

    /// Returns the map panel's shapes. Each layer remains a separate shape, so that the renderer repaints only the
    /// layers that change. The bottom layer is normally opaque, but turns translucent when a car passes behind the map.
    func mapPanel(_ layers: [[FlatShape]], in frame: Rect, over placement: Placement) -> [FlatShape] {
        let cars = placement.drivers.filter(\.settings.isShown).compactMap { $0.car?.worldFromModel.origin }
        let nearest = cars.compactMap(placement.camera.flatPoint).map { ($0 - frame.nearest(to: $0)).length }.min()
        let opacity = 0.45.mixed(with: 1, (nearest ?? .infinity).smoothStep(from: 0, to: 60 * unit))
        let radius = 14 * unit
        let cut = layers.enumerated().flatMap { index, shapes in
            let isInside = shapes.compactMap(\.bounds).allSatisfy(frame.inset(by: radius).encloses)
            return isInside ? shapes : [.group(shapes, clip: frame, radius: radius, opacity: index == 0 ? opacity : 1)]
        }
        return cut + [.box(frame, radius: radius, stroke: Stroke(Self.dimText, width: 2 * unit))]
    }

    func probePanel(_ color: Color, in frame: Rect) -> FlatShape {
        let swatch = Rect(x: frame.x + 14 * unit, y: frame.y + 14 * unit, width: 64 * unit, height: 64 * unit)
        let channels = zip(["R", "G", "B"], color.bytes).map { "\($0): \($1)" }.joined(separator: " ")
        let left = swatch.right + 16 * unit
        return .group([
            .box(frame, radius: 14 * unit, fill: Self.panel),
            .box(swatch, radius: 8 * unit, fill: color, stroke: Stroke(Self.dimText, width: 1.5 * unit)),
            .text(FlatText(color.hex, at: Vector2(left, frame.y + 31 * unit), size: 26 * unit, isBold: true)),
            .text(FlatText(channels, at: Vector2(left, frame.y + 64 * unit), size: 22 * unit, color: Self.dimText)),
        ])
    }
}

extension Camera {
    /// Projects a world point into `FlatShape` coordinates, whose origin is the picture's top left corner.
    func flatPoint(of worldPoint: Vector3) -> Vector2? { pixel(of: worldPoint).map { $0 + Vector2(0.5, 0.5) } }
}
