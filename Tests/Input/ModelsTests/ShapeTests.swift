import BuiltIn
import Geometry
import Models
import Settings
import Support
import TestSupport
import Testing
import World

struct ShapeTests {
    private let scratch = Scratch()

    private func load(_ name: String, _ text: String, adjust: (inout DriverSettings) -> Void = { _ in }) throws -> Model
    {
        var settings = DriverSettings(name: "car")
        settings.model = try scratch.write(name, text)
        adjust(&settings)
        return try Model.load(settings)
    }

    /// Upright, centred, at its size, and with the nose forward: then the roof is over the rear half.
    private func expectTheWedge(_ model: Model, length: Double = 4, sourceLocation: SourceLocation = #_sourceLocation) {
        let corners = model.mesh.indices.map { model.mesh.vertices[Int($0)].position * (4 / length) }
        let roof = Box(around: corners.filter { $0.z < -0.69 })
        let found = [Box(around: corners)?.high, roof?.low, roof?.high, model.shape.bounds.size * (4 / length)]
        let expected = [Vector3(2, 0.9, 0.7), Vector3(-2, -0.9, -0.7), Vector3(0, 0.9, -0.7), Vector3(4, 1.8, 1.4)]
        #expect(
            zip(found, expected).allSatisfy { (($0 ?? .zero) - $1).length < 0.001 }, "\(found)",
            sourceLocation: sourceLocation)
    }

    @Test(arguments: [1, 100, 1 / 0.0254]) func colladaInAnyUnitAndAxes(units: Double) throws {
        for (name, forward, up) in [
            ("Y_UP", Vector3.unitZ, Vector3.unitY), ("Y_UP", -.unitX, .unitY), ("Z_UP", .unitX, .unitZ),
            ("Z_UP", -.unitY, .unitZ), ("X_UP", .unitY, .unitX),
        ] {
            expectTheWedge(try load("car.dae", Wedge(forward: forward, up: up, units: units).collada(up: name)))
        }
    }

    @Test(arguments: [1, 100, 1000, 1 / 0.0254]) func objWhichStatesNeither(units: Double) throws {
        for (forward, up) in [(Vector3.unitZ, Vector3.unitY), (.unitX, .unitY), (-.unitY, .unitZ), (.unitX, .unitZ)] {
            expectTheWedge(try load("car.obj", Wedge(forward: forward, up: up, units: units).obj()))
        }
    }

    @Test func gltfAndGLB() throws {
        expectTheWedge(try load("car.gltf", Wedge().gltf()))
        expectTheWedge(try Model.load(file: scratch.write("car.glb", bytes: Wedge(forward: -.unitX).glb())))
    }

    @Test(arguments: [1.0, 100]) func fbx(units: Double) throws {
        expectTheWedge(try load("car.fbx", Wedge(units: units).fbx(upAxis: 1)))
        expectTheWedge(try load("car.fbx", Wedge(forward: -.unitY, up: .unitZ, units: units).fbx(upAxis: 2)))
    }

    @Test func aFileThatMisstatesItsUpAxis() throws {
        expectTheWedge(try load("car.dae", Wedge(forward: .unitY, up: .unitZ).collada(up: "Y_UP")))
    }

    @Test func reportsItsGuessAndItsSize() throws {
        let model = try load("car.dae", Wedge(forward: .unitX, up: .unitZ).collada(up: "Z_UP"))
        #expect(model.notes.count == 1)
        #expect(model.notes[0].text.contains("along +x"))
        #expect(model.notes[0].text.contains(#"driver.car.forward = "-x""#))
        #expect(model.summary.contains("Size: 4.00 m long, 1.80 m wide, 1.40 m high"))
    }

    @Test func settingsOverruleTheGuesses() throws {
        let upsideDown = Wedge(forward: -.unitY, up: -.unitZ).collada(up: "Z_UP")
        let model = try load("car.dae", upsideDown) { ($0.forward, $0.up, $0.length) = (.minusY, .minusZ, 6) }
        expectTheWedge(model, length: 6)
        #expect(model.notes.isEmpty)
        let error = #expect(throws: Failure.self) {
            try load("car.dae", upsideDown) { ($0.forward, $0.up) = (.plusY, .minusY) }
        }
        #expect(error?.message.contains("driver.car.forward") == true)
    }

    @Test func instancedNodesAreAllDrawnAndOneCanBePicked() throws {
        let pair = Wedge().collada(
            nodes: """
                <node name="Tractor"><instance_node url="#car"/></node>
                <node name="Trailer"><translate>0 0 -5</translate><instance_node url="#car"/></node>
                """)
        let both = try load("pair.dae", pair)
        #expect(both.mesh.indices.count == 120)
        #expect(abs(both.shape.length - 9) < 0.001)
        expectTheWedge(try load("pair.dae", pair) { $0.node = "trailer" })
        let error = #expect(throws: Failure.self) { try load("pair.dae", pair) { $0.node = "Trailor" } }
        #expect(error?.message.contains(#"did you mean "Trailer"?"#) == true)
    }

    @Test(arguments: BuiltIn.modelNames) func aBuiltInCarIsTheFileInAssets(name: String) throws {
        let (builtIn, file) = (
            try Model.load(file: name), try Model.load(file: Repository.path("Assets/models/\(name).dae"))
        )
        #expect(builtIn.shape == file.shape)
        #expect(builtIn.mesh.indices == file.mesh.indices)
        #expect(builtIn.notes.isEmpty)
        // Drawing back faces would nearly double the time that a car takes.
        #expect(!builtIn.mesh.showsBacks)
        #expect(builtIn.mesh.wheelCount == 4)
        let lengths: [String: Double] = ["sedan": 4.6, "taxi": 4.6, "van": 5, "coupe": 4.4, "gt": 4.6, "kart": 1.85]
        let length = try #require(lengths[name])
        #expect(abs(builtIn.shape.length - length) < 0.01)
        #expect(builtIn.summary.contains("Axes: the nose points along +z, and +y is up"))
    }

    @Test(
        .enabled(if: SharedData.isPresent),
        arguments: [
            ("pickup/meshes/pickup.dae", 5.66, 2), ("milk-truck/CesiumMilkTruck.dae", 4.87, 1),
            ("suv/meshes/suv.obj", nil, 2), ("toy-truck/vehicle-truck-green.glb", nil, 1),
        ] as [(String, Double?, Int)])
    func realModels(path: String, length: Double?, textures: Int) throws {
        let model = try Model.load(file: SharedData.path("models/" + path))
        #expect(length.map { abs(model.shape.length - $0) < 0.01 } ?? (2...6).contains(model.shape.length))
        #expect(model.shape.length > max(model.shape.width, model.shape.height))
        #expect(model.mesh.textures.count == textures)
        #expect(!model.notes.contains { $0.level == .warning })
    }
}
