import Geometry
import Support

/// The region of the world that a map displays in a rectangle of the picture. North is up.
package struct MapView: Equatable, Sendable {
    /// The allowed widths of the world in pixels. They range from the whole world in one tile to about 2 cm a pixel.
    private static let worldWidths = 256.0...0x1p31

    package var frame: Rect
    /// The point of the Mercator plane in the middle of the frame.
    private(set) var middle: Vector2
    /// The width of the whole world in pixels, which is also the length of one unit of the Mercator plane.
    private(set) var worldWidth: Double

    package init(centre: Coordinate, metresPerPixel: Double, frame: Rect) {
        let middle = Mercator.point(of: centre)
        self.init(middle: middle, worldWidth: Mercator.metresPerUnit(at: middle) / metresPerPixel, frame: frame)
    }

    init(middle: Vector2, worldWidth: Double, frame: Rect) {
        self.frame = frame
        self.middle = Vector2((middle.x - 0.5).remainder(dividingBy: 1) + 0.5, middle.y.clamped(to: -1...2))
        self.worldWidth = worldWidth.isNaN ? Self.worldWidths.lowerBound : worldWidth.clamped(to: Self.worldWidths)
    }

    /// The scale in the middle of the frame.
    package var metresPerPixel: Double { Mercator.metresPerUnit(at: middle) / worldWidth }

    package func pixel(of place: Coordinate) -> Vector2 { pixel(of: Mercator.point(of: place)) }

    /// Returns the geographic coordinate at a pixel, or nil if the pixel's position is not finite.
    package func coordinate(at pixel: Vector2) -> Coordinate? { Mercator.coordinate(at: point(at: pixel)) }

    /// Returns the view after the map is dragged by `pixels`.
    package func panned(by pixels: Vector2) -> MapView {
        MapView(middle: middle - pixels / worldWidth, worldWidth: worldWidth, frame: frame)
    }

    /// Returns the view after zooming. A factor over 1 zooms in. The place under `pixel` does not move.
    package func zoomed(by factor: Double, about pixel: Vector2) -> MapView {
        let width = (worldWidth * factor).clamped(to: Self.worldWidths)
        return MapView(middle: point(at: pixel) - (pixel - frame.centre) / width, worldWidth: width, frame: frame)
    }

    /// Returns the area that the frame shows, with a border of `margin` pixels.
    func extent(margin: Double = 0) -> MapExtent {
        let reach = Vector2(frame.width / 2 + margin, frame.height / 2 + margin) / worldWidth
        return MapExtent(low: middle - reach, high: middle + reach)
    }

    func pixel(of point: Vector2) -> Vector2 { frame.centre + Mercator.step(from: middle, to: point) * worldWidth }

    /// Converts a polyline to pixels, and drops points that are too close together to matter at this scale. The
    /// polyline stays continuous where it crosses longitude 180°.
    func pixels(of line: [Vector2]) -> [Vector2] {
        guard var previous = line.first else { return [] }
        var kept = [pixel(of: previous)]
        for index in line.indices.dropFirst() {
            let step = Mercator.step(from: previous, to: line[index]) * worldWidth
            guard step.dot(step) >= 2 || index == line.count - 1 else { continue }
            kept.append(kept[kept.count - 1] + step)
            previous = line[index]
        }
        return kept
    }

    /// The stretches of a line that come within `margin` pixels of the frame.
    func visibleParts(of line: [Vector2], margin: Double) -> [[Vector2]] {
        let (all, window) = (pixels(of: line), frame.inset(by: -margin))
        var parts: [[Vector2]] = []
        var isOpen = false
        for (a, b) in zip(all, all.dropFirst()) {
            let shows =
                max(a.x, b.x) >= window.x && min(a.x, b.x) <= window.right && max(a.y, b.y) >= window.y
                && min(a.y, b.y) <= window.bottom
            if shows, isOpen { parts[parts.count - 1].append(b) } else if shows { parts.append([a, b]) }
            isOpen = shows
        }
        return parts
    }

    private func point(at pixel: Vector2) -> Vector2 { middle + (pixel - frame.centre) / worldWidth }
}
