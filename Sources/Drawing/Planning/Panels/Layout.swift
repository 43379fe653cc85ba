import Geometry
import Settings
import Support
import World

/// The sizes and colours that the flat drawing shares. Lengths are given in units, which grow with the picture.
package struct Layout: Sendable {
    static let panel = Color(hex: 0x0B0E13, alpha: 0.6)
    static let ink = Color(hex: 0x0B0E13)
    static let dimText = Color(hex: 0xFFFFFF, alpha: 0.75)

    package let picture: Rect
    /// The pixels in one unit of flat drawing: 1 at 1920x1080, either way up.
    package let unit: Double
    /// Where arrows and labels may go: clear of the edges, and of the panels along the top.
    package internal(set) var safeArea: Rect
    /// Where each panel that is shown stands.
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

    /// Each layer stays a separate shape, so that the renderer repaints only those that change. The first layer is
    /// opaque, and turns translucent when a car goes behind it.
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
    /// Where a point of the world lands among flat shapes, which count from the picture's corner.
    func flatPoint(of worldPoint: Vector3) -> Vector2? { pixel(of: worldPoint).map { $0 + Vector2(0.5, 0.5) } }
}
