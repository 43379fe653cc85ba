import Geometry

extension Mesh {
    /// A copy in which edges are halved until none is longer than `longestEdge`. Whether an edge is split depends only
    /// on that edge, so neighbouring triangles agree and no cracks open. If the copy would have too many triangles, the
    /// mesh is returned unchanged.
    package func subdivided(longestEdge: Double) -> Mesh {
        let mostIndices = 600_000
        var result = self
        result.indices = []
        var middles: [SIMD2<UInt32>: UInt32] = [:]
        func middle(_ a: UInt32, _ b: UInt32) -> UInt32 {
            let edge = SIMD2(min(a, b), max(a, b))
            if let known = middles[edge] { return known }
            result.vertices.append(result.vertices[Int(a)].halfway(to: result.vertices[Int(b)]))
            middles[edge] = UInt32(result.vertices.count - 1)
            return UInt32(result.vertices.count - 1)
        }
        func add(_ a: UInt32, _ b: UInt32, _ c: UInt32) {
            let (p, q, r) = (
                result.vertices[Int(a)].position, result.vertices[Int(b)].position, result.vertices[Int(c)].position
            )
            let (ab, bc, ca) = ((p - q).length, (q - r).length, (r - p).length)
            guard max(ab, bc, ca) > longestEdge, result.indices.count <= mostIndices else {
                result.indices += [a, b, c]
                return
            }
            let (start, end, apex) = ab >= max(bc, ca) ? (a, b, c) : bc >= ca ? (b, c, a) : (c, a, b)
            let split = middle(start, end)
            add(start, split, apex)
            add(split, end, apex)
        }
        for (index, part) in parts.enumerated() {
            let start = result.indices.count
            for at in stride(from: part.indices.lowerBound, to: part.indices.upperBound, by: 3) {
                add(indices[at], indices[at + 1], indices[at + 2])
                if result.indices.count > mostIndices { return self }
            }
            result.parts[index].indices = start..<result.indices.count
        }
        return result
    }
}

extension Mesh.Vertex {
    fileprivate func halfway(to other: Self) -> Self {
        var middle = self
        for field in [\Self.x, \.y, \.z, \.normalX, \.normalY, \.normalZ] {
            middle[keyPath: field] = (self[keyPath: field] + other[keyPath: field]) / 2
        }
        middle.uv = (uv + other.uv) / 2
        middle.openFront = UInt8((Int(openFront) + Int(other.openFront)) / 2)
        middle.openBack = UInt8((Int(openBack) + Int(other.openBack)) / 2)
        middle.color = (color & other.color) &+ ((color ^ other.color) &>> 1)
        return middle
    }
}
