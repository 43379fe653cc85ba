import Foundation
import Geometry
import Models
import Planning
import Settings
import Support
import TestSupport
import Testing

/// glTF's maps, on an upright panel that faces the camera. Each map's left half differs from its right half.
struct TextureMapTests {
    private let scratch = Scratch()

    /// Returns a pixel of each half. `material` is JSON whose texture 0 has the texels `left` and `right`.
    private func halves(_ material: String, left: [UInt8], right: [UInt8], sun: Vector3 = Vector3(0, -1, 0.3)) throws
        -> [[Int]]
    {
        // A TGA file of 4 by 1 pixels, which holds blue, green, red and alpha.
        let texels = [left, left, right, right].flatMap { [$0[2], $0[1], $0[0], $0[3]] }
        try scratch.write("map.png", bytes: [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 1, 0, 32, 8] + texels)
        // The panel lies in x = 0, and is seen from -x. A sliver gives the model a width.
        let corners: [[Float]] = [
            [0, 0, -2], [0, 0, 2], [0, 2, 2], [0, 0, -2], [0, 2, 2], [0, 2, -2], [0, 0, 0], [1, 0, 0], [0, 0, 0.01],
        ]
        let numbers = Array(corners.joined()) + corners.flatMap { [$0[2] / 4 + 0.5, 1 - $0[1] / 2] }
        let text = """
            {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "extensionsUsed": ["KHR_materials_transmission"], "materials": [\(material)],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "textures": [{"source": 0}], "images": [{"uri": "map.png"}], "bufferViews": [{"buffer": 0, "byteLength": 180}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 9, "type": "VEC3"},
              {"bufferView": 0, "byteOffset": 108, "componentType": 5126, "count": 9, "type": "VEC2"}],
            "buffers": [{"byteLength": 180,
              "uri": "data:application/octet-stream;base64,\(numbers.withUnsafeBytes { Data($0) }.base64EncodedString())"}]}
            """
        var (stage, settings) = (Stage(width: 160, height: 90), DriverSettings(name: "panel"))
        (settings.model, settings.forward, settings.up) = (try scratch.write("panel.gltf", text), .plusZ, .plusY)
        try stage.add("panel", east: 0, north: 8, heading: 90)
        let model = try Model.load(settings)
        (stage.models["panel"], stage.scene.drivers[0].shape) = (model, model.shape)
        let lighting = Lighting(sun: sun, sunlight: Vector3(0.5, 0.5, 0.5), sky: Vector3(0.3, 0.3, 0.3))
        let picture = try stage.picture(of: lighting.applied(to: stage.plan(), shadowStrength: 0))
        return [-1, 1].map { picture[stage.pixel(east: $0, north: 7.5, height: 1.2)] }
    }

    private let matt = #""pbrMetallicRoughness": {"metallicFactor": 0}"#

    /// Red tilts the normal to the picture's right, which is east here, and green tilts it up.
    @Test(arguments: [(0, Vector3(1, -1, 0.1)), (1, Vector3(0, -1, 1))])
    func aNormalMapTiltsTheSurface(channel: Int, sun: Vector3) throws {
        var (away, towards): ([UInt8], [UInt8]) = ([128, 128, 218, 255], [128, 128, 218, 255])
        (away[channel], towards[channel]) = (38, 218)
        let levels = try halves(#"{\#(matt), "normalTexture": {"index": 0}}"#, left: away, right: towards, sun: sun)
        #expect(levels[1][1] > levels[0][1] + 60, "\(levels)")
    }

    @Test func anOcclusionMapBlocksTheSkyButNotTheSun() throws {
        let levels = try halves(
            #"{\#(matt), "occlusionTexture": {"index": 0}}"#, left: [0, 0, 0, 255], right: [255, 0, 0, 255])
        // The sun alone gives 0.5 times its cosine, and the whitest panel scatters 85% of that.
        #expect((0.65...0.9).contains(pow(Double(levels[0][1]) / 255, 2.2) / (0.5 * 0.958)), "\(levels)")
        #expect(levels[1][1] > levels[0][1] + 12, "\(levels)")
    }

    @Test func aRoughnessMapHoldsRoughnessInGreenAndMetalInBlue() throws {
        let material = #"{"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}}"#
        let levels = try halves(material, left: [0, 0, 255, 255], right: [0, 255, 0, 255], sun: Vector3(0, -1, 1))
        // The left half is a mirror, which shows the road and the walls.
        #expect(levels[0][1] < 100 && levels[1][1] > 170, "\(levels)")
    }

    @Test(arguments: [
        #"{"alphaMode": "BLEND", "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}}}"#,
        #"""
        {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
          "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}}}
        """#,
    ])
    func aTextureCanMarkTheWindows(material: String) throws {
        let levels = try halves(material, left: [240, 0, 0, 100], right: [0, 0, 0, 255], sun: .unitZ)
        #expect((15..<180).contains(levels[0][3]) && levels[1][3] == 255, "\(levels)")
    }
}
