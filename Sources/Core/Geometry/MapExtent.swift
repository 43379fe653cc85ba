/// An axis-aligned rectangle in the Mercator plane. Where it crosses the date line, its x is below 0 or above 1.
package struct MapExtent: Hashable, Sendable {
    package let low: Vector2
    package let high: Vector2

    package init(low: Vector2, high: Vector2) { (self.low, self.high) = (low, high) }
    package init(_ point: Vector2) { self.init(low: point, high: point) }

    /// The bounding rectangle of the points. It crosses the date line if that puts a point nearer to the first point.
    /// Returns nil if there are no points.
    package init?(around points: [Vector2]) {
        guard let first = points.first else { return nil }
        self = points.reduce(MapExtent(first)) {
            $0.joined(with: MapExtent(first + Mercator.step(from: first, to: $1)))
        }
    }

    package var centre: Vector2 { (low + high) / 2 }
    package var size: Vector2 { high - low }

    package func joined(with other: MapExtent) -> MapExtent {
        MapExtent(
            low: Vector2(min(low.x, other.low.x), min(low.y, other.low.y)),
            high: Vector2(max(high.x, other.high.x), max(high.y, other.high.y)))
    }

    package func meets(_ other: MapExtent) -> Bool {
        let (apart, reach) = (Mercator.step(from: centre, to: other.centre), (size + other.size) / 2)
        return abs(apart.x) <= reach.x && abs(apart.y) <= reach.y
    }

    /// The distance to the nearest point of the rectangle, which is zero for a point inside it.
    package func distance(to point: Vector2) -> Double {
        let (apart, reach) = (Mercator.step(from: centre, to: point), size / 2)
        return Vector2(max(abs(apart.x) - reach.x, 0), max(abs(apart.y) - reach.y, 0)).length
    }
}
