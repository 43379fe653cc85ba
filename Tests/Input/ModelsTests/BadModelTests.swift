import Foundation
import Geometry
import Models
import Support
import TestSupport
import Testing

struct BadModelTests {
    private let scratch = Scratch()

    private func expectRefusal(_ path: String, saying cause: String, sourceLocation: SourceLocation = #_sourceLocation)
    {
        let message = #expect(throws: Failure.self, sourceLocation: sourceLocation) { try Model.load(file: path) }?
            .message
        #expect(message?.contains(cause) == true, "\(message ?? "")", sourceLocation: sourceLocation)
    }

    /// Loading a library takes the C library's lock on its exit handlers thousands of times. A reader that was forked
    /// at such a moment would wait for it until its time ran out. `__cxa_finalize` takes the same lock, and does no more
    /// when it is given a handle that is no library's.
    @Test func aModelLoadsWhileAnotherThreadLoadsALibrary() throws {
        typealias Finalize = @convention(c) (UnsafeRawPointer?) -> Void
        let finalize = unsafeBitCast(try #require(dlsym(nil, "__cxa_finalize")), to: Finalize.self)
        let isDone = Locked(false)
        defer { isDone.withLock { $0 = true } }
        Thread.detachNewThread {
            while !isDone.withLock({ $0 }) {
                for _ in 0..<20 { finalize(UnsafeRawPointer(bitPattern: 1)) }
                usleep(100)
            }
        }
        let path = try scratch.write("wedge.dae", Wedge().collada())
        for _ in 0..<20 { #expect(try Model.load(file: path).files == [path]) }
    }

    @Test func saysWhatIsWrong() throws {
        expectRefusal("sedna", saying: "sedan, taxi")
        expectRefusal(scratch.path("absent.dae"), saying: "absent.dae")
        expectRefusal(scratch.folder, saying: "not a file")
        expectRefusal(try scratch.write("empty.glb", ""), saying: "empty")
        expectRefusal(try scratch.write("notes.txt", "Remember the milk."), saying: "not a 3D model")
        expectRefusal(try scratch.write("cut.dae", String(Wedge().collada().prefix(900))), saying: "export it again")
        expectRefusal(try scratch.write("line.obj", "v 0 0 0\nv 1 1 1\nv 2 0 0\nl 1 2 3\n"), saying: "no triangles")
        expectRefusal(try scratch.write("flat.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n"), saying: "no area")
        expectRefusal(
            try scratch.write("endless.obj", "v 0 0 0\nv 1 1e99 1\nv 2 0 0\nf 1 2 3\n"), saying: "not numbers")
    }

    @Test func refusesWhatIsOverALimit() throws {
        // 1,501 uses of 2,000 triangles.
        let crowd = try scratch.write("crowd.gltf", Wedge().gltf(repeats: 100, instances: 1501))
        expectRefusal(crowd, saying: "limit of 3000000 triangles")

        try scratch.write("wide.png", bytes: MaterialTests.picture(width: 16385))
        expectRefusal(try scratch.write("wide.gltf", Wedge().gltf(image: "wide.png")), saying: "limit of 16384 pixels")

        let huge = try scratch.write("huge.obj", Wedge().obj())
        try #require(truncate(huge, 513 << 20) == 0)
        expectRefusal(huge, saying: "limit of 512 MB")
    }

    @Test func neverOpensANetworkAddress() throws {
        let server = try TileServer()
        let url = server.template("good").replacing("{z}/{x}/{y}", with: "1/1/1")
        let entity = #"<!DOCTYPE COLLADA SYSTEM "\#(url)" [<!ENTITY outside SYSTEM "\#(url)">]>"#
        let nodes = ##"<node name="&outside;"><instance_node url="#car"/></node>"##
        try scratch.write("car.mtl", "newmtl skin\nmap_Kd \(url)\n")
        for (name, text) in [
            ("library.obj", Wedge().obj(library: url)), ("texture.obj", Wedge().obj()),
            ("texture.gltf", Wedge().gltf(image: url)), ("entity.dae", Wedge().collada(prologue: entity, nodes: nodes)),
        ] {
            #expect(try Model.load(file: scratch.write(name, text)).mesh.textures.isEmpty)
        }
        expectRefusal(try scratch.write("buffer.gltf", Wedge().gltf(uri: url)), saying: "cannot be read")
        expectRefusal(url, saying: "127.0.0.1")
        #expect(server.requests.isEmpty)
    }

    @Test(arguments: ["dae", "obj", "gltf", "glb", "fbx"]) func damagedFilesLoadOrAreRefused(suffix: String) throws {
        let texts = [
            "dae": Wedge().collada(), "obj": Wedge().obj(), "gltf": Wedge().gltf(), "fbx": Wedge().fbx(upAxis: 1),
        ]
        let whole = texts[suffix].map { Array($0.utf8) } ?? Wedge().glb()
        var random = SeededRandom(seed: 5)
        var loaded = 0
        for round in 0..<30 {
            var bytes = round < 5 ? Array(whole.prefix(.random(in: whole.indices, using: &random))) : whole
            for _ in 0..<(round < 5 ? 0 : 2) {
                bytes[.random(in: bytes.indices, using: &random)] = Array("0179-e. ".utf8).randomElement(
                    using: &random)!
            }
            let path = try scratch.write("car." + suffix, bytes: bytes)
            do throws(Failure) {
                let model = try Model.load(file: path)
                loaded += 1
                #expect(model.mesh.vertices.allSatisfy { $0.position.isFinite })
                #expect(model.shape.length > 0)
                #expect(model.mesh.indices.allSatisfy { $0 < model.mesh.vertices.count })
            } catch {
                #expect(error.message.hasPrefix(path))
            }
        }
        #expect((1..<30).contains(loaded), "some load, and some are refused")
    }

    @Test(arguments: ["png", "mjpeg", "bmp", "targa"]) func damagedTexturesDecodeOrAreRefused(codec: String) throws {
        let whole = try ffmpeg(
            "-f", "lavfi", "-i", "testsrc2=s=32x32", "-frames", "1", "-c", codec, "-f", "image2pipe", "-")
        var random = SeededRandom(seed: 8)
        let decoded = (0..<200).count { _ in
            var bytes = whole
            bytes[.random(in: 0..<min(bytes.count, 300), using: &random)] = .random(in: 0...255, using: &random)
            return (try? Texture.decode(bytes, name: "skin", limit: 256)) != nil
        }
        #expect((1..<200).contains(decoded), "some are decoded, and some are refused")
    }
}
