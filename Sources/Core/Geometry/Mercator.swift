import Foundation
import Support

/// The plane of web maps. The world is a unit square: x runs east from the date line, and y south from 85° north.
package enum Mercator {
    /// The projection is infinite at the poles, so latitudes are clamped to this range. Beyond 85°, y lies outside the
    /// unit square, where there are no map tiles.
    private static let latitudes = -89.99...89.99
    private static let equator = 40_075_016.686

    package static func point(of place: Coordinate) -> Vector2 {
        let latitude = Angle.degrees(place.latitude.clamped(to: latitudes))
        return Vector2(place.longitude / 360 + 0.5, 0.5 - atanh(latitude.sine) / (2 * .pi))
    }

    /// Converts a point of the Mercator plane to a latitude and longitude. Returns nil only if the point is not finite.
    package static func coordinate(at point: Vector2) -> Coordinate? {
        let latitude = Angle.radians(atan(sinh((0.5 - point.y) * 2 * .pi)))
        let longitude = (point.x - 0.5).remainder(dividingBy: 1) * 360
        return Coordinate(latitude: latitude.degrees.clamped(to: latitudes), longitude: longitude)
    }

    /// The metres on the ground for one unit of the plane, at a point. The error is at most 0.7%, and comes from
    /// treating the Earth as a sphere.
    package static func metresPerUnit(at point: Vector2) -> Double { equator / cosh((0.5 - point.y) * 2 * .pi) }

    /// The vector from `start` to `end`. It crosses the date line if that way is shorter.
    package static func step(from start: Vector2, to end: Vector2) -> Vector2 {
        let step = end - start
        return abs(step.x) <= 0.5 ? step : Vector2(step.x.remainder(dividingBy: 1), step.y)
    }
}
