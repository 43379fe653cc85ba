import Foundation
import Models
import Support
import TestSupport
import Testing

struct MaterialTests {
    private let scratch = Scratch()

    /// An uncompressed TGA file of one colour. Pictures are told by their content, so any name will do for it.
    static func picture(width: Int = 1, height: Int = 1, red: UInt8 = 200) -> [UInt8] {
        let size = [width, height].flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
        return [0, 0, 2] + repeatElement(0, count: 9) + size + [24, 0]
            + repeatElement([30, 20, red], count: width * height).joined()
    }

    private func load(texture: String) throws -> Model {
        try scratch.write("car/meshes/car.mtl", "newmtl skin\nKd 0.2 0.4 0.8\nmap_Kd \(texture)\n")
        return try Model.load(file: scratch.write("car/meshes/car.obj", Wedge().obj()))
    }

    private func warnings(of model: Model) -> [String] { model.notes.filter { $0.level == .warning }.map(\.text) }

    @Test(arguments: [
        ("skin.png", "meshes/skin.png"), (#"maps\skin.png"#, "meshes/maps/skin.png"),
        ("my%20skin.png", "meshes/my skin.png"), ("my skin.png", "meshes/my skin.png"),
        (#"file://C:\Users\me\Desktop\skin.png"#, "meshes/skin.png"), ("SKIN.PNG", "meshes/Skin.png"),
        ("skin.png", "materials/textures/skin.png"), ("skin.dds", "meshes/skin.png"),
    ])
    func findsATexture(written: String, stored: String) throws {
        let path = try scratch.write("car/" + stored, bytes: Self.picture())
        let model = try load(texture: written)
        #expect(model.mesh.textures.map(\.bytes) == [[200, 20, 30, 255]])
        #expect(warnings(of: model).isEmpty)
        #expect(model.files.contains(path))
    }

    @Test func prefersTheTextureWhoseFolderAgrees() throws {
        try scratch.write("car/blue/skin.png", bytes: Self.picture(red: 1))
        try scratch.write("car/red/skin.png", bytes: Self.picture(red: 2))
        #expect(try load(texture: #"D:\work\Red\skin.png"#).mesh.textures.first?.bytes[0] == 2)
    }

    @Test(arguments: [(false, "was not found"), (true, "cannot be decoded")])
    func aTextureThatCannotBeHadLeavesTheMaterialsColour(exists: Bool, cause: String) throws {
        if exists { try scratch.write("car/meshes/skin.png", "not a picture") }
        let model = try load(texture: "skin.png")
        #expect(warnings(of: model).count == 1)
        #expect(warnings(of: model)[0].contains("\"skin.png\" " + cause))
        #expect(model.mesh.vertices.allSatisfy { $0.color == [51, 102, 204, 255] })
    }

    @Test func missingMaterialsAreAWarning() throws {
        let model = try Model.load(file: scratch.write("car.obj", Wedge().obj(library: "lost.mtl")))
        #expect(warnings(of: model).count == 1)
        #expect(warnings(of: model)[0].contains("put lost.mtl beside it"))
    }

    @Test func gltfHasLinearColoursAndMayHoldItsTexture() throws {
        let image = "data:image/png;base64," + Data(Self.picture()).base64EncodedString()
        let model = try Model.load(file: scratch.write("car.gltf", Wedge().gltf(image: image)))
        #expect(model.mesh.textures.map(\.bytes) == [[200, 20, 30, 255]])
        #expect(model.mesh.vertices[0].color == [128, 255, 0, 255])
    }

    /// The finish is the roughness, the metal, the clear coat and the transmission.
    @Test(
        arguments: [
            ("{}", [255, 255, 0, 0], 255),
            (
                #"{"name": "chrome", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.2}}"#,
                [51, 0, 0, 0], 255
            ),
            (#"{"extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 0.8}}}"#, [255, 255, 204, 0], 255),
            (#"{"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.6}}}"#, [255, 255, 0, 153], 255),
            (#"{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}}"#, [255, 255, 0, 0], 255),
            (
                #"""
                {"alphaMode": "BLEND", "extensions": {"KHR_materials_pbrSpecularGlossiness":
                  {"diffuseFactor": [1, 1, 1, 0.4], "glossinessFactor": 0.8}}}
                """#, [51, 0, 0, 0], 102
            ),
        ] as [(String, [UInt8], UInt8)])
    func aGLTFMaterialIsTakenAsItIsWritten(material: String, finish: [UInt8], opacity: UInt8) throws {
        let extensions = ["clearcoat", "transmission", "pbrSpecularGlossiness"].map { "KHR_materials_" + $0 }
        let text = #"{"extensionsUsed": \#(extensions), "# + Wedge().gltf(material: material).dropFirst()
        let vertex = try Model.load(file: scratch.write("car.gltf", text)).mesh.vertices[0]
        #expect(vertex.finish == SIMD4(finish))
        #expect(vertex.color.w == opacity)
    }

    /// The file's coordinates are (0.5, 0.5). glTF scales them, turns them, and then adds the offset. A quarter turn
    /// takes (u, v) to (v, -u).
    @Test(arguments: [(0.0, [0.35, 0.7]), (.pi / 2, [0.2, 0.35])] as [(Double, [Float])])
    func eachMapHasItsOwnTransform(rotation: Double, expected: [Float]) throws {
        let material = """
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 0, "extensions":
              {"KHR_texture_transform": {"offset": [0.1, 0.6], "scale": [0.5, 0.2], "rotation": \(rotation)}}}}
            """
        try scratch.write("skin.png", bytes: Self.picture())
        let text =
            #"{"extensionsUsed": ["KHR_texture_transform"], "#
            + Wedge().gltf(image: "skin.png", material: material).dropFirst()
        let uv = try Model.load(file: scratch.write("car.gltf", text)).mesh.vertices[0].uv
        #expect(zip([uv[0], uv[1], uv[2], uv[3]], [0.5, 0.5] + expected).allSatisfy { abs($0 - $1) < 1e-5 }, "\(uv)")
    }

    @Test(
        arguments: [
            ("Headlights", .headlamp), ("rear_light", .tailLamp), ("TailLamp.001", .tailLamp),
            ("brakelight", .brakeLamp), ("light_front_L", .headlamp), ("Rear_Left_Lamp", .tailLamp),
            ("FrontBumper_LightBlue", .bodywork), ("Backseat_light", .bodywork),
            ("brake_disc", .bodywork), ("LightGrey", .bodywork), ("rear_bumper", .bodywork),
        ] as [(String, Mesh.Role)])
    func aLampIsToldByItsName(name: String, role: Mesh.Role) throws {
        let text = Wedge().gltf(material: #"{"name": "\#(name)"}"#)
        #expect(try Model.load(file: scratch.write("car.gltf", text)).mesh.vertices[0].role == role)
    }

    @Test(arguments: [(0.0, 255, 1), (0.4, 102, 0), (1, 255, 0)])
    func anOpacityOfZeroThroughoutIsOpaque(stated: Double, drawn: Int, warningCount: Int) throws {
        let effect = """
            <transparent opaque="A_ONE"><color>1 1 1 1</color></transparent>
            <transparency><float>\(stated)</float></transparency>
            """
        let model = try Model.load(file: scratch.write("car.dae", Wedge().collada(effect: effect)))
        #expect(model.mesh.vertices.allSatisfy { $0.color.w == drawn })
        #expect(warnings(of: model).count { $0.contains("drawn opaque") } == warningCount)
    }

    @Test func aLargeTextureIsShrunk() throws {
        try scratch.write("car/meshes/skin.png", bytes: Self.picture(width: 4096, height: 4))
        let texture = try #require(load(texture: "skin.png").mesh.textures.first)
        #expect(texture.size == PixelSize(width: 2048, height: 2))
        #expect(texture.bytes.starts(with: [200, 20, 30, 255]))
    }
}
