import Geometry

/// A small patch of a model's surface. Guesses about a model are made from a few thousand of these.
struct Sample {
    var position: Vector3
    var normal: Vector3
    /// The colour in sRGB.
    let color: Vector3
    let piece: Int
}

extension ModelFile {
    /// Samples the surface evenly by area. A detailed wheel therefore gets no more samples than a plain door of the
    /// same area.
    func samples(count: Int, surfaces: Surfaces) -> [Sample] {
        func eachTriangle(_ visit: (_ piece: Int, Vertex, Vertex, Vertex, _ cross: Vector3) -> Void) {
            for (index, piece) in pieces.enumerated() {
                for start in stride(from: 0, to: piece.indices.count, by: 3) {
                    let a = piece.vertices[Int(piece.indices[start])]
                    let b = piece.vertices[Int(piece.indices[start + 1])]
                    let c = piece.vertices[Int(piece.indices[start + 2])]
                    visit(index, a, b, c, (b.position - a.position).cross(c.position - a.position))
                }
            }
        }
        var total = 0.0
        eachTriangle { total += $4.length }
        guard total > 0, total.isFinite else { return [] }

        var (samples, due) = ([Sample](), 0.5)
        eachTriangle { piece, a, b, c, cross in
            due += cross.length / total * Double(count)
            while due >= 1 {
                due -= 1
                // Multiples of these two irrational numbers fill a square evenly. Points in the half of the square that
                // is outside the triangle are reflected into it.
                var s = (Double(samples.count) * 0.754_877_666).truncatingRemainder(dividingBy: 1)
                var t = (Double(samples.count) * 0.569_840_291).truncatingRemainder(dividingBy: 1)
                if s + t > 1 { (s, t) = (1 - s, 1 - t) }
                let uv = a.colorUV + (b.colorUV - a.colorUV) * s + (c.colorUV - a.colorUV) * t
                samples.append(
                    Sample(
                        position: a.position + (b.position - a.position) * s + (c.position - a.position) * t,
                        normal: cross.normalized,
                        color: surfaces.color(of: pieces[piece].material, at: uv, tint: a.tint),
                        piece: piece))
            }
        }
        return samples
    }

    /// The names of a piece's material, its node and that node's ancestors. The root is left out, because it is named
    /// after the file.
    func names(of piece: Piece) -> [String] {
        [materials[piece.material].name] + lineage(of: piece.node).dropLast().map { nodes[$0].name }
    }
}
