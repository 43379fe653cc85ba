import Foundation
import Geometry
import Models
import Support
import TestSupport
import Testing
import World

struct QuantisedTests {
    enum Storage: CaseIterable { case inline, beside, binary }

    private let scratch = Scratch()

    /// Four corners of a box of 1.8 by 1.5 by 4.5 m, as normalised shorts with a gap after each, and then the indices.
    private static let buffer: [UInt8] = {
        let numbers: [Int16] = [-32767, 0, -32767, 0, 32767, 0, -32767, 0, 0, 0, 32767, 0, 0, 32767, 0, 0]
        return (numbers + [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0]).withUnsafeBytes(Array.init)
    }()

    private func text(address: String?, count: Int = 4, requires: String = "KHR_mesh_quantization") -> String {
        """
        {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [0.9, 1.5, 2.25]}],
         "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
         "buffers": [{\(address.map { "\"uri\": \"\($0)\", " } ?? "")"byteLength": 56}],
         "bufferViews": [{"buffer": 0, "byteLength": 32, "byteStride": 8}, {"buffer": 0, "byteOffset": 32, "byteLength": 24}],
         "accessors": [{"bufferView": 0, "componentType": 5122, "normalized": true, "count": \(count), "type": "VEC3"},
                       {"bufferView": 1, "componentType": 5123, "count": 12, "type": "SCALAR"}],
         "extensionsUsed": ["\(requires)"], "extensionsRequired": ["\(requires)"]}
        """
    }

    private var inline: String { "data:application/octet-stream;base64," + Data(Self.buffer).base64EncodedString() }

    private func file(_ storage: Storage) throws -> String {
        switch storage {
        case .inline: return try scratch.write("car.gltf", text(address: inline))
        case .beside:
            try scratch.write("mesh.bin", bytes: Self.buffer)
            return try scratch.write("car.gltf", text(address: "mesh.bin"))
        case .binary:
            var json = Array(text(address: nil).utf8)
            json += repeatElement(32, count: -json.count & 3)
            let header = [0x4654_6C67, 2, 84 + json.count, json.count, 0x4E4F_534A].map(UInt32.init).withUnsafeBytes(
                Array.init)
            let chunk = [UInt32(56), 0x004E_4942].withUnsafeBytes(Array.init)
            return try scratch.write("car.glb", bytes: Array([header, json, chunk, Self.buffer].joined()))
        }
    }

    @Test(arguments: Storage.allCases) func wholeNumbersAreReadAtTrueSize(storage: Storage) throws {
        let path = try file(storage)
        let model = try Model.load(file: path)
        #expect((model.shape.bounds.size - Vector3(4.5, 1.8, 1.5)).length < 0.001)
        #expect(model.files == (storage == .beside ? [path, scratch.path("mesh.bin")] : [path]))
    }

    @Test(arguments: [-1, 0, 9, Int.max]) func aCountPastItsBufferIsRefused(count: Int) throws {
        let path = try scratch.write("car.gltf", text(address: inline, count: count))
        #expect(refusal { try Model.load(file: path) }.contains("is damaged"))
    }

    @Test func anotherRequiredExtensionIsRefusedByName() throws {
        let path = try scratch.write("car.gltf", text(address: inline, requires: "EXT_meshopt_compression"))
        #expect(refusal { try Model.load(file: path) }.contains("requires EXT_meshopt_compression"))
    }
}
