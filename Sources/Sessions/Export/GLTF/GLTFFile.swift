import CGLTF
import Geometry
import Support

/// A binary glTF file under construction. Its x, y and z axes point right, up and backward, and its unit is the metre.
final class GLTFFile {
    /// The index of an object in the file, such as a node or a mesh. `none` means no object.
    typealias Number = Int32
    static let none: Number = -1

    /// Triangles that share one material. Every array except `positions` and `indices` may be empty.
    struct Triangles {
        var positions: [Float] = []
        var normals: [Float] = []
        var uvs: [Float] = []
        var colors: [Float] = []
        var indices: [UInt32] = []
    }

    private let writer: OpaquePointer

    /// Every animated property has one keyframe at each of `times`.
    init(times: [TimeSpan]) {
        writer = gltfNew("Curbside \(curbsideVersion)", times.map { Float($0.seconds) }, times.count)
    }

    deinit { gltfFree(writer) }

    func addTexture(png: [UInt8]) -> Number { gltfAddTexture(writer, png, png.count) }
    func addMaterial(_ name: String, _ material: GLTFMaterial) -> Number { gltfAddMaterial(writer, name, material) }

    /// Adds a mesh. Returns `none` if there are no triangles, because glTF does not allow an empty mesh.
    func addMesh(_ name: String, _ parts: [(material: Number, triangles: Triangles)]) -> Number {
        let parts = parts.filter { !$0.triangles.indices.isEmpty }
        guard !parts.isEmpty else { return Self.none }
        let mesh = gltfAddMesh(writer, name.printable)
        for (material, part) in parts {
            gltfAddTriangles(
                writer, mesh, material, part.positions, part.normals.isEmpty ? nil : part.normals,
                part.uvs.isEmpty ? nil : part.uvs, part.colors.isEmpty ? nil : part.colors, part.positions.count / 3,
                part.indices, part.indices.count)
        }
        return mesh
    }

    @discardableResult
    func addNode(_ name: String, in parent: Number = none, mesh: Number = none, at place: Vector3 = .zero) -> Number {
        gltfAddNode(writer, name.printable, parent, mesh, place.x, place.y, place.z)
    }

    func setCamera(_ node: Number, verticalField: Angle, size: PixelSize) {
        gltfSetCamera(writer, node, verticalField.radians, Double(size.width) / Double(size.height))
    }

    /// `irradiance` is red, green and blue, in watts per square metre. It must not be zero.
    func setSun(_ node: Number, irradiance: Vector3) {
        // Importers convert lux to watts at 683 lumens a watt.
        let most = max(irradiance.x, irradiance.y, irradiance.z)
        gltfSetSun(writer, node, irradiance.x / most, irradiance.y / most, irradiance.z / most, 683 * most)
    }

    func animate(_ node: Number, verticalFields: [Angle]) {
        gltfAnimateFieldOfView(writer, node, verticalFields.map { Float($0.radians) })
    }

    func animate(_ node: Number, places: [Vector3]) {
        gltfAnimate(writer, node, GLTFTranslation, places.flatMap(\.floats))
    }

    func animate(_ node: Number, scales: [Double]) {
        gltfAnimate(writer, node, GLTFScale, scales.flatMap { Vector3($0, $0, $0).floats })
    }

    func animate(_ node: Number, turns: [Rotation]) {
        // The quaternions q and -q are the same rotation. Blender interpolates each component separately, so each
        // keyframe uses the sign that is closer to the previous keyframe.
        var (last, values) = (Rotation.identity, [Float]())
        for turn in turns {
            let sign: Double = turn.real * last.real + turn.imaginary.dot(last.imaginary) < 0 ? -1 : 1
            last = Rotation(real: turn.real * sign, imaginary: turn.imaginary * sign)
            values += last.imaginary.floats + [Float(last.real)]
        }
        gltfAnimate(writer, node, GLTFRotation, values)
    }

    /// The encoded file, or nil if tinygltf cannot write it.
    var bytes: [UInt8]? {
        var count = 0
        return gltfEncode(writer, &count).map { Array(UnsafeBufferPointer(start: $0, count: count)) }
    }
}

extension Vector3 {
    var floats: [Float] { [Float(x), Float(y), Float(z)] }
}
