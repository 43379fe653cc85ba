import CAssimp

extension Mesh {
    /// Lettering is made of separate quads, and up to this many of their triangles are never removed. Each is finer
    /// than a pixel, but together they darken a number plate, which would flash white if they went.
    private static let mostDecals = 500
    /// On a car that is shorter than this in the picture, in pixels, a plate is too small for that to be seen.
    private static let leastPixelsForDecals = 64

    /// The smallest on-screen length of the car, in pixels, at which the mesh is drawn without simplifying. It is a
    /// power of two.
    package var fullDetail: Int {
        var pixels = 32
        while Self.triangles(worthDrawingAt: pixels) < indices.count / 3 { pixels *= 2 }
        return pixels
    }

    /// Returns a mesh with fewer triangles, for a car that is at most `pixels` long on screen. Every surface stays
    /// within one pixel of its original position.
    package func simplified(forPixels pixels: Int) -> Mesh {
        let share = Double(Self.triangles(worthDrawingAt: pixels) * 3) / Double(indices.count)
        guard share < 1 else { return self }
        var result = self
        result.indices = []
        for (index, part) in parts.enumerated() {
            var kept = Array(indices[part.indices])
            let count = meshSimplify(
                vertices, MemoryLayout<Vertex>.stride, vertices.count, &kept, part.indices.count,
                Int(Double(part.indices.count) * share), 0.75 / Double(pixels),
                pixels < Self.leastPixelsForDecals ? 0 : Self.mostDecals)
            result.parts[index].indices = result.indices.count..<result.indices.count + count
            result.indices += kept.prefix(count)
        }
        let count = result.indices.count
        let used = meshCompact(&result.vertices, MemoryLayout<Vertex>.stride, vertices.count, &result.indices, count)
        result.vertices.removeLast(vertices.count - used)
        return result
    }

    private static func triangles(worthDrawingAt pixels: Int) -> Int { pixels * pixels / 48 }
}
