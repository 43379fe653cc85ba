import CGLTF
import Geometry
import Models
import Settings
import Support
import Video
import World

extension GLTFFile {
    /// A car's node and its child nodes for the wheels. The car node's origin is on the ground under the car's pivot.
    typealias Car = (node: Number, wheels: [(node: Number, radius: Double)])

    /// The properties that decide a triangle's material. Triangles with equal properties share a material.
    private struct Look: Hashable {
        let style: Mesh.Style
        let color: SIMD4<UInt8>
        let finish: SIMD4<UInt8>
        let glow: UInt8
        let role: Mesh.Role
    }

    /// A model with more colours than this is exported with vertex colours, instead of one material for each colour.
    private static let mostMaterials = 200

    /// Adds a driver's car to the file. If `model` is nil, the car is an empty node.
    func addCar(_ driver: DriverSettings, model: Model?) throws(Failure) -> Car {
        guard let model else { return (addNode(driver.name), []) }
        let (mesh, bounds) = (model.mesh, model.shape.bounds)
        let foot = Vector3(bounds.centre.xy, bounds.high.z)
        // Keep a texture's alpha channel only if it cuts holes in the surface. In other textures the alpha often marks
        // where the paint goes, and Blender would use it to darken the colour.
        let cutting = Set(mesh.parts.filter(\.style.maps.usesAlpha).compactMap { $0.style.maps.textures[.color] })
        var textures: [Int: Number] = [:]
        for index in Set(mesh.parts.compactMap { $0.style.maps.textures[.color] }).sorted() {
            textures[index] = addTexture(png: try mesh.textures[index].png(keepsAlpha: cutting.contains(index)))
        }
        let isTinted = Set(mesh.vertices.map(\.color)).count > Self.mostMaterials

        var (looks, members) = ([Look](), [Look: [UInt32]]())
        for part in mesh.parts {
            for start in stride(from: part.indices.lowerBound, to: part.indices.upperBound, by: 3) {
                let first = mesh.vertices[Int(mesh.indices[start])]
                let color = isTinted ? SIMD4(255, 255, 255, first.color.w) : first.color
                let look = Look(
                    style: part.style, color: color, finish: first.finish, glow: first.glow, role: first.role)
                if members[look] == nil { looks.append(look) }
                members[look, default: []] += mesh.indices[start..<start + 3]
            }
        }
        // Materials are reused, so that the wheels do not each get their own copies.
        var materials: [[Double]: Number] = [:]
        func addMesh(of wheel: Mesh.Wheel?, named name: String) -> Number {
            let parts = looks.filter { $0.style.wheel == wheel }.map { look in
                let texture = look.style.maps.textures[.color].flatMap { textures[$0] } ?? Self.none
                let paint = look.role == .bodywork && texture == Self.none ? driver.color : nil
                let color = (paint ?? Color(look.color)).linear
                let finish = SIMD4<Double>(look.finish) / 255 * mesh.meanFactors(of: look.style.maps)
                let material = GLTFMaterial(
                    red: color.x, green: color.y, blue: color.z, opacity: Double(look.color.w) / 255 * driver.opacity,
                    metallic: finish.y, roughness: finish.x, clearCoat: finish.z, transmission: finish.w,
                    glow: Double(look.glow) / 255, texture: texture, hasHoles: look.style.maps.usesAlpha,
                    isDoubleSided: mesh.showsBacks || look.style.isTranslucent)
                let key =
                    [color.x, color.y, color.z, material.opacity, material.glow, Double(texture)]
                    + [finish.x, finish.y, finish.z, finish.w]
                let label = look.role == .bodywork ? "paint" : String(materials.count + 1)
                let number = materials[key] ?? addMaterial("\(driver.name.printable) \(label)", material)
                materials[key] = number
                let triangles = mesh.triangles(
                    members[look] ?? [], around: wheel?.hub ?? foot, hasTexture: texture != Self.none,
                    hasColors: isTinted && paint == nil)
                return (number, triangles)
            }
            return self.addMesh(name, parts)
        }

        let body = addNode(driver.name, mesh: addMesh(of: nil, named: driver.name))
        var seen: Set<Mesh.Wheel> = []
        let wheels = looks.compactMap(\.style.wheel).filter { seen.insert($0).inserted }.enumerated().map {
            index, wheel in
            let (name, hub) = ("\(driver.name) wheel \(index + 1)", Rotation.nodeFromBody * (wheel.hub - foot))
            return (addNode(name, in: body, mesh: addMesh(of: wheel, named: name), at: hub), wheel.radius)
        }
        return (body, wheels)
    }
}

extension Mesh {
    /// Returns what the maps multiply the roughness, metal, clear coat and transmission by, on average. Only the colour
    /// map is exported, so these means stand in for the others.
    fileprivate func meanFactors(of maps: Maps) -> SIMD4<Double> {
        func mean(of map: Map, channel: Int) -> Double {
            guard let bytes = maps.textures[map].map({ textures[$0].bytes }) else { return 1 }
            let samples = stride(from: channel, to: bytes.count, by: 4 * (bytes.count / 8000 | 1)).map {
                Int(bytes[$0])
            }
            return Double(samples.reduce(0, +)) / Double(255 * samples.count)
        }
        return SIMD4(
            mean(of: .roughness, channel: 1), mean(of: .roughness, channel: 2), 1, mean(of: .transmission, channel: 0))
    }

    /// Returns the triangles whose vertex indices are `corners`, in glTF's axes and relative to `origin`.
    fileprivate func triangles(_ corners: [UInt32], around origin: Vector3, hasTexture: Bool, hasColors: Bool)
        -> GLTFFile.Triangles
    {
        var (result, numbers) = (GLTFFile.Triangles(), [UInt32: UInt32]())
        for corner in corners {
            let number = numbers[corner] ?? UInt32(numbers.count)
            result.indices.append(number)
            guard numbers.updateValue(number, forKey: corner) == nil else { continue }
            let vertex = vertices[Int(corner)]
            let normal = Vector3(Double(vertex.normalX), Double(vertex.normalY), Double(vertex.normalZ))
            result.positions += (Rotation.nodeFromBody * (vertex.position - origin)).floats
            result.normals += (normal.length > 0 ? Rotation.nodeFromBody * normal.normalized : .unitY).floats
            if hasTexture { result.uvs += [vertex.uv[0], vertex.uv[1]] }
            guard hasColors else { continue }
            let color = Color(vertex.color).linear
            result.colors += Vector3(color.x, color.y, color.z).floats
        }
        return result
    }
}

extension Color {
    fileprivate init(_ bytes: SIMD4<UInt8>) {
        self.init(red: Double(bytes.x) / 255, green: Double(bytes.y) / 255, blue: Double(bytes.z) / 255)
    }
}
