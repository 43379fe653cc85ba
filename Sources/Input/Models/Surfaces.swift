import Geometry
import Platform
import Support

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
            var material = file.materials[index]
            if isInverted { material.opacity = 1 }
            var textures: [Mesh.Map: Int] = [:]
            for map in Mesh.Map.allCases {
                guard let source = material.textures[map] else { continue }
                textures[map] = try texture(source, in: file, search: &search)
            }
            all[index] = Surface(material, isLinear: file.format == .gltf, textures: textures)
        }
    }

    /// The sRGB colour of a point of a material.
    func color(of material: Int, at uv: Vector2, tint: Vector3) -> Vector3 {
        guard let surface = all[material] else { return .zero }
        let texel = surface.maps.textures[.color].map { textures[$0].texel(at: uv) }
        return surface.color.times(tint).times(texel ?? Vector3(1, 1, 1))
    }

    private mutating func texture(_ source: ModelFile.TextureSource, in file: ModelFile, search: inout TextureSearch)
        throws(Failure) -> Int?
    {
        let written = source.path
        if let known = tried[written] { return known }

        var (bytes, name) = (source.bytes, "\(file.path): its texture \(written.prefix(100))")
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
