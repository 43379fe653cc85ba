import Foundation
import Geometry

/// The plainest car, written out in each format: 4 m long, 1.8 m wide and 1.4 m high, with a low bonnet at the front.
struct Wedge {
    /// The file's axes, and its units in a metre.
    var forward = Vector3.unitZ
    var up = Vector3.unitY
    var units = 1.0

    /// From the side: forward and up.
    private static let profile = [(-2.0, 0.0), (2, 0), (2, 0.7), (0.6, 0.8), (0, 1.4), (-2, 1.4)]

    /// The right side's corners and then the left's. The origin is outside the car.
    private var positions: [Double] {
        [0.9, -0.9].flatMap { side in
            Self.profile.flatMap { along, height -> [Double] in
                let point = (forward * (along + 7) + up * (height + 1) + forward.cross(up) * side) * units
                return [point.x, point.y, point.z]
            }
        }
    }

    private var triangles: [[Int]] {
        let sides: [[Int]] = (1...4).flatMap { (at: Int) in [[0, at, at + 1], [6, at + 7, at + 6]] }
        let skin: [[Int]] = (0..<6).flatMap { (at: Int) -> [[Int]] in
            let next = (at + 1) % 6
            return [[at, at + 6, next], [next, at + 6, next + 6]]
        }
        return sides + skin
    }

    private func list(_ values: some Sequence<some CustomStringConvertible>, _ separator: String = " ") -> String {
        values.map(\.description).joined(separator: separator)
    }

    func obj(library: String = "car.mtl") -> String {
        let corners = stride(from: 0, to: 36, by: 3).map { "v " + list(positions[$0..<$0 + 3]) }
        let faces = triangles.map { "f " + list($0.map { "\($0 + 1)/1" }) }
        return list(["mtllib \(library)", "vt 0.5 0.5"] + corners + ["usemtl skin"] + faces + [""], "\n")
    }

    /// `nodes` may use the node `#car` any number of times. A line lies among the triangles, far from the car.
    func collada(
        up axis: String = "Y_UP", effect: String = "", prologue: String = "",
        nodes: String = ##"<node name="whole"><instance_node url="#car"/></node>"##
    ) -> String {
        """
        <?xml version="1.0"?>\(prologue)
        <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
        <asset><unit meter="\(1 / units)"/><up_axis>\(axis)</up_axis></asset>
        <library_effects><effect id="look"><profile_COMMON><technique sid="t"><phong>
          <diffuse><color>0.2 0.4 0.8 1</color></diffuse>\(effect)
        </phong></technique></profile_COMMON></effect></library_effects>
        <library_materials><material id="skin"><instance_effect url="#look"/></material></library_materials>
        <library_geometries><geometry id="shell"><mesh>
          <source id="at"><float_array id="numbers" count="39">\(list(positions)) 900 900 900</float_array>
            <technique_common><accessor source="#numbers" count="13" stride="3">
              <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
            </accessor></technique_common></source>
          <vertices id="corners"><input semantic="POSITION" source="#at"/></vertices>
          <lines count="1" material="m"><input semantic="VERTEX" source="#corners" offset="0"/><p>0 12</p></lines>
          <triangles count="20" material="m">
            <input semantic="VERTEX" source="#corners" offset="0"/><p>\(list(triangles.joined()))</p></triangles>
        </mesh></geometry></library_geometries>
        <library_nodes><node id="car" name="shell"><instance_geometry url="#shell"><bind_material><technique_common>
          <instance_material symbol="m" target="#skin"/>
        </technique_common></bind_material></instance_geometry></node></library_nodes>
        <library_visual_scenes><visual_scene id="all">\(nodes)</visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#all"/></scene>
        </COLLADA>
        """
    }

    /// `upAxis` is 1 for y and 2 for z.
    func fbx(upAxis: Int) -> String {
        // A polygon's last index is written as its complement.
        let indices = triangles.flatMap { [$0[0], $0[1], ~$0[2]] }
        return """
            ; FBX 7.4.0 project file
            FBXHeaderExtension:  {
              FBXVersion: 7400
            }
            GlobalSettings:  {
              Properties70:  {
                P: "UpAxis", "int", "Integer", "",\(upAxis)
                P: "FrontAxis", "int", "Integer", "",\(3 - upAxis)
                P: "FrontAxisSign", "int", "Integer", "",\(upAxis == 1 ? 1 : -1)
                P: "UnitScaleFactor", "double", "Number", "",\(100 / units)
              }
            }
            Objects:  {
              Geometry: 1, "Geometry::shell", "Mesh" {
                Vertices: *36 {
                  a: \(list(positions, ","))
                }
                PolygonVertexIndex: *60 {
                  a: \(list(indices, ","))
                }
              }
              Model: 2, "Model::shell", "Mesh" {
                Version: 232
              }
            }
            Connections:  {
              C: "OO",2,0
              C: "OO",1,2
            }

            """
    }

    /// Positions, texture coordinates, and the indices so many times over.
    private func buffer(repeats: Int) -> [UInt8] {
        let indices = Array(repeatElement(triangles.joined().map(UInt16.init), count: repeats).joined())
        return (positions.map(Float.init) + repeatElement(0.5, count: 24)).withUnsafeBytes(Array.init)
            + indices.withUnsafeBytes(Array.init)
    }

    /// The buffer is written in, unless `uri` names it or is empty. `image` is a texture's URI. `material` is JSON that
    /// replaces the usual material.
    func gltf(uri: String? = nil, image: String? = nil, material: String? = nil, repeats: Int = 1, instances: Int = 1)
        -> String
    {
        let usual = """
            {"pbrMetallicRoughness": {"baseColorFactor": [0.2159, 1, 0, 1]
              \(image == nil ? "" : #", "baseColorTexture": {"index": 0}"#)}}
            """
        let bytes = buffer(repeats: repeats)
        let uri = uri ?? "data:application/octet-stream;base64," + Data(bytes).base64EncodedString()
        return """
            {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [\(list(0..<instances, ","))]}],
            "nodes": [\(list((0..<instances).map { #"{"name": "n\#($0)", "mesh": 0}"# }, ","))],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
            "materials": [\(material ?? usual)],
            \(image.map { #""textures": [{"source": 0}], "images": [{"uri": "\#($0)"}],"# } ?? "")
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"},
              {"bufferView": 0, "byteOffset": 144, "componentType": 5126, "count": 12, "type": "VEC2"},
              {"bufferView": 0, "byteOffset": 240, "componentType": 5123, "count": \(60 * repeats), "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": \(bytes.count)}],
            "buffers": [{\(uri.isEmpty ? "" : #""uri": "\#(uri)", "#)"byteLength": \(bytes.count)}]}
            """
    }

    func glb() -> [UInt8] {
        func word(_ value: Int) -> [UInt8] { withUnsafeBytes(of: UInt32(value).littleEndian, Array.init) }
        func chunk(_ kind: String, _ body: [UInt8]) -> [UInt8] { word(body.count) + Array(kind.utf8) + body }
        let text = Array(gltf(uri: "").utf8)
        let chunks =
            chunk("JSON", text + repeatElement(32, count: -text.count & 3)) + chunk("BIN\0", buffer(repeats: 1))
        return Array("glTF".utf8) + word(2) + word(12 + chunks.count) + chunks
    }
}
