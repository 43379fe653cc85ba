import Foundation
import Geometry
import Scenery
import Settings
import Support
import Tracks
import World

/// Lights the cars of one frame, from what the footage shows and from the `light` keys.
package struct FrameLighting {
    /// The direction of a sun that shines from an unknown place. It is high, so that its shadow stays under the car.
    static let standInSun = Vector3(bearing: .degrees(200), elevation: .degrees(70))
    /// A sun below this height lights nothing. It is the sine of about 1°.
    private static let lowestSun = 0.02
    /// The road is lit so obliquely by a lower sun than this, at 14°, that it no longer tells the sun's strength.
    private static let lowestMeasuredSun = 0.25
    /// The sun's apparent radius in degrees, with the glow around it: in clear air, and when cloud nearly hides it. It
    /// goes from one to the other as the sun's light falls through these multiples of the sky's.
    private static let sunRadii = (clear: 0.5, veiled: 15.0)
    private static let sunStrengths = (clear: 2.5, veiled: 0.3)
    /// Drivers switch their lamps on as the sun sinks through these heights, which are the sines of 3° and -3°.
    private static let lampHeights = (off: 0.05, on: -0.05)
    /// A camera's shutter speeds, per second.
    private static let shutterSpeeds = (night: 60.0, cloud: 200.0, sun: 800.0)
    /// When a shadow is sought in the picture, the sun is taken to be at least this high. It is the sine of about 6°.
    private static let lowestShadowSun = 0.1

    package let light: Light
    /// The measurements, or nil if the light is neutral.
    package let meter: LightMeter?

    /// Whether the sun is up, and the clock, the shadows or the scene gave its direction.
    package var knowsSun: Bool { light.sun != Self.standInSun }

    /// `found` is the direction to the sun before the keys are applied, or nil if it is unknown.
    fileprivate init(meter: LightMeter?, sun found: Vector3?, settings: LightSettings) {
        var light = Light.neutral
        let sun = settings.applied(toSun: found)
        let sky = meter?.skyOnRoad ?? Surroundings.neutral.ambient(facing: .unitZ)
        if let meter {
            let risen = sun.flatMap { $0.z > Self.lowestSun ? $0 : nil }
            light.sun = risen ?? Self.standInSun
            light.sunlight = meter.sunOnRoad / max(light.sun.z, Self.lowestMeasuredSun)
            light.tone = ToneCurve(gamma: meter.gamma, shoulder: meter.shoulder, black: meter.black)
            light.haze = Haze(radiance: meter.horizon, density: meter.haze)
            // A camera brightens dusk until it looks like a dull day, so the clock must tell them apart. But a daytime
            // sky when the sun should be long gone shows that the clock is wrong.
            let dusk = (settings.elevation == nil ? found : sun).map { sun -> Double in
                let isLate = 1 - sun.z.smoothStep(from: 1.5 * SunCheck.nightHeight, to: SunCheck.nightHeight)
                return (1 - sun.z.smoothStep(from: Self.lampHeights.on, to: Self.lampHeights.off))
                    * (1 - isLate * meter.daytime) * (1 - meter.sunshine)
            }
            light.night = max(meter.darkness, dusk ?? 0)
            let speeds = Self.shutterSpeeds
            light.shutter = .seconds(
                1 / speeds.cloud.mixed(with: speeds.sun, meter.sunshine).mixed(with: speeds.night, light.night))
        } else if let sun, sun.z > (sun == found ? Self.lowestMeasuredSun : Self.lowestSun) {
            light.sun = sun
        }
        if let strength = settings.sun {
            let color = light.sunlight.luminance > 1e-3 * sky.luminance ? light.sunlight : Vector3(1, 1, 1)
            light.sunlight =
                color * (strength * sky.luminance / color.luminance / max(light.sun.z, Self.lowestMeasuredSun))
        }
        if let meter {
            let strength = light.sunlight.luminance * max(light.sun.z, Self.lowestMeasuredSun) / sky.luminance
            // A sun whose place is a guess casts a soft shadow, which is less plainly wrong.
            let clearness =
                light.sun == Self.standInSun
                ? 0.8 : strength.smoothStep(from: Self.sunStrengths.veiled, to: Self.sunStrengths.clear)
            // So does one that only a bright road under a grey sky suggests, since that road may be snow.
            let evidence = settings.sun == nil ? meter.clearSky.smoothStep(from: 0, to: 0.5) : 1
            light.sunRadius = .degrees(Self.sunRadii.veiled.mixed(with: Self.sunRadii.clear, clearness * evidence))
            if strength < 1e-3 { light.sunlight = .zero }
        }
        light.tone.exposure = pow(2, settings.exposure)
        (self.light, self.meter) = (light, meter)
    }

    /// Returns the light around a car. It is measured less finely for a car that is small in the picture.
    package func surroundings(of car: PlacedCar, seenBy camera: Camera) -> Surroundings {
        let length = car.shape.length * car.scale
        guard let meter, car.visibility == .visible || isShadowInView(of: car, seenBy: camera) else { return .neutral }
        let pixels = camera.lens.focal.x * length / max(car.ground.length, 1)
        let block = pixels > 160 ? 1 : pixels > 60 ? 2 : 4
        // The map covers the car and its shadow, up to twice the car's height long.
        let throwOfRoof = -light.sun.xy * (car.shape.height * car.scale / max(light.sun.z, 0.45))
        let grid = (centre: car.ground.xy + throwOfRoof / 2, side: 1.4 * length + throwOfRoof.length, count: 48 / block)
        let local = meter.light(
            on: Ground(point: car.ground, normal: car.attitude.worldFromBody * Vector3(0, 0, -1)),
            heading: car.attitude.heading,
            sun: light.sun, map: PixelSize(width: Surroundings.columns, height: Surroundings.rows), block: block,
            grid: grid)
        func map(_ cells: [UInt8]) -> SunMap {
            SunMap(centre: grid.centre, side: grid.side, count: grid.count, cells: cells)
        }
        return Surroundings(
            radiance: local.radiance, harmonics: local.harmonics, sunMap: map(local.sunlit),
            seenSunMap: map(local.seenSunlit), roadAlbedo: meter.roadAlbedo,
            glare: local.glare * max(Self.lowestMeasuredSun / light.sun.z, 1),
            flare: meter.black(near: car.worldFromModel * car.shape.bounds.centre, sun: light.sun) - meter.black)
    }

    /// Whether a car's shadow may reach into the picture. It errs towards yes.
    private func isShadowInView(of car: PlacedCar, seenBy camera: Camera) -> Bool {
        let length = car.shape.length * car.scale
        let reach = Vector3(-light.sun.xy * (car.shape.height * car.scale / max(light.sun.z, Self.lowestShadowSun)), 0)
        let picture = PixelBox(camera.size)
        return [0, 0.5, 1].map { car.ground + reach * $0 }.contains { point in
            let margin = 2 * camera.lens.focal.x * length / max(point.length, 1)
            return point.length < 2 * length
                || camera.pixel(of: point).map { picture.contains($0, margin: margin) } == true
        }
    }
}

extension Scene {
    package func lighting(at videoTime: TimeSpan, observations: FrameObservations) -> FrameLighting {
        let path = observations.sunPath ?? statedSunPath
        let meter = (settings.light.isAutomatic ? observations.snapshots : nil).flatMap { snapshots in
            LightMeter(snapshots, mask: observations.mask) { viewpoint(at: $0, sunPath: path) }
        }
        let instant = clock.instant(at: videoTime)
        let sun = cameraTrack.camera(at: instant).position.flatMap { path.direction(at: instant, from: $0.coordinate) }
        return FrameLighting(meter: meter, sun: sun, settings: settings.light)
    }

    /// Describes the camera at a time in the video to the light meter. Returns nil if the camera has no position.
    func viewpoint(at videoTime: TimeSpan, sunPath: SunPath) -> Viewpoint? {
        let instant = clock.instant(at: videoTime)
        let camera = cameraTrack.camera(at: instant)
        guard let place = camera.position?.coordinate,
            let ground = road.ground(under: VehicleState(coordinate: place), from: camera, at: instant)
        else { return nil }
        let sun = settings.light.applied(toSun: sunPath.direction(at: instant, from: place))
        return Viewpoint(camera: camera, ground: ground, sun: sun)
    }
}

extension LightSettings {
    /// Returns the direction to the sun after `light.azimuth` and `light.elevation` have been applied.
    fileprivate func applied(toSun found: Vector3?) -> Vector3? {
        guard azimuth != nil || elevation != nil else { return found }
        let base = found.flatMap { $0.z > 0 ? $0 : nil } ?? Light.neutral.sun
        return Vector3(
            bearing: azimuth.map(Angle.degrees) ?? .bearing(of: base.xy),
            elevation: elevation.map(Angle.degrees) ?? base.elevation)
    }
}

extension Vector3 {
    /// The luminance of a colour in linear light.
    package var luminance: Double { dot(Vector3(0.2126, 0.7152, 0.0722)) }
}
