import CGraphics
import Geometry
import Models
import Planning

/// Picks the triangles of a car that may colour a sample, which in traffic are a fifth. The picture stays the same.
struct TriangleSieve {
    private let rect: SampleRect
    private let tally: [UInt32]?
    private let samplesFromWorld: Transform

    /// Nil for a lens that bends lines, since only the shader knows just where that puts a corner.
    init?(_ opening: Opening, camera: Camera, sampling: Sampling) {
        let lens = camera.lens
        guard lens.model == .pinhole, max(opening.rect.size.width, opening.rect.size.height) <= Int16.max else {
            return nil
        }
        let pixelsFromCamera = Transform(
            x: .unitX * lens.focal.x, y: .unitY * lens.focal.y, z: Vector3(lens.centre + Vector2(0.5, 0.5), 1))
        samplesFromWorld = sampling.samplesFromPixels * pixelsFromCamera * .rotate(camera.cameraFromWorld)
        (rect, tally) = (SampleRect(opening.rect), opening.tally())
    }

    /// Their indices, in the mesh's order.
    func triangles(ofPart number: Int, in upload: UploadedMesh, at worldFromModel: Transform) -> [UInt32] {
        let (mesh, vertices) = (upload.mesh, upload.vertexRanges[number])
        let indices = mesh.parts[number].indices
        let part = SieveMesh(
            firstIndex: indices.lowerBound, indexCount: indices.count, firstVertex: vertices.lowerBound,
            vertexCount: vertices.count, vertexStride: MemoryLayout<Mesh.Vertex>.stride, showsBacks: mesh.showsBacks)
        let samplesFromModel = (samplesFromWorld * worldFromModel).columnMajor
        return [UInt32](unsafeUninitializedCapacity: indices.count) { kept, count in
            count = siftTriangles(samplesFromModel, rect, tally, part, mesh.vertices, mesh.indices, kept.baseAddress)
        }
    }
}
