import Foundation
import Platform
import Support

/// The JSON of a glTF or GLB file, read to handle the extensions that Assimp silently ignores. For example, Assimp
/// misreads a quantised mesh's integers as floats, so such a mesh is converted to floats first.
struct GLTFDocument {
    private typealias Object = [String: Any]

    private static let quantisation = "KHR_mesh_quantization"
    /// The extensions that are supported, or that have no effect on what is drawn.
    private static let knownExtensions = [
        quantisation, "KHR_draco_mesh_compression", "KHR_texture_transform", "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit", "KHR_lights_punctual", "KHR_materials_clearcoat", "KHR_materials_transmission",
    ]
    /// The size in bytes and the signedness of each integer type, by its glTF `componentType` code.
    private static let components = [
        5120: (size: 1, isSigned: true), 5121: (1, false), 5122: (2, true), 5123: (2, false),
    ]

    private let path: String
    private var root: Object
    /// A GLB file's binary chunk, including its 8-byte header. Nil for a plain glTF file.
    private let chunk: ArraySlice<UInt8>?
    private var buffers: [Int: [UInt8]] = [:]
    private(set) var filesRead: [String]

    /// Returns nil if the file is not glTF or needs no extension. Throws if it requires an unknown extension.
    init?(withExtensionsAt path: String) throws(Failure) {
        let head = Files.head(of: path, count: 64)
        let isBinary = head.starts(with: "glTF".utf8)
        guard isBinary || head.first(where: { (33..<127).contains($0) }) == UInt8(ascii: "{") else { return nil }
        let bytes = try Files.read(path, limit: Model.Limits.fileBytes)
        let length = bytes.dropFirst(12).prefix(4).reversed().reduce(0) { $0 << 8 | Int($1) }
        let text = Data(isBinary ? bytes.dropFirst(20).prefix(length) : bytes.drop { $0 != UInt8(ascii: "{") })
        guard ["extensionsRequired", Self.quantisation].contains(where: { text.range(of: Data($0.utf8)) != nil }),
            let root = (try? JSONSerialization.jsonObject(with: text)) as? Object
        else { return nil }
        let unknown = (root["extensionsRequired"] as? [String] ?? []).filter { !Self.knownExtensions.contains($0) }
        guard unknown.isEmpty else {
            let names = unknown.prefix(5).map { String($0.prefix(60)).printable }.joined(separator: " and ")
            throw Failure(path, "the model requires \(names), which cannot be read; export it again without that")
        }
        (self.path, self.root, chunk, filesRead) = (path, root, isBinary ? bytes.dropFirst(20 + length) : nil, [path])
    }

    /// The file's bytes, with integer vertex attributes converted to floats. Nil if it has no such attributes.
    mutating func dequantised() throws(Failure) -> [UInt8]? {
        var (meshes, accessors, views) = (list("meshes"), list("accessors"), list("bufferViews"))
        var floats: [Float] = []
        for mesh in meshes.indices {
            var primitives = meshes[mesh]["primitives"] as? [Object] ?? []
            for primitive in primitives.indices {
                // Tangents and morph targets are never drawn.
                var attributes = primitives[primitive]["attributes"] as? Object ?? [:]
                attributes["TANGENT"] = nil
                (primitives[primitive]["attributes"], primitives[primitive]["targets"]) = (attributes, nil)
                for (name, value) in attributes
                where ["POSITION", "NORMAL", "TEXCOORD"].contains(where: name.hasPrefix) {
                    guard let index = value as? Int, accessors.indices.contains(index),
                        let numbers = try numbers(
                            of: accessors[index], views: views, room: Model.Limits.fileBytes / 4 - floats.count)
                    else { continue }
                    views.append([
                        "buffer": list("buffers").count, "byteOffset": floats.count * 4,
                        "byteLength": numbers.count * 4,
                    ])
                    accessors[index] = accessors[index].filter { ["count", "type"].contains($0.key) }
                    (accessors[index]["componentType"], accessors[index]["bufferView"]) = (5126, views.count - 1)
                    floats += numbers
                }
            }
            meshes[mesh]["primitives"] = primitives
        }
        guard !floats.isEmpty else { return nil }
        let address =
            "data:application/octet-stream;base64," + floats.withUnsafeBytes { Data($0) }.base64EncodedString()
        let added: Object = ["byteLength": floats.count * 4, "uri": address]
        (root["meshes"], root["accessors"], root["bufferViews"]) = (meshes, accessors, views)
        root["buffers"] = list("buffers") + [added]
        guard var text = (try? JSONSerialization.data(withJSONObject: root)).map(Array.init) else { throw damage }
        guard let chunk else { return text }
        text += repeatElement(UInt8(ascii: " "), count: -text.count & 3)
        let header: [UInt8] = [2, 20 + text.count + chunk.count, text.count].flatMap { number in
            (0..<4).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
        }
        return Array([Array("glTF".utf8), header, Array("JSON".utf8), text, Array(chunk)].joined())
    }

    private var damage: Failure {
        Failure(path, "its mesh, which uses \(Self.quantisation), is damaged; export it again")
    }

    private func list(_ key: String) -> [Object] { root[key] as? [Object] ?? [] }

    /// An accessor's integers, converted to floats. Returns nil if the accessor already holds floats, or if its data is
    /// compressed with Draco. `room` is the largest count of numbers that is allowed.
    private mutating func numbers(of accessor: Object, views: [Object], room: Int) throws(Failure) -> [Float]? {
        guard let (size, isSigned) = Self.components[accessor["componentType"] as? Int ?? 0] else { return nil }
        guard accessor["sparse"] == nil else {
            throw Failure(
                path, "sparse vertices cannot be read with \(Self.quantisation); export it again without that")
        }
        guard let viewIndex = accessor["bufferView"] as? Int else { return nil }
        guard views.indices.contains(viewIndex), let width = ["VEC2": 2, "VEC3": 3][accessor["type"] as? String ?? ""]
        else { throw damage }
        let view = views[viewIndex]
        let (count, step) = (accessor["count"] as? Int ?? 0, view["byteStride"] as? Int ?? width * size)
        let offsets = [view, accessor].map { $0["byteOffset"] as? Int ?? 0 }
        let bytes = try buffer(view["buffer"] as? Int ?? -1)
        guard (offsets + [count - 1]).allSatisfy(bytes.indices.contains), (1...252).contains(step),
            case let start = offsets[0] + offsets[1], start + (count - 1) * step + width * size <= bytes.count
        else { throw damage }
        guard count * width <= room else {
            throw Failure(
                path, "the model is over the limit of \(Model.Limits.fileBytes >> 20) MB, unpacked; simplify it")
        }
        let (half, isNormalised) = (1 << (8 * size - 1), accessor["normalized"] as? Bool ?? false)
        let largest = Float(isSigned ? half - 1 : 2 * half - 1)
        return (0..<count * width).map { index in
            let place: Int = start + index / width * step + index % width * size
            let raw: Int = Int(bytes[place]) + (size == 2 ? Int(bytes[place + 1]) << 8 : 0)
            let value = Float(isSigned && raw >= half ? raw - 2 * half : raw)
            return isNormalised ? max(value / largest, -1) : value
        }
    }

    private mutating func buffer(_ index: Int) throws(Failure) -> [UInt8] {
        if let known = buffers[index] { return known }
        guard case let listed = list("buffers"), listed.indices.contains(index) else { throw damage }
        var bytes = Array(chunk?.dropFirst(8) ?? [])
        if let address = listed[index]["uri"] as? String {
            if address.hasPrefix("data:") {
                bytes = Array(
                    Data(base64Encoded: Data(address.utf8.drop { $0 != UInt8(ascii: ",") }.dropFirst())) ?? Data())
            } else {
                let names = [address, address.removingPercentEncoding ?? address]
                guard let file = names.map({ Paths.joined(Paths.folder(of: path), $0) }).first(where: Files.isRegular)
                else {
                    throw Failure(path, "its mesh is missing; put \(String(address.prefix(100)).printable) beside it")
                }
                bytes = try Files.read(file, limit: Model.Limits.fileBytes)
                filesRead.append(file)
            }
        }
        buffers[index] = bytes
        return bytes
    }
}
