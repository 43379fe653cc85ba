import Foundation
import Geometry
import Platform
import Support

/// How one material looks.
struct Surface {
    /// The colour in sRGB. If there is a texture, the texture's colours are multiplied by this colour.
    var color: Vector3
    var opacity: Double
    /// Each is from 0 to 1. `gloss` is how mirror-like the surface is, `metal` is how much its colour tints its
    /// reflections, and `glow` is how much light it emits.
    var gloss, metal, glow: Double
    var texture: Int?
    var hasHoles: Bool
}

/// A file's materials in the form that the renderer needs, with their textures found and loaded.
struct Surfaces {
    /// The surfaces, by the index of their material in the file. Unused materials are left out.
    private(set) var all: [Int: Surface] = [:]
    private(set) var textures: [RGBAImage] = []
    private(set) var filesRead: [String] = []
    private(set) var notes: [Note] = []
    /// The index in `textures` for each path that was tried, or nil if that texture could not be loaded.
    private var tried: [String: Int?] = [:]

    init(of file: ModelFile) throws(Failure) {
        let used = Set(file.pieces.map(\.material)).sorted()
        // Exporters disagree on whether a COLLADA transparency of 1 means transparent or opaque.
        let isInverted = used.allSatisfy { file.materials[$0].opacity < 0.01 }
        if isInverted { notes.append(.warning("its opacity reads 0 throughout, so it is drawn opaque")) }

        var search = TextureSearch(besideModel: file.path)
        for index in used {
            let material = file.materials[index]
            let texture = try texture(of: material, in: file, search: &search)
            all[index] = Surface(material, isLinear: file.format == .gltf, texture: texture)
            if isInverted { all[index]?.opacity = 1 }
        }
    }

    /// The sRGB colour of a point of a material.
    func color(of material: Int, at uv: Vector2, tint: Vector3) -> Vector3 {
        guard let surface = all[material] else { return .zero }
        return surface.color.times(tint).times(surface.texture.map { textures[$0].texel(at: uv) } ?? Vector3(1, 1, 1))
    }

    private mutating func texture(of material: ModelFile.Material, in file: ModelFile, search: inout TextureSearch)
        throws(Failure) -> Int?
    {
        let written = material.texturePath
        guard !written.isEmpty else { return nil }
        if let known = tried[written] { return known }

        var (bytes, name) = (material.textureBytes, "\(file.path): its texture \(written.prefix(100))")
        var problem = "cannot be decoded; save it as PNG or JPEG"
        if bytes.isEmpty, let path = search.find(written) {
            bytes = (try? Files.read(path, limit: Model.Limits.fileBytes)) ?? []
            name = path
            filesRead.append(path)
        } else if bytes.isEmpty {
            problem = "was not found; put it beside the model"
        }
        guard let image = try Texture.decode(bytes, name: name) else {
            notes.append(
                .warning("the texture \(String(written.prefix(200)).quoted) \(problem). The material's colour is used"))
            tried[written] = .some(nil)
            return nil
        }
        textures.append(image)
        tried[written] = textures.count - 1
        return textures.count - 1
    }
}

extension Surface {
    fileprivate init(_ material: ModelFile.Material, isLinear: Bool, texture: Int?) {
        let diffuse = isLinear ? material.diffuse.encoded : material.diffuse
        let emission = isLinear ? material.emission.encoded : material.emission
        // Only glTF tints the texture with the colour. In other formats the colour is a placeholder, usually grey.
        color = texture != nil && !isLinear ? Vector3(1, 1, 1) : diffuse
        opacity = material.opacity.clamped(to: 0...1)
        glow = emission.largest > 0.05 ? (emission.largest / max(color.largest, 0.05)).clamped(to: 0...1) : 0
        if glow > 0, color.largest < 0.05 { color = emission }
        (self.texture, hasHoles) = (texture, texture != nil && material.textureHasHoles)

        // Most car models have no useful gloss values, so the material's name is used too. A material whose name
        // suggests neither glass nor a matt part is at least half glossy.
        let name = material.name
        let stated =
            material.roughness >= 0
            ? 1 - material.roughness : material.specular * 1.5 * material.shininess.smoothStep(from: 0, to: 120)
        if name.mentions(PartNames.glass) || opacity < 0.95 {
            gloss = 1
        } else if name.mentions(PartNames.matt) {
            gloss = stated.clamped(to: 0...1)
        } else {
            gloss = stated.clamped(to: 0.5...1)
        }
        // glTF's default material is fully metallic and fully rough. That combination almost always means that the
        // author set neither value, so it is treated as not metallic.
        let isUnset = material.metallic == 1 && material.roughness == 1
        metal = name.mentions(PartNames.metal) ? 0.7 : isUnset ? 0 : material.metallic.clamped(to: 0...1) * 0.7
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
