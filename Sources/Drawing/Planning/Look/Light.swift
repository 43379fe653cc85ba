import Foundation
import Geometry
import Scenery
import Support

/// The light that falls on the cars. Colours are linear red, green and blue. A value of 1 makes white paint appear
/// fully white.
package struct Light: Equatable, Sendable {
    /// The unit direction to the sun, in the world.
    package var sun: Vector3
    /// The sunlight that falls on a surface facing the sun.
    package var direct: Vector3
    /// The light from the sky that falls on a surface facing up.
    package var ambient: Vector3
    /// How strongly the sun's direction shapes the shadows. It is 1 in sunshine, and falls towards 0 at night, under
    /// cloud or when the date is unknown.
    package var daylight: Double
    /// The estimated time for which a camera's shutter stays open in this light.
    package var exposure: TimeSpan

    /// The mean luminance of automatically exposed footage.
    private static let usualLuminance = 0.125
    /// The light direction that is used when the sun's position is unknown, so that a car does not look flat.
    private static let standInSun = Vector3(-0.35, -0.45, 0.82).normalized

    /// `footage` is the picture's mean colour in linear light. `sunniness` comes from `FootageLook`.
    package init(sun: Vector3?, footage: SIMD3<Double>?, sunniness: Double = 1) {
        var (level, tint) = (1.0, Vector3(1, 1, 1))
        if let footage {
            // Only part of the footage's colour comes from the light. The rest comes from the surfaces, especially
            // green leaves.
            let mean = footage + SIMD3(repeating: 0.002)
            let luminance = (mean * SIMD3(0.2126, 0.7152, 0.0722)).sum()
            func share(_ ratio: Double, _ power: Double) -> Double { pow(ratio, power).clamped(to: 0.7...1.4) }
            let (warmth, green) = (share(mean.x / mean.z, 0.22), share(mean.y / (mean.x * mean.z).squareRoot(), 0.15))
            tint = Vector3(warmth, green, 1 / warmth) / (0.2126 * warmth + 0.7152 * green + 0.0722 / warmth)
            level = pow(luminance / Self.usualLuminance, 0.7).clamped(to: 0.08...1.2)
        }
        // If the footage is dark, the road is not in sunshine, however high the sun is.
        daylight = (sun?.z ?? 0).smoothStep(from: 0, to: 0.12) * level.smoothStep(from: 0.2, to: 0.55)
        self.sun = Self.standInSun.mixed(with: sun ?? Self.standInSun, daylight).normalized
        daylight *= 0.15 + 0.85 * sunniness
        exposure = .seconds(1 / 60.0.mixed(with: 200 + 600 * sunniness, level.smoothStep(from: 0.2, to: 0.7)))

        let reddening = daylight * (1 - self.sun.z.smoothStep(from: 0.05, to: 0.5))
        let sunlight = Vector3(tint.x * 1.04, tint.y * (1 - 0.16 * reddening), tint.z * (0.92 - 0.32 * reddening))
        direct = sunlight * (level * (0.3 + 0.3 * daylight))
        ambient = tint * (level * (0.74 - 0.1 * daylight))
    }
}

extension Scene {
    func light(for placement: Placement, observations: FrameObservations) -> Light {
        let place = clock.isDated ? placement.camera.position?.coordinate : nil
        let look = settings.light.isAutomatic ? observations.look : nil
        return Light(
            sun: place.map { Sun.direction(at: placement.instant, from: $0) },
            footage: look?.light, sunniness: look?.sunniness ?? 1)
    }
}
