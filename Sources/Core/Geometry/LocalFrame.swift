import Foundation

/// A flat map, in metres east and north of an origin. Distances and bearings from the origin are preserved, anywhere on
/// Earth.
package struct LocalFrame: Sendable {
    private let centre: Vector3
    private let east: Vector3
    private let north: Vector3

    package init(origin: Coordinate) {
        let (latitude, longitude) = (Angle.degrees(origin.latitude), Angle.degrees(origin.longitude))
        centre = origin.earthCentred
        east = Vector3(-longitude.sine, longitude.cosine, 0)
        north = Vector3(-latitude.sine * longitude.cosine, -latitude.sine * longitude.sine, latitude.cosine)
    }

    package func offset(to place: Coordinate) -> Vector2 {
        let chord = place.earthCentred - centre
        let diameter = 2 * Coordinate.meanRadius
        return horizontal(chord).normalized * (diameter * asin(min(chord.length / diameter, 1)))
    }

    /// The inverse of `offset(to:)`.
    package func coordinate(at offset: Vector2) -> Coordinate {
        // Move along an arc of a sphere, and then project the result onto the ellipsoid.
        let arc = offset.length / Coordinate.meanRadius
        let step = earthCentred(offset.normalized) * sin(arc) - east.cross(north) * (1 - cos(arc))
        return Coordinate(earthCentred: centre + step * Coordinate.meanRadius)
    }

    /// The bearing of true north at a place, in this frame's axes. Because meridians converge, it changes by about 1°
    /// for each 100 km east or west at middle latitudes.
    package func bearingOfNorth(at place: Coordinate) -> Angle {
        .bearing(of: horizontal(LocalFrame(origin: place).north))
    }

    /// The east and north parts of an Earth-centred direction.
    package func horizontal(_ direction: Vector3) -> Vector2 { Vector2(direction.dot(east), direction.dot(north)) }

    /// Converts a direction from (east, north) to Earth-centred axes.
    package func earthCentred(_ direction: Vector2) -> Vector3 { east * direction.x + north * direction.y }
}
