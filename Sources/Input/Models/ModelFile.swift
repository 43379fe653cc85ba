import BuiltIn
import CAssimp
import Foundation
import Geometry
import Platform
import Settings
import Support

/// The contents of a model file, in the file's own axes and units. This source file and `Texture` wrap the C libraries
/// that read models.
struct ModelFile {
    enum Format {
        case collada, gltf, obj, fbx

        var name: String { [.collada: "COLLADA", .gltf: "glTF", .obj: "OBJ"][self] ?? "FBX" }
    }

    struct Node {
        let name: String
        /// The index of the parent node, which always comes earlier in the list.
        let parent: Int?
    }

    struct Vertex {
        var position: Vector3
        let normal: Vector3
        /// As `Mesh.Vertex.uv`.
        let uv: SIMD8<Float>
        let tint: Vector3

        var colorUV: Vector2 { Vector2(Double(uv[0]), Double(uv[1])) }
    }

    /// One instance of a mesh, attached to a node.
    struct Piece {
        let node: Int
        let material: Int
        let vertices: [Vertex]
        let indices: [UInt32]
    }

    /// A texture's path as the file writes it, and its encoded bytes if it is embedded.
    struct TextureSource {
        let path: String
        let bytes: [UInt8]
    }

    /// See `ImportedMaterial`.
    struct Material {
        let name: String
        /// Red, green and blue as the file gives them. They are linear in glTF, and sRGB in other formats.
        let diffuse: Vector3
        let emission: Vector3
        let specular, shininess: Double
        let roughness, metallic, coat, coatRoughness, transmission: Double
        var opacity: Double
        let alphaCutoff: Double
        let blendsAlpha: Bool
        let normalScale, occlusionStrength: Double
        let textures: [Mesh.Map: TextureSource]
    }

    let path: String
    let format: Format
    /// The length of the file's unit in metres. This and `up` are nil if the format does not state them.
    let unit: Double?
    let up: Axis?
    let nodes: [Node]
    let materials: [Material]
    private(set) var pieces: [Piece]
    let filesRead: [String]
    private(set) var notes: [Note] = []

    init(_ path: String, keyPrefix: String) throws(Failure) {
        let (imported, ownFiles) = try Self.read(path, keyPrefix: keyPrefix)
        defer { importFree(imported) }
        let scene = imported.pointee
        let summary = scene.summary
        try scene.checkStatus(of: path)

        self.path = path
        let formats: [(ImportedFormat, Format)] = [(ImportedGLTF, .gltf), (ImportedOBJ, .obj), (ImportedFBX, .fbx)]
        format = formats.first { $0.0 == summary.format }?.1 ?? .collada
        unit = summary.unit > 0 && summary.unit.isFinite ? summary.unit : nil
        up = [1: .plusX, -1: .minusX, 2: .plusY, -2: .minusY, 3: .plusZ, -3: .minusZ][summary.up]
        nodes = UnsafeBufferPointer(start: scene.nodes, count: scene.nodeCount).map {
            Node(name: scene.text($0.name), parent: $0.parent < 0 ? nil : Int($0.parent))
        }
        var embedded: [Int: [UInt8]] = [:]
        materials = UnsafeBufferPointer(start: scene.materials, count: scene.materialCount).map {
            scene.material($0, embedded: &embedded)
        }
        pieces = UnsafeBufferPointer(start: scene.pieces, count: scene.pieceCount).map(scene.piece)
        filesRead = ownFiles + scene.paths(summary.filesRead).filter { !ownFiles.contains($0) }

        guard !pieces.isEmpty else { throw Failure(path, "the model has no triangles; export it again as a mesh") }
        guard pieces.allSatisfy({ $0.vertices.allSatisfy(\.position.isFinite) }) else {
            throw Failure(path, "the model has coordinates that are not numbers; export it again")
        }
        if !filesRead.contains(where: { Paths.suffix(of: $0) == "mtl" }),
            let library = scene.paths(summary.filesMissing).first(where: { Paths.suffix(of: $0) == "mtl" })
        {
            notes.append(.warning("its materials are missing, so it is grey; put \(Paths.name(of: library)) beside it"))
        }
    }

    /// Imports the model. `files` lists the files that were read before Assimp was called.
    private static func read(_ path: String, keyPrefix: String) throws(Failure)
        -> (scene: UnsafePointer<ImportedScene>, files: [String])
    {
        if let bytes = BuiltIn.model(named: path) {
            return (importScene("car.dae", bytes, bytes.count, Model.Limits.triangles, true), [])
        }
        if Paths.suffix(of: path).isEmpty, !Files.exists(path) {
            throw Failure(
                keyPrefix + "model",
                "\(Paths.name(of: path).quoted) is neither a file nor a built-in car; those are "
                    + BuiltIn.modelNames.joined(separator: ", "))
        }
        guard !Files.exists(path) || Files.isRegular(path) else { throw Failure(path, "this is not a file; name one") }
        try Files.requireReadable(path)
        guard Files.stamp(path)?.size ?? 0 <= Model.Limits.fileBytes else {
            throw Failure(path, "the model is over the limit of \(Model.Limits.fileBytes >> 20) MB; simplify it")
        }
        guard var document = try GLTFDocument(withExtensionsAt: path), let plain = try document.dequantised() else {
            return (importScene(path.systemName, nil, 0, Model.Limits.triangles, false), [])
        }
        return (importScene(path.systemName, plain, plain.count, Model.Limits.triangles, false), document.filesRead)
    }

    /// Returns the index of the node, followed by the indices of its ancestors up to the root.
    func lineage(of node: Int) -> [Int] { Array(sequence(first: node) { nodes[$0].parent }) }

    /// The names of the nodes that contain triangles, outermost first.
    private var nodeNames: [String] {
        var seen: Set<String> = [""]
        return Set(pieces.flatMap { lineage(of: $0.node) }).sorted().map { nodes[$0].name }
            .filter { seen.insert($0).inserted }
    }

    var nodeList: String {
        let names = nodeNames
        return names.prefix(12).joined(separator: ", ") + (names.count > 12 ? " and \(names.count - 12) more" : "")
    }

    /// Removes everything except the named node and its descendants.
    mutating func keepOnly(node name: String, key: String) throws(Failure) {
        let names = nodeNames
        guard
            let match = names.first(where: { $0 == name })
                ?? names.first(where: { $0.lowercased() == name.lowercased() })
        else {
            let hint = name.nearest(in: names).map { "did you mean \($0.quoted)?" } ?? "it has \(nodeList)"
            throw Failure(key, "\(path) has no node \(name.quoted); \(hint)")
        }
        pieces = pieces.filter { piece in lineage(of: piece.node).contains { nodes[$0].name == match } }
    }
}

extension ImportedScene {
    fileprivate func checkStatus(of path: String) throws(Failure) {
        let wayOut = "export it again as COLLADA, glTF, GLB, OBJ or FBX"
        switch summary.status {
        case ImportDone: return
        case ImportTooManyTriangles:
            throw Failure(path, "the model is over the limit of \(Model.Limits.triangles) triangles; simplify it")
        case ImportCrashed: throw Failure(path, "the model is damaged, or too large to read; \(wayOut)")
        default:
            let reason = text(summary.error).prefix(200).trimmingCharacters(in: CharacterSet(charactersIn: ". \n"))
            if reason.hasPrefix("No suitable reader") { throw Failure(path, "this is not a 3D model; \(wayOut)") }
            throw Failure(path, "the model cannot be read (\(reason)); \(wayOut)")
        }
    }

    private func elements<Element>(_ span: ImportedSpan, of base: UnsafePointer<Element>?) -> UnsafeBufferPointer<
        Element
    > {
        UnsafeBufferPointer(start: base?.advanced(by: span.start), count: span.count)
    }

    fileprivate func text(_ span: ImportedSpan) -> String { String(decoding: elements(span, of: bytes), as: UTF8.self) }

    fileprivate func paths(_ span: ImportedSpan) -> [String] {
        var seen: Set<String> = []
        return text(span).split(separator: "\0").map(String.init).filter { seen.insert($0).inserted }
    }

    fileprivate func piece(_ piece: ImportedPiece) -> ModelFile.Piece {
        let vertices = elements(piece.vertices, of: vertices).map {
            let given = $0.uv
            let uv = SIMD8(given.0, given.1, given.2, given.3, given.4, given.5, given.6, given.7)
            let isFinite = (given.0 + given.1 + given.2 + given.3 + given.4 + given.5 + given.6 + given.7).isFinite
            return ModelFile.Vertex(
                position: Vector3(Double($0.x), Double($0.y), Double($0.z)), normal: finite($0.nx, $0.ny, $0.nz),
                uv: isFinite ? uv : .zero, tint: finite($0.red, $0.green, $0.blue))
        }
        return ModelFile.Piece(
            node: Int(piece.node), material: Int(piece.material), vertices: vertices,
            indices: Array(elements(piece.indices, of: indices)))
    }

    /// `embedded` holds the textures' bytes by their place in the scene, so that materials share them.
    fileprivate func material(_ source: ImportedMaterial, embedded: inout [Int: [UInt8]]) -> ModelFile.Material {
        func number(_ value: Float) -> Double { value.isFinite ? Double(value) : 1 }
        var textures: [Mesh.Map: ModelFile.TextureSource] = [:]
        let maps = [source.maps.0, source.maps.1, source.maps.2, source.maps.3, source.maps.4]
        for (map, texture) in zip(Mesh.Map.allCases, maps) where texture.path.count > 0 {
            let encoded = embedded[texture.bytes.start] ?? Array(elements(texture.bytes, of: bytes))
            embedded[texture.bytes.start] = encoded
            textures[map] = ModelFile.TextureSource(path: text(texture.path), bytes: encoded)
        }
        return ModelFile.Material(
            name: text(source.name), diffuse: finite(source.diffuse.red, source.diffuse.green, source.diffuse.blue),
            emission: finite(source.emission.red, source.emission.green, source.emission.blue),
            specular: number(source.specular), shininess: number(source.shininess),
            roughness: number(source.roughness), metallic: number(source.metallic), coat: number(source.coat),
            coatRoughness: number(source.coatRoughness), transmission: number(source.transmission),
            opacity: number(source.opacity), alphaCutoff: number(source.alphaCutoff), blendsAlpha: source.blendsAlpha,
            normalScale: number(source.normalScale), occlusionStrength: number(source.occlusionStrength),
            textures: textures)
    }

    private func finite(_ x: Float, _ y: Float, _ z: Float) -> Vector3 {
        let vector = Vector3(Double(x), Double(y), Double(z))
        return vector.isFinite ? vector : .zero
    }
}
