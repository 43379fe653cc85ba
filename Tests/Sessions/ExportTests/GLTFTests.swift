import Export
import Foundation
import Geometry
import Models
import Settings
import Support
import TestSupport
import Testing

/// A .glb file, read as its specification says.
private struct GLB {
    let json: [String: Any]
    private let buffer: Data

    init(_ bytes: [UInt8]) throws {
        let length = Int(bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: 12, as: UInt32.self) })
        json = try #require(try JSONSerialization.jsonObject(with: Data(bytes[20..<20 + length])) as? [String: Any])
        buffer = Data(bytes[(28 + length)...])
    }

    func list(_ name: String, in object: [String: Any]? = nil) -> [[String: Any]] {
        (object ?? json)[name] as! [[String: Any]]
    }
    func node(_ name: String) throws -> Int { try #require(list("nodes").firstIndex { $0["name"] as? String == name }) }

    func elements(_ number: Any?) -> [[Double]] {
        let accessor = list("accessors")[number as! Int]
        let start = list("bufferViews")[accessor["bufferView"] as! Int]["byteOffset"] as? Int ?? 0
        let width = Int((accessor["type"] as! String).suffix(1)) ?? 1
        return buffer.withUnsafeBytes { bytes in
            (0..<(accessor["count"] as! Int)).map { index in
                (0..<width).map { part in
                    let offset = start + 4 * (index * width + part)
                    return accessor["componentType"] as? Int == 5126
                        ? Double(bytes.load(fromByteOffset: offset, as: Float.self))
                        : Double(bytes.load(fromByteOffset: offset, as: UInt32.self))
                }
            }
        }
    }

    func image(_ number: Int) -> [UInt8] {
        let view = list("bufferViews")[list("images")[number]["bufferView"] as! Int]
        return Array(buffer.dropFirst(view["byteOffset"] as? Int ?? 0).prefix(view["byteLength"] as! Int))
    }

    func keys(_ name: String, _ path: String, part: String = "output") throws -> [[Double]] {
        let (animation, node) = (list("animations")[0], try node(name))
        let channel = list("channels", in: animation).first {
            let target = $0["target"] as! [String: Any]
            return target["node"] as? Int == node && target["path"] as? String == path
        }
        return elements(list("samplers", in: animation)[try #require(channel?["sampler"] as? Int)][part])
    }

    func places(_ name: String) throws -> [Vector3] {
        try keys(name, "translation").map { Vector3($0[0], $0[1], $0[2]) }
    }

    func turns(_ name: String) throws -> [Rotation] {
        try keys(name, "rotation").map { Rotation(real: $0[3], imaginary: Vector3($0[0], $0[1], $0[2])) }
    }
}

struct GLTFTests {
    private let studio: Studio

    /// The rider climbs north at 10 m/s and 1 m/s from 50° N, 8° E. From 0.5 s, a car 30 m north and 3 m up drives east
    /// at 2 m/s. A degree is 111,229 m north and 71,696 m east there.
    init() throws {
        studio = try Studio(frames: 45)
        func log(_ name: String, from first: Int, place: (Double) -> Vector3) throws {
            let rows = (first...30).map { step in
                let (seconds, at) = (Double(step) / 10, place(Double(step) / 10))
                return
                    "\(1_714_564_800 + seconds),\((50 + at.y / 111_229).fixed(9)),\((8 + at.x / 71_696).fixed(9)),\(at.z)\n"
            }
            try studio.scratch.write(name, "time,latitude,longitude,altitude\n" + rows.joined())
        }
        try log("rider.csv", from: 0) { Vector3(0, 10 * $0, 101.5 + $0) }
        try log("red.csv", from: 5) { Vector3(2 * $0, 30, 103) }
    }

    private func export(_ settings: [String] = [], _ change: (inout ExportOptions) -> Void = { _ in }) throws -> GLB {
        let moving = ["rider.log=" + studio.scratch.path("rider.csv"), "placement.motion=linear", "scale.rule=life"]
        try studio.export("a.glb", settings: moving + settings, change)
        return try GLB(studio.scratch.bytes("a.glb"))
    }

    @Test(arguments: ["flat", "logged"])
    func theCameraAndTheCarMoveThroughOneWorld(ground: String) throws {
        let file = try export(["placement.ground=" + ground, "camera.pitch=-10"])
        let times = try file.keys("camera", "translation", part: "input").map { $0[0] }
        #expect(zip(times, 0...).allSatisfy { abs($0 - Double($1) * 1.001 / 30) < 1e-6 })
        #expect(times.count == 45)
        let (time, climb) = (times[30], ground == "flat" ? 0.0 : 1)
        #expect((try file.places("camera")[30] - Vector3(0, 1.5 + climb * time, -10 * time)).length < 0.01)
        #expect((try file.places("red")[30] - Vector3(2 * time, 3 * climb, -30)).length < 0.01)

        let down = Angle.degrees(10)
        #expect((try file.turns("camera")[30] * -Vector3.unitZ - Vector3(0, -down.sine, -down.cosine)).length < 1e-4)
        #expect((try file.turns("camera")[30] * Vector3.unitX - .unitX).length < 1e-4)
        #expect((try file.turns("red")[30] * Vector3.unitZ - .unitX).length < 1e-3)
        #expect((try file.turns("red")[30] * Vector3.unitY - .unitY).length < 1e-3)
        let lens = try #require(file.list("cameras")[0]["perspective"] as? [String: Double])
        #expect(abs(tan(try #require(lens["yfov"]) / 2) - tan(.pi / 6) * 90 / 160) < 1e-9)

        let scales = try file.keys("red", "scale")
        #expect(scales[0] == [0, 0, 0])
        #expect(scales[30] == [1, 1, 1])
        // A wheel's top moves forward.
        let wheel = try file.turns("red wheel 1")
        #expect((wheel[31] * wheel[30].inverse * Vector3.unitY).z > 0.1)
    }

    @Test func aZoomAnimatesTheCamerasFieldOfView() throws {
        try studio.scratch.write(
            "video.SRT",
            "1\n00:00:00,000 --> 00:00:01,001\n[focal_len: 24.00]\n\n2\n00:00:01,001 --> 00:00:02,000\n[focal_len: 48.00]\n\n"
        )
        let file = try export()
        #expect((file.json["extensionsUsed"] as? [String])?.contains("KHR_animation_pointer") == true)
        let animation = file.list("animations")[0]
        let channel = try #require(
            file.list("channels", in: animation).first { ($0["target"] as? [String: Any])?["node"] == nil })
        let extensions = (channel["target"] as? [String: Any])?["extensions"] as? [String: [String: String]]
        #expect(extensions == ["KHR_animation_pointer": ["pointer": "/cameras/0/perspective/yfov"]])
        let fields = file.elements(file.list("samplers", in: animation)[channel["sampler"] as! Int]["output"])
        for (frame, factor) in [(0, 1.0), (15, 1.5), (44, 2)] {
            #expect(abs(tan(fields[frame][0] / 2) * factor - tan(.pi / 6) * 90 / 160) < 1e-6)
        }
    }

    @Test func theSunShinesFromWhereItIs() throws {
        let file = try export(["light.auto=false", "light.azimuth=90", "light.elevation=30"])
        #expect((try file.turns("sun")[0] * Vector3.unitZ - Vector3(0.75.squareRoot(), 0.5, 0)).length < 1e-4)
        let lights = (file.json["extensions"] as? [String: Any])?["KHR_lights_punctual"] as? [String: Any]
        let sun = file.list("lights", in: lights ?? [:])[0]
        #expect(sun["type"] as? String == "directional")
        #expect(abs(try #require(sun["intensity"] as? Double) - 683 * .pi) < 1)
        let node = file.list("nodes")[try file.node("sun")]
        #expect(node["extensions"] as? [String: [String: Int]] == ["KHR_lights_punctual": ["light": 0]])
    }

    @Test func theRoadFacesUpAndLiesUnderBoth() throws {
        let file = try export { $0.from = .seconds(1) }
        let times = try file.keys("camera", "translation", part: "input")
        #expect(times.count == 15)
        #expect(times[0] == [0])
        let mesh = file.list("meshes")[file.list("nodes")[try file.node("road")]["mesh"] as! Int]
        let part = file.list("primitives", in: mesh)[0]
        let points = file.elements((part["attributes"] as! [String: Any])["POSITION"]).map {
            Vector3($0[0], $0[1], $0[2])
        }
        let corners = file.elements(part["indices"]).map { points[Int($0[0])] }
        for start in stride(from: 0, to: corners.count, by: 3) {
            let normal = (corners[start + 1] - corners[start]).cross(corners[start + 2] - corners[start]).normalized
            #expect((normal - .unitY).length < 1e-9)
        }
        for place in [.zero, try file.places("red")[0]] { #expect(points.contains { ($0 - place).length < 1.5 }) }
    }

    @Test func assimpReadsTheSameCarBack() throws {
        let file = try export(["driver.red.model=taxi", "driver.red.opacity=0.5"]) { $0.from = .seconds(1) }
        var settings = DriverSettings(name: "red")
        settings.model = "taxi"
        let original = try Model.load(settings)
        (settings.model, settings.node) = (studio.scratch.path("a.glb"), "red")
        let copy = try Model.load(settings)
        #expect((copy.shape.bounds.size - original.shape.bounds.size).length < 0.02)
        #expect(copy.mesh.indices.count == original.mesh.indices.count)
        #expect(copy.mesh.wheelCount == 4)
        let paint = try #require(file.list("materials").first { $0["name"] as? String == "red paint" })
        #expect((paint["pbrMetallicRoughness"] as? [String: Any])?["baseColorFactor"] as? [Double] == [1, 0, 0, 0.5])
    }

    @Test(arguments: [("", "rgb24"), ("map_d paint.png", "rgba")])
    func aTextureKeepsItsAlphaOnlyToCutHoles(line: String, layout: String) throws {
        let scratch = studio.scratch
        try ffmpeg("-f", "lavfi", "-i", "color=red@0.6:s=8x8,format=rgba", "-frames:v", "1", scratch.path("paint.png"))
        try scratch.write("car.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n\(line)\n")
        let corners = "v -1 0 -2\nv 1 0 -2\nv 0 0 2\nv 0 1.4 -1\nvt 0.5 0.5\n"
        let faces = "f 1/1 2/1 3/1\nf 1/1 4/1 2/1\nf 2/1 4/1 3/1\nf 3/1 4/1 1/1\n"
        let model = try scratch.write("car.obj", "mtllib car.mtl\n" + corners + "usemtl paint\n" + faces)
        let copy = try scratch.write("copy.png", bytes: export(["driver.red.model=" + model]).image(0))
        #expect(try ffprobe(copy, "stream=pix_fmt") == [layout])
    }

    /// With k1 = -0.2, a ray at x = 0.5 and y = 0.25 lands at 1 - 0.2 × 0.3125 of that.
    @Test func aPlateHasNoDistortionAndIsCentred() throws {
        let (x, y) = (70 + 100 * 0.5 * 0.9375, 40 + 100 * 0.25 * 0.9375)
        let spot = "geq=lum='16+200*exp(-(pow(X-\(x),2)+pow(Y-\(y),2))/8)':cb=128:cr=128"
        let studio = try Studio(frames: 1, filter: spot)
        let lens = ["camera.lens=brown", "camera.distortion=[-0.2]", "camera.fx=100", "camera.cx=70", "camera.cy=40"]
        #expect(try studio.export("a.glb", settings: lens).contains("--plate"))
        #expect(try !studio.export("b.glb").contains("--plate"))
        try studio.export("plate.png", settings: lens) { $0.isPlate = true }
        let pixels = try studio.pixels(of: "plate.png")
        var (sum, weight) = (Vector2.zero, 0.0)
        for index in 0..<160 * 90 where pixels[3 * index] > 8 {
            sum += Vector2(Double(index % 160), Double(index / 160)) * Double(pixels[3 * index])
            weight += Double(pixels[3 * index])
        }
        #expect((sum / weight - Vector2(79.5 + 50, 44.5 + 25)).length < 0.2)
    }
}
