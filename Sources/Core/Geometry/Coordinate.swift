import Foundation

/// A place on the WGS 84 ellipsoid, in degrees.
package struct Coordinate: Hashable, Sendable {
    package let latitude: Double
    package let longitude: Double

    /// Returns nil unless the latitude is within ±90° and the longitude is within ±180°.
    package init?(latitude: Double, longitude: Double) {
        guard abs(latitude) <= 90, abs(longitude) <= 180 else { return nil }
        (self.latitude, self.longitude) = (latitude, longitude)
    }

    /// The latitude and longitude of a point near the Earth's surface, which is given in Earth-centred metres.
    package init(earthCentred point: Vector3) {
        let fromAxis = point.xy.length
        // The local vertical. Its x points away from the Earth's axis, and its y points along that axis.
        var up = Vector2(fromAxis * (1 - Self.eccentricitySquared), point.z)
        for _ in 0..<3 {
            let sine = up.normalized.y
            up = Vector2(fromAxis, point.z + Self.eccentricitySquared * Self.normalRadius(sine: sine) * sine)
        }
        (latitude, longitude) = (atan2(up.y, up.x) * 180 / .pi, atan2(point.y, point.x) * 180 / .pi)
    }

    /// The position in Earth-centred, Earth-fixed axes, in metres. Interpolation in these axes needs no special case
    /// for the poles or the date line.
    package var earthCentred: Vector3 {
        let (north, east) = (Angle.degrees(latitude), Angle.degrees(longitude))
        let radius = Self.normalRadius(sine: north.sine)
        let fromAxis = radius * north.cosine
        return Vector3(
            fromAxis * east.cosine, fromAxis * east.sine, radius * (1 - Self.eccentricitySquared) * north.sine)
    }

    /// The offset to `other`, in metres east and north. Its length is the distance over the ground, and its direction
    /// is the bearing.
    package func offset(to other: Coordinate) -> Vector2 { LocalFrame(origin: self).offset(to: other) }
    package func distance(to other: Coordinate) -> Double { offset(to: other).length }
    package func moved(by offset: Vector2) -> Coordinate { LocalFrame(origin: self).coordinate(at: offset) }

    package static let meanRadius = 6_371_008.8

    private static let equatorialRadius = 6_378_137.0
    private static let flattening = 1 / 298.257_223_563
    private static let eccentricitySquared = flattening * (2 - flattening)

    private static func normalRadius(sine: Double) -> Double {
        equatorialRadius / (1 - eccentricitySquared * sine * sine).squareRoot()
    }
}
