import Geometry
import Support
import World

/// A soft patch of darkness on the ground under a car. Points are in the model's axes, with x forward and y to the
/// right.
package struct Shadow: Equatable, Sendable {
    /// A line across the shadow's soft edge. The shadow has its full strength at `inner`, and fades to nothing at
    /// `outer`.
    package struct Spoke: Equatable, Sendable {
        package let inner: Vector2
        package let outer: Vector2
    }

    private struct Corner {
        let point: Vector2
        /// Half the soft edge's width.
        let blur: Double
    }

    /// The longest shadow, in car heights. A longer shadow from a low sun would fall on objects whose shapes are
    /// unknown.
    private static let longest = 2.2

    package let centre: Vector2
    /// The spokes, in order round the centre.
    package let spokes: [Spoke]
    /// The shadow's opacity in the area that the spokes' inner points enclose.
    package let strength: Double

    /// Returns a car's shadows. The lightest shadow is cast by the sun, or by the sky when there is no sunshine. A
    /// darker shadow lies under the body, and the darkest shadows lie where the tyres touch the road.
    static func cast(by car: PlacedCar, light: Light, shade: RoadShade, strength: Double, showsTyres: Bool) -> [Shadow]
    {
        guard strength > 0 else { return [] }
        let (box, size) = (car.shape.bounds, car.shape.length)
        let sun = car.attitude.worldFromBody.inverse * light.sun
        let reach = min(sun.xy.length / max(-sun.z, 0.01), longest) * light.daylight
        let away = -sun.xy.normalized * reach

        let thrown = car.shape.outline.map { point in
            let height = box.high.z - point.z
            let blur = (0.1 * size).mixed(with: 0.018 * size + 0.09 * height * reach, light.daylight)
            return Corner(point: point.xy + away * height, blur: blur)
        }
        let under = convexHull(
            of: car.shape.outline.map { Corner(point: box.centre.xy.mixed(with: $0.xy, 0.97), blur: 0.05 * size) })
        let whole = convexHull(of: thrown + under.map { Corner(point: $0.point, blur: 0.02 * size) })
        // A car that is already in shade blocks no sunlight.
        let cast = Shadow(hull: whole, strength: strength * 0.8 * (1 - 0.8 * light.daylight * (1 - shade.sun)))
        let tyres = (showsTyres ? contacts(of: car.shape) : []).map {
            Shadow(hull: $0, strength: min(strength * 1.7, 1))
        }
        return ([cast, Shadow(hull: under, strength: min(strength * 1.5, 1))] + tyres).compactMap { $0 }
    }

    /// Returns the tyres' contact patches. Each quarter of the model gets a patch around its lowest point, if that
    /// point is close to the road.
    private static func contacts(of shape: CarShape) -> [[Corner]] {
        let low = shape.outline.filter { shape.bounds.high.z - $0.z < 0.08 * shape.height }
        let corners = Dictionary(grouping: low) {
            ($0.x > shape.bounds.centre.x ? 2 : 0) + ($0.y > shape.bounds.centre.y ? 1 : 0)
        }
        return (0..<4).compactMap { corners[$0]?.max { $0.z < $1.z } }.map { lowest in
            let middle = Vector2(lowest.x, lowest.y.mixed(with: shape.bounds.centre.y, 0.1))
            return [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)].map {
                Corner(point: middle + Vector2($0 * 0.06, $1 * 0.032) * shape.length, blur: 0.02 * shape.length)
            }
        }
    }

    private init?(hull: [Corner], strength: Double) {
        guard hull.count >= 3, let extent = Rect(around: hull.map(\.point)) else { return nil }
        let centre = extent.centre
        func outward(_ from: Corner, _ to: Corner) -> Vector2 {
            Vector2(to.point.y - from.point.y, from.point.x - to.point.x).normalized
        }
        spokes = hull.indices.flatMap { index in
            let corner = hull[index]
            let before = outward(hull[(index + hull.count - 1) % hull.count], corner)
            let after = outward(corner, hull[(index + 1) % hull.count])
            // Inner points move straight towards the centre, so that they keep their order and never cross.
            let ray = corner.point - centre
            let inner = corner.point - ray.normalized * min(corner.blur * 1.4, ray.length / 2)
            let middle = (before + after).normalized
            return (before.dot(after) > 0.9 ? [middle] : [before, middle, after]).map {
                Spoke(inner: inner, outer: corner.point + $0 * corner.blur)
            }
        }
        (self.centre, self.strength) = (centre, strength)
    }

    /// Computes the convex hull with Andrew's monotone chain algorithm.
    private static func convexHull(of corners: [Corner]) -> [Corner] {
        func chain(_ ordered: [Corner]) -> [Corner] {
            var kept: [Corner] = []
            for corner in ordered {
                while kept.count >= 2 {
                    let (a, b) = (kept[kept.count - 2].point, kept[kept.count - 1].point)
                    if (b - a).cross(corner.point - a) > 1e-9 { break }
                    kept.removeLast()
                }
                kept.append(corner)
            }
            return kept.dropLast()
        }
        let ordered = corners.sorted { ($0.point.x, $0.point.y) < ($1.point.x, $1.point.y) }
        return chain(ordered) + chain(ordered.reversed())
    }
}
