/// The surface from which a log measures its altitudes. Sea level and the ellipsoid differ by up to 107 m.
package enum HeightDatum: Sendable {
    /// Mean sea level, which is the geoid.
    case seaLevel
    /// The WGS 84 ellipsoid.
    case ellipsoid

    /// The datum that a column's or a key's name states, as in `altHAE` or `Altitude (m, MSL)`.
    init?(_ name: FieldName) {
        let words = name.qualifiers + [name.stem]
        func mentions(_ parts: String...) -> Bool { words.contains { parts.contains(where: $0.contains) } }
        // SensorLog's `locationAltitude` comes from iOS, which measures altitudes from sea level.
        if mentions("msl", "sealevel") || name.stem == "locationaltitude" {
            self = .seaLevel
        } else if mentions("hae", "wgs84", "ellipsoid") {
            self = .ellipsoid
        } else {
            return nil
        }
    }
}
