import Foundation
import Support

/// The plane of web maps. The world is a unit square: x runs east from the date line, and y south from 85° north.
package enum Mercator {
    /// The plane has no pole. Short of it, y runs on beyond the square, where there are no tiles.
    private static let latitudes = -89.99...89.99
    private static let equator = 40_075_016.686

    package static func point(of place: Coordinate) -> Vector2 {
        let latitude = Angle.degrees(place.latitude.clamped(to: latitudes))
        return Vector2(place.longitude / 360 + 0.5, 0.5 - atanh(latitude.sine) / (2 * .pi))
    }

    /// Nil only for a point that is not finite.
    package static func coordinate(at point: Vector2) -> Coordinate? {
        let latitude = Angle.radians(atan(sinh((0.5 - point.y) * 2 * .pi)))
        let longitude = (point.x - 0.5).remainder(dividingBy: 1) * 360
        return Coordinate(latitude: latitude.degrees.clamped(to: latitudes), longitude: longitude)
    }

    /// The ground that one unit of the plane covers at a point. True to 0.7%, since the plane takes the Earth as round.
    package static func metresPerUnit(at point: Vector2) -> Double { equator / cosh((0.5 - point.y) * 2 * .pi) }

    /// The step between two points, the short way round the world.
    package static func step(from start: Vector2, to end: Vector2) -> Vector2 {
        let step = end - start
        return abs(step.x) <= 0.5 ? step : Vector2(step.x.remainder(dividingBy: 1), step.y)
    }
}
