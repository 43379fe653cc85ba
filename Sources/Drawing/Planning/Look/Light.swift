import Foundation
import Geometry
import Support

// Units. Colours are linear red, green and blue, held in a `Vector3`. Radiance is relative, and `ToneCurve` turns it
// into the footage's levels. Irradiance is stored divided by pi, so a matt surface with a normal `n` has the radiance
//
//     albedo * (light.sunlight * max(n · light.sun, 0) * sunMap.visibility + surroundings.ambient(facing: n))
//
// Directions and places are in the world's axes (east, north, up), whose origin is the camera.

/// The light of one frame, which all of its cars share.
package struct Light: Equatable, Sendable {
    /// The unit direction to the sun. It is above the horizon even when `sunlight` is zero.
    package var sun: Vector3
    /// The irradiance, over pi, of a surface that faces the sun. It is zero under thick cloud and at night.
    package var sunlight: Vector3
    /// The sun's apparent radius, which sets the softness of shadows and the size of glints. It is 0.5° in clear air,
    /// with the glow around it, and grows to some 15° behind thin cloud.
    package var sunRadius: Angle
    package var tone: ToneCurve
    package var haze: Haze
    /// How far the cars' lamps are switched on, from 0 by day to 1 at night. Dusk lies between.
    package var night: Double
    /// The estimated time for which the camera's shutter stays open.
    package var shutter: TimeSpan

    /// Neutral daylight: a white sun at 55° that gives a level road twice the light that the sky gives.
    package static let neutral = Light(
        sun: Vector3(-0.35, -0.45, 0.82).normalized, sunlight: Vector3(1, 1, 1), sunRadius: .degrees(2),
        tone: ToneCurve(), haze: Haze(), night: 0, shutter: .seconds(1 / 800.0))
}

/// How the camera turns radiance into the levels of its picture, which run from 0 to 1. Each channel is treated alone.
/// The result is final: no sRGB encoding follows it.
package struct ToneCurve: Equatable, Sendable {
    /// The factor on radiance. Without a shoulder, a radiance of `1 / exposure` is white.
    package var exposure = 1.0
    /// Levels grow as radiance to the power `1 / gamma`. It is about 2.2 for video, and 1 for a linear camera.
    package var gamma = 2.2
    /// The level above which highlights are compressed, so that they approach white smoothly. It is less than 1.
    package var shoulder = 0.8
    /// The level that no light at all gives. Flare and the camera's processing lift it above zero.
    package var black = Vector3.zero

    package func level(of radiance: Vector3) -> Vector3 {
        func channel(_ radiance: Double, black: Double) -> Double {
            let straight = pow(max(exposure * radiance, 0), 1 / gamma)
            let room = 1 - shoulder
            let bent = straight <= shoulder ? straight : 1 - room * exp((shoulder - straight) / room)
            return black + (1 - black) * bent
        }
        return Vector3(
            channel(radiance.x, black: black.x), channel(radiance.y, black: black.y),
            channel(radiance.z, black: black.z))
    }
}

/// The air between the camera and a car. It is applied to radiance, before the tone curve.
package struct Haze: Equatable, Sendable {
    /// The radiance that a very distant thing has.
    package var radiance = Vector3.zero
    /// The extinction coefficient, per metre. It is 0 in clear air.
    package var density = 0.0
}

/// The light around one car, apart from the sun's disc.
package struct Surroundings: Equatable, Sendable {
    /// The size of `radiance`. Column `c` looks along the bearing `360° * (c + 0.5) / columns`, clockwise from north.
    /// Row `r` looks `180° * (r + 0.5) / rows` down from the zenith.
    package static let columns = 64
    package static let rows = 32

    /// What is seen in each direction from about 1 m above the road at the car's place: red, green and blue for each
    /// cell, row by row. The lower half is the road and its verges, without the car's own shadow.
    package var radiance: [Float]
    /// Nine spherical harmonics of `radiance`, with the cosine lobe and all constants folded in. See `ambient`.
    package var harmonics: [Vector3]
    /// Where the sun reaches the road, as several frames show it. It lights the car.
    package var sunMap: SunMap
    /// The same, as this frame alone shows it. It lines up with the picture, so it tells what is already in shadow. If
    /// it is nil, `sunMap` does.
    package var seenSunMap: SunMap?
    /// The road's albedo. With the light, it gives the road's level in and out of shadow.
    package var roadAlbedo: Vector3
    /// The factor by which the road's glare towards the camera raises the sun's share of its radiance.
    package var glare = 1.0
    /// The level that flare in the lens adds to the tone curve's black, where the car is in the picture.
    package var flare = Vector3.zero

    /// Returns the irradiance, over pi, that the surroundings give a surface with the unit normal `n`.
    package func ambient(facing n: Vector3) -> Vector3 {
        let terms = [1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.x * n.z, n.x * n.x - n.y * n.y, 3 * n.z * n.z - 1]
        return zip(harmonics, terms).reduce(.zero) { $0 + $1.0 * $1.1 }
    }

    /// Returns the radiance that the whole sun and the whole sky each give the road.
    package func roadRadiance(in light: Light) -> (bySun: Vector3, bySky: Vector3) {
        func reflected(_ falling: Vector3) -> Vector3 {
            Vector3(roadAlbedo.x * falling.x, roadAlbedo.y * falling.y, roadAlbedo.z * falling.z)
        }
        return (reflected(light.sunlight * (max(light.sun.z, 0) * glare)), reflected(ambient(facing: .unitZ)))
    }

    /// An open road under a pale sky, to go with `Light.neutral`.
    package static let neutral: Surroundings = {
        let (zenith, horizon) = (Vector3(0.3, 0.36, 0.48), Vector3(0.62, 0.64, 0.68))
        let (verge, road) = (Vector3(0.14, 0.15, 0.13), Vector3(0.14, 0.14, 0.15))
        var radiance: [Float] = []
        var harmonics = [Vector3](repeating: .zero, count: 9)
        for row in 0..<rows {
            let down = Double.pi * (Double(row) + 0.5) / Double(rows)
            let up = cos(down)
            let color = up < 0 ? road : up < 0.12 ? verge : horizon.mixed(with: zenith, up.squareRoot())
            for _ in 0..<columns { radiance += [Float(color.x), Float(color.y), Float(color.z)] }
            // The row's share of the sphere. Only three harmonics are left when nothing varies with the bearing.
            let share = sin(down) * Double.pi / Double(2 * rows)
            harmonics[0] = harmonics[0] + color * share
            harmonics[3] = harmonics[3] + color * (share * 2 * up)
            harmonics[8] = harmonics[8] + color * (share * 5 / 16 * (3 * up * up - 1))
        }
        return Surroundings(
            radiance: radiance, harmonics: harmonics, sunMap: SunMap(), roadAlbedo: Vector3(0.12, 0.12, 0.12))
    }()
}

/// Where the sun reaches the road around a car, as a square grid on the ground. Beyond its edge, the nearest cell holds.
///
/// A point of the car's body at a height `h` is lit if the road is lit where that point's shadow would fall, which is
/// `h * sun.xy / sun.z` back from the point.
package struct SunMap: Equatable, Sendable {
    /// The east and north of the grid's middle, and the length of its side, in metres.
    package var centre = Vector2.zero
    package var side = 1.0
    /// The number of cells along a side. It is at most 128, and is not a power of two, for the reason that `RoadCells` gives.
    package var count = 3
    /// 255 in full sun and 0 in shade. Columns run east and rows run north, as a texture's coordinates would:
    /// `(place - centre) / side + 0.5`. Interpolate between cells.
    package var cells = [UInt8](repeating: 255, count: 9)
}
