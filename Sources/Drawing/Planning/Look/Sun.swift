import Geometry
import Support

package enum Sun {
    /// The unit direction to the sun in east, north and up, without refraction. These are the Astronomical Almanac's
    /// short formulas, good to about a hundredth of a degree this century.
    package static func direction(at instant: Instant, from place: Coordinate) -> Vector3 {
        let days = (instant.unixSeconds - 946_728_000) / 86400  // since noon on 1 January 2000
        let anomaly = Angle.degrees(357.528 + 0.985_600_3 * days)
        let longitude = Angle.degrees(280.460 + 0.985_647_4 * days + 1.915 * anomaly.sine + 0.020 * (anomaly * 2).sine)
        let tilt = Angle.degrees(23.439 - 0.000_000_4 * days)
        let amongStars = Rotation(tilt, about: .unitX) * Vector3(longitude.cosine, longitude.sine, 0)

        // Rotate about the Earth's axis until the x axis lies in the plane of the place's meridian. The y axis then
        // points east, and the z axis points at the north celestial pole.
        let siderealTime = Angle.degrees(280.460_618_37 + 360.985_647_366_29 * days + place.longitude)
        let sun = Rotation(-siderealTime, about: .unitZ) * amongStars
        let latitude = Angle.degrees(place.latitude)
        return Vector3(
            sun.y, sun.z * latitude.cosine - sun.x * latitude.sine, sun.z * latitude.sine + sun.x * latitude.cosine)
    }
}
