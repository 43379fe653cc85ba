import Foundation
import Geometry
import Models
import Planning
import Support

extension Program {
    /// The albedos of the blackest and the whitest paint. A colour's channels are scaled to lie between them.
    private static let paintRange = 0.006...0.8
    /// A texel that is less opaque than this is a hole, and not glass.
    private static let leastAlpha = 0.02

    /// Sets the uniforms of light.glsl, and the car's place.
    func setLight(on lit: LitCar, light: Light) {
        let (car, tone, cells) = (lit.car, light.tone, lit.cells)
        set("worldFromModel", car.worldFromModel)
        set("fade", car.opacity)
        set("sun", light.sun)
        set("sunlight", light.sunlight)
        let road = car.surroundings.roadRadiance(in: light)
        set("roadBySun", road.bySun)
        set("roadBySky", road.bySky)
        set("brightest", Double(lit.textures.brightest))

        let clearness = exp(-light.haze.density * car.worldFromModel.origin.length)
        set("toneCurve", tone.exposure * clearness, tone.shoulder, 1 / max(1 - tone.shoulder, 1e-3))
        let terms = tone.gammaTerms
        set("gammaTerms", terms[0], terms[1], terms[2], terms[3])
        set("veil", light.haze.radiance * (tone.exposure * (1 - clearness)))
        set("black", tone.black + car.surroundings.flare)

        let (length, width) = (Double(cells.size.width) * cells.cell, Double(cells.size.height) * cells.cell)
        set("mapFromModel", 1 / length, 1 / width, -cells.corner.x / length, -cells.corner.y / width)
    }

    /// Sets the uniforms of shadow.vert and shadow.frag.
    func setShadow(of car: DrawnCar) {
        let seen = car.surroundings.shadeOnRoad
        set("seenFromWorld", 1 / seen.side, 0.5 - seen.centre.x / seen.side, 0.5 - seen.centre.y / seen.side)
        set("strength", car.shadowStrength)
    }

    /// Sets the uniforms of car.vert and car.frag that are the same for all of a car's parts.
    func setBody(of lit: LitCar, light: Light) {
        let (car, slope) = (lit.car, lit.shadow.slope ?? .zero)
        set("road", car.bounds.high.z, car.height, lit.cells.cell)
        set("slope", slope.x, slope.y)
        set("sunRadius", light.sunRadius.radians)
        set("harmonics", vectors: car.surroundings.harmonics.map { [$0.x, $0.y, $0.z] })
        set("lamps", vectors: Mesh.Role.allCases.map { $0.emission(in: light, braking: car.controls.braking) })

        let (least, most) = (Self.paintRange.lowerBound, Self.paintRange.upperBound)
        let (paint, bodywork) = ((car.paint?.linear ?? .zero) * (most - least) + least, lit.model.mesh.paint.linear)
        set("paint", paint.x, paint.y, paint.z, car.paint == nil ? 0 : 1)
        set("bodywork", bodywork.x, bodywork.y, bodywork.z)
    }

    /// Sets the uniforms that differ between a car's parts.
    func set(_ style: Mesh.Style, of car: DrawnCar, showsBacks: Bool) {
        set("modelFromPart", style.wheel?.turn(afterRolling: car.rolled, steering: car.controls.steering) ?? .identity)
        set("showsBacks", showsBacks ? 1 : 0)
        let maps = style.maps
        guard !maps.textures.isEmpty else { return }
        set(
            "mapFactors", maps.normalScale, maps.occlusionStrength,
            maps.blendsAlpha ? Self.leastAlpha : maps.alphaCutoff)
    }

    /// Tells each sampler its texture unit. The program must be in use.
    func setTextureUnits() {
        for map in Mesh.Map.allCases { set("\(map)Map", textureUnit: map.rawValue) }
        for (index, sampler) in LightTextures.samplers.enumerated() {
            set(sampler, textureUnit: LightTextures.firstUnit + index)
        }
    }
}

extension ToneCurve {
    /// The coefficients of r, r², r³ and r⁴ in a polynomial that stands in for the gamma's power, where r is a
    /// radiance's fourth root. It is Lagrange's polynomial through four radiances from deep shade to beyond white.
    fileprivate var gammaTerms: SIMD4<Double> {
        let roots = [0.2, 0.5, 0.85, 1.2]
        return roots.reduce(.zero) { sum, root in
            var term = SIMD4(pow(root, 4 / gamma - 1), 0, 0, 0)
            for other in roots where other != root {
                term = (SIMD4(0, term.x, term.y, term.z) - term * other) / (root - other)
            }
            return sum + term
        }
    }
}

extension Mesh.Maps {
    /// The preprocessor macros that make the shaders read these maps, such as COLOR_MAP.
    var macros: [String] {
        guard !textures.isEmpty else { return [] }
        let isPerPixel = blendsAlpha || textures.keys.contains { $0 != .color }
        let switches = [
            ("MAPPED", true), ("HOLES", usesAlpha), ("BLENDS_ALPHA", blendsAlpha), ("PER_PIXEL", isPerPixel),
        ]
        return switches.filter(\.1).map(\.0)
            + Mesh.Map.allCases.filter { textures[$0] != nil }.map { "\($0)_MAP".uppercased() }
    }
}

extension Mesh.Role {
    /// Lamps' radiances, as multiples of the one that the camera records as white. A red lamp has a little of the other
    /// channels, so that a bright one turns orange as it does in a camera.
    private static let headlampLight = Vector3(6, 5.6, 4.8)
    private static let tailLight = Vector3(0.7, 0.012, 0.01)
    private static let brakeLight = Vector3(1.5, 0.045, 0.03)
    /// A camera is more sensitive at night, so that a brake lamp then looks this many times brighter.
    private static let nightGain = 3.0

    /// Returns the radiance that a surface emits, followed by a further share of its own colour.
    fileprivate func emission(in light: Light, braking: Double) -> [Double] {
        let brake = Self.brakeLight * (braking * 1.0.mixed(with: Self.nightGain, light.night))
        let lamp: Vector3 =
            switch self {
            case .plain, .bodywork, .sign: .zero
            case .headlamp: Self.headlampLight * light.night
            case .tailLamp: Self.tailLight * light.night + brake
            case .brakeLamp: brake
            }
        return [lamp.x, lamp.y, lamp.z, self == .sign ? light.night : 0].map { $0 / max(light.tone.exposure, 1e-6) }
    }
}
