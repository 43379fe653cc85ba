import Foundation
import Geometry
import Support

/// Where a car's shadow falls. Places are on the road in the model's axes, with x forward and y to the right. The
/// renderer finds the shadow's exact shape from the mesh.
package struct Shadow: Equatable, Sendable {
    /// The longest shadow, in car heights, which a sun at 11° casts. A longer one would fall on things whose shapes are
    /// unknown.
    private static let longest = 5.0
    /// How far from the car the road loses any of the sky's light, in car heights. Farther out, the car throws back
    /// about as much light as it blocks.
    private static let skyReachInHeights = 0.7
    /// A margin for the smoothing of the shadow's edge, in car lengths.
    private static let smoothing = 0.04

    /// How far a ray of sunlight moves for each metre that it falls. It is nil if there is no sunlight.
    package let slope: Vector2?
    /// Half the width of the soft edge that the car's roof casts, in metres.
    package let penumbra: Double
    /// How far from the car the road loses any of the sky's light, in metres.
    package let skyReach: Double
    /// A convex outline that encloses all of the shadow.
    package let outline: [Vector2]

    package init(of car: DrawnCar, in light: Light) {
        let (box, axes) = (car.bounds, car.worldFromModel)
        let sun = Vector3(axes.x.dot(light.sun), axes.y.dot(light.sun), axes.z.dot(light.sun)).normalized
        let reach = light.sunlight == .zero ? 0 : min(sun.xy.length / max(-sun.z, 0.01), Self.longest)
        let away = -sun.xy.normalized * reach
        slope = light.sunlight == .zero ? nil : away
        penumbra = slope == nil ? 0 : box.size.z * min(tan(light.sunRadius.radians) * hypot(1, reach), 1)
        skyReach = Self.skyReachInHeights * box.size.z

        let margin = Self.smoothing * box.size.x
        let octagon = (0..<8).map { Angle.degrees(45 * Double($0) + 22.5).direction / Angle.degrees(22.5).cosine }
        let square = [Vector2(1, 1), Vector2(1, -1), Vector2(-1, 1), Vector2(-1, -1)]
        var points: [Vector2] = []
        for corner in box.corners.prefix(4) {
            for step in octagon { points.append(corner.xy + step * max(skyReach, margin)) }
            for step in square { points.append(corner.xy + away * box.size.z + step * (penumbra + margin)) }
        }
        outline = Self.convexHull(of: points)
    }

    /// Computes the convex hull with Andrew's monotone chain algorithm.
    private static func convexHull(of points: [Vector2]) -> [Vector2] {
        func chain(_ ordered: [Vector2]) -> [Vector2] {
            var kept: [Vector2] = []
            for point in ordered {
                while kept.count >= 2 {
                    let (a, b) = (kept[kept.count - 2], kept[kept.count - 1])
                    if (b - a).cross(point - a) > 1e-9 { break }
                    kept.removeLast()
                }
                kept.append(point)
            }
            return kept.dropLast()
        }
        let ordered = points.sorted { ($0.x, $0.y) < ($1.x, $1.y) }
        return chain(ordered) + chain(ordered.reversed())
    }
}
