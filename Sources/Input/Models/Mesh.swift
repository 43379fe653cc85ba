import CAssimp
import Geometry
import Support

/// A model's triangles in body axes, laid out for the GPU.
package struct Mesh: Sendable {
    package struct Vertex: Sendable {
        package var x, y, z: Float
        package var normalX, normalY, normalZ: Float
        /// The colour in sRGB, followed by the opacity.
        package var color: SIMD4<UInt8>
        /// The roughness, metal, clear coat and transmission, each from 0 to 255.
        package var finish: SIMD4<UInt8>
        /// u and v for each of the first four kinds of `Map`. The transmission map shares those of the colour.
        package var uv: SIMD8<Float>
        /// The share of an even light that the rest of the mesh lets reach each side, from 0 to 255.
        package var openFront: UInt8 = 255
        package var openBack: UInt8 = 255
        /// The light that the surface always emits, as a share of its colour from 0 to 255.
        package var glow: UInt8
        package var role: Role

        package var position: Vector3 { Vector3(Double(x), Double(y), Double(z)) }
    }

    /// What a surface is for. car.vert knows these by their numbers.
    package enum Role: UInt8, CaseIterable, Sendable {
        case plain
        /// The `color` setting repaints it.
        case bodywork
        /// These two are lit at night.
        case headlamp, sign
        /// It is lit at night, and more brightly while the car brakes.
        case tailLamp
        /// It is lit only while the car brakes.
        case brakeLamp
    }

    /// The kinds of texture, in the order of `ImportedMap`. Their channels are glTF's.
    package enum Map: Int, CaseIterable, Sendable { case color, normal, roughness, occlusion, transmission }

    /// A material's textures, and how they are read.
    package struct Maps: Hashable, Sendable {
        /// Each map's index in `Mesh.textures`.
        package let textures: [Map: Int]
        package let normalScale, occlusionStrength: Double
        /// The surface has holes where the colour's alpha is below this.
        package let alphaCutoff: Double
        /// Whether the colour's alpha is an opacity.
        package let blendsAlpha: Bool

        package var usesAlpha: Bool { alphaCutoff > 0 || blendsAlpha }
        /// Whether a texture lets light through parts of the surface, as the windows in a whole car's texture do.
        package var marksGlass: Bool { blendsAlpha || textures[.transmission] != nil }
    }

    package struct Wheel: Hashable, Sendable {
        package let hub: Vector3
        package let radius: Double

        /// Whether it is a single front wheel. A whole axle cannot be steered about its middle.
        package var steers: Bool { hub.x > 0 && abs(hub.y) > radius }

        /// Returns the wheel's rotation about its hub after rolling a distance. Rolling forwards is a negative rotation
        /// about the axis that points right. `steering` is positive to the right.
        package func turn(afterRolling metres: Double, steering: Angle) -> Transform {
            let spin = Rotation(Angle.radians(-metres / radius).signed, about: .unitY)
            return .translate(hub) * .rotate(Rotation(steers ? steering : .zero, about: .unitZ) * spin)
                * .translate(-hub)
        }
    }

    /// The properties that all the triangles of one draw call share.
    package struct Style: Hashable, Sendable {
        package let maps: Maps
        package let isTranslucent: Bool
        package let wheel: Wheel?
    }

    package struct Part: Sendable {
        package let style: Style
        package var indices: Range<Int>
    }

    package var vertices: [Vertex] = []
    package var indices: [UInt32] = []
    /// The mesh's parts, with the translucent parts last.
    package var parts: [Part] = []
    package let textures: [RGBAImage]
    /// The colour of the bodywork. In a texture, only colours that are close to this one are repainted.
    package let paint: Color
    /// Whether any back face of an opaque part is visible from outside. If none is, the renderer can cull back faces.
    package private(set) var showsBacks = true

    init(_ file: ModelFile, surfaces: Surfaces, samples: [Sample], fit: Fit) {
        let bodywork = Bodywork(of: file, surfaces: surfaces, samples: samples, up: fit.up.vector)
        (textures, paint) = (surfaces.textures, bodywork.color)
        let wheels = Self.wheels(of: file, fit: fit)

        var styles: [Style] = []
        var members: [Style: [(piece: Int, surface: Surface)]] = [:]
        for (index, piece) in file.pieces.enumerated() {
            guard let surface = surfaces.all[piece.material] else { continue }
            let style = Style(maps: surface.maps, isTranslucent: surface.isTranslucent, wheel: wheels[index])
            if members[style] == nil { styles.append(style) }
            members[style, default: []].append((index, surface))
        }
        for style in styles.filter({ !$0.isTranslucent }) + styles.filter(\.isTranslucent) {
            let start = indices.count
            for (index, surface) in members[style] ?? [] {
                let isPainted = style.wheel == nil && bodywork.materials.contains(file.pieces[index].material)
                append(file.pieces[index], surface: surface, isPainted: isPainted, bodyFromFile: fit.bodyFromFile)
            }
            parts.append(Part(style: style, indices: start..<indices.count))
        }
        showsBacks =
            withView(meshBackShare) > 0.004
            || styles.contains { !$0.isTranslucent && ($0.maps.usesAlpha || $0.maps.marksGlass) }
    }

    /// Lends the triangles to a C function.
    func withView<Result>(_ work: (MeshView) -> Result) -> Result {
        let opaqueCount = parts.first(where: \.style.isTranslucent)?.indices.lowerBound ?? indices.count
        return vertices.withUnsafeBytes { bytes in
            indices.withUnsafeBufferPointer { corners in
                work(
                    MeshView(
                        vertices: bytes.baseAddress, stride: MemoryLayout<Vertex>.stride, vertexCount: vertices.count,
                        indices: corners.baseAddress, opaqueCount: opaqueCount, indexCount: corners.count))
            }
        }
    }

    package var wheelCount: Int { Set(parts.compactMap(\.style.wheel)).count }

    /// The outermost vertex in each of 72 directions. These vertices approximate the convex hull.
    var outline: [Vector3] {
        let directions: [Vector3] = [-60.0, -25, 0, 25, 55, 75].flatMap { elevation in
            (0..<12).map { step in
                let (turn, rise) = (Angle.degrees(Double(step) * 30 + 15), Angle.degrees(elevation))
                return Vector3(turn.cosine * rise.cosine, turn.sine * rise.cosine, -rise.sine)
            }
        }
        var seen: Set<Int> = []
        return withView { view in directions.map { meshFarthest(view, $0.x, $0.y, $0.z) } }
            .filter { seen.insert($0).inserted }.map { vertices[$0].position }
    }

    private mutating func append(_ piece: ModelFile.Piece, surface: Surface, isPainted: Bool, bodyFromFile: Transform) {
        func byte(_ share: Double) -> UInt8 { UInt8((share * 255).integer(in: 0...255)) }
        func bytes(_ rgb: Vector3, _ last: Double) -> SIMD4<UInt8> {
            SIMD4(byte(rgb.x), byte(rgb.y), byte(rgb.z), byte(last))
        }
        let finish = bytes(Vector3(surface.roughness, surface.metal, surface.coat), surface.transmission)
        let (glow, role) = (byte(surface.glow), isPainted ? Role.bodywork : surface.role)
        let plain = bytes(surface.color, surface.opacity)
        let first = UInt32(vertices.count)
        indices += piece.indices.map { $0 + first }
        vertices += piece.vertices.map { vertex in
            let (at, normal) = (bodyFromFile * vertex.position, bodyFromFile.direction(vertex.normal).normalized)
            return Vertex(
                x: Float(at.x), y: Float(at.y), z: Float(at.z), normalX: Float(normal.x), normalY: Float(normal.y),
                normalZ: Float(normal.z),
                color: vertex.tint == Vector3(1, 1, 1)
                    ? plain : bytes(surface.color.times(vertex.tint), surface.opacity),
                finish: finish, uv: vertex.uv, glow: glow, role: role)
        }
    }

    /// Returns the wheel that each piece belongs to, keyed by the piece's index. A node is a wheel if its name mentions
    /// a wheel, it is round when seen from the side, and it reaches the ground. If such nodes are nested, the outermost
    /// is used. These tests reject a steering wheel, a spare wheel and a wheel arch, but accept a whole axle.
    private static func wheels(of file: ModelFile, fit: Fit) -> [Int: Wheel] {
        var piecesBelow: [Int: [Int]] = [:]
        let named = Set(file.nodes.indices.filter { file.nodes[$0].name.mentions(PartNames.wheel) })
        for (index, piece) in file.pieces.enumerated() {
            for node in file.lineage(of: piece.node) where named.contains(node) {
                piecesBelow[node, default: []].append(index)
            }
        }
        var wheels: [Int: Wheel] = [:]
        for (_, pieces) in piecesBelow.sorted(by: { $0.key < $1.key }) where wheels[pieces[0]] == nil {
            guard let box = Box(around: pieces.flatMap { file.pieces[$0].corners }.map { fit.bodyFromFile * $0 }) else {
                continue
            }
            let radius = box.size.z / 2
            guard radius > 0, abs(box.size.x / box.size.z - 1) < 0.1, fit.bounds.high.z - box.high.z < radius / 3 else {
                continue
            }
            for piece in pieces { wheels[piece] = Wheel(hub: box.centre, radius: radius) }
        }
        return wheels
    }
}
