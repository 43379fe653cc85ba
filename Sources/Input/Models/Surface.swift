import Foundation
import Geometry
import Support

/// One material in the renderer's terms, which are glTF's: metal and roughness, a clear coat, and transmission.
struct Surface {
    /// The colour in sRGB. If there is a texture, the texture's colours are multiplied by this colour.
    var color: Vector3
    let opacity: Double
    /// Each is from 0 to 1. `glow` is the light that the surface emits, as a share of its colour.
    var roughness, metal, coat, transmission, glow: Double
    var role: Mesh.Role
    let maps: Mesh.Maps

    /// Whether some of the light gets through all of the surface.
    var isTranslucent: Bool { opacity < 0.99 || (transmission > 0 && maps.textures[.transmission] == nil) }
}

extension Surface {
    /// `textures` are those of the material's maps that could be loaded.
    init(_ material: ModelFile.Material, isLinear: Bool, textures: [Mesh.Map: Int]) {
        let diffuse = isLinear ? material.diffuse.encoded : material.diffuse
        let emission = isLinear ? material.emission.encoded : material.emission
        let isTextured = textures[.color] != nil
        // Only glTF tints the texture with the colour. In other formats the colour is a placeholder, usually grey.
        color = isTextured && !isLinear ? Vector3(1, 1, 1) : diffuse
        opacity = material.opacity.clamped(to: 0...1)
        glow = emission.largest > 0.05 ? (emission.largest / max(color.largest, 0.05)).clamped(to: 0...1) : 0
        if glow > 0, color.largest < 0.05 { color = emission }
        role = Mesh.Role(ofMaterial: material.name, glows: glow > 0)
        if role != .plain { glow = 0 }
        maps = Mesh.Maps(
            textures: textures, normalScale: material.normalScale,
            occlusionStrength: material.occlusionStrength.clamped(to: 0...1),
            alphaCutoff: isTextured ? material.alphaCutoff : 0, blendsAlpha: isTextured && material.blendsAlpha)

        // A factor only scales its map. Without the map it would make the whole surface metal or glass.
        func isLost(_ map: Mesh.Map) -> Bool { material.textures[map] != nil && textures[map] == nil }
        transmission = isLost(.transmission) ? 0 : material.transmission.clamped(to: 0...1)
        if material.roughness >= 0 {
            roughness = min(material.roughness, isLost(.roughness) ? 0.5 : 1)
            metal = isLost(.roughness) ? 0 : material.metallic.clamped(to: 0...1)
            // The renderer's coat is always smooth, so a rough one is drawn as a weaker one.
            coat = material.coat.clamped(to: 0...1) * (1 - material.coatRoughness.smoothStep(from: 0.15, to: 0.7))
        } else {
            (roughness, metal, coat) = Self.finish(ofPhong: material, opacity: opacity)
        }
    }

    /// Most car models have no useful Phong values, so the material's name is used too. A material whose name suggests
    /// neither glass, metal nor a matt part is taken to be paint under a clear coat.
    private static func finish(ofPhong material: ModelFile.Material, opacity: Double)
        -> (roughness: Double, metal: Double, coat: Double)
    {
        // A Phong exponent n gives a highlight as wide as that of the roughness (2 / (n + 2))^(1/4).
        let stated = material.specular > 0 ? pow(2 / (max(material.shininess, 0) + 2), 0.25) : 1
        let name = material.name
        if name.mentions(PartNames.glass) || opacity < 0.95 { return (0.05, 0, 0) }
        if name.mentions(PartNames.chrome) { return (0.15, 1, 0) }
        if name.mentions(PartNames.alloy) { return (0.4, 0.7, 0) }
        if name.mentions(PartNames.matt) { return (max(stated, 0.45), 0, 0) }
        return (0.42, name.mentions(PartNames.metallicPaint) ? 0.4 : 0, 1)
    }
}

extension Mesh.Role {
    /// Tells a lamp by its material's name, such as `headlight`, `TailLamp` or `rear_lights`.
    fileprivate init(ofMaterial name: String, glows: Bool) {
        func isLamp(_ places: [String]) -> Bool {
            // Whole words are compared, so that `Headrest_Light_Grey` and `FrontBumper_LightBlue` are no lamps.
            let words = name.words.filter { !PartNames.sides.contains($0) }
            let lamps = PartNames.lamp.flatMap { [$0, $0 + "s"] }
            let pairs = zip(words, words.dropFirst()).flatMap { [$0 + $1, $1 + $0] }
            let names = places.flatMap { place in lamps.map { place + $0 } }
            return name.mentions(names) || pairs.contains(where: names.contains)
                || (glows && words.contains(where: places.contains))
        }
        self =
            if isLamp(["tail", "rear", "back"]) {
                .tailLamp
            } else if isLamp(["brake", "stop"]) {
                .brakeLamp
            } else if isLamp(["head", "front"]) {
                .headlamp
            } else {
                glows && name.mentions(["sign"]) ? .sign : .plain
            }
    }
}

/// Operations on vectors that hold red, green and blue.
extension Vector3 {
    var largest: Double { Swift.max(x, y, z) }

    func times(_ other: Vector3) -> Vector3 { Vector3(x * other.x, y * other.y, z * other.z) }

    /// This linear colour, encoded as sRGB.
    var encoded: Vector3 {
        func encode(_ value: Double) -> Double {
            value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055
        }
        return Vector3(encode(x), encode(y), encode(z))
    }
}
