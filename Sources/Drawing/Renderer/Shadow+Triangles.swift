import Geometry
import Planning
import Support

extension Shadow {
    /// Returns the shadow's triangles for shadow.vert. Each vertex is four numbers: x, y, z, and a darkness from 0 to
    /// 1. Lengths are in metres at the model's own scale.
    func triangles(ground: Double, shortestEdge: Double, longestEdge: Double) -> [Float] {
        // Limit the simplification, so that even a very small car's shadow keeps its corners.
        let shortest = min(shortestEdge, (spokes.map { ($0.outer - centre).length }.min() ?? 0) / 3)
        let kept = spokes.reduce(into: [Spoke]()) { kept, spoke in
            if kept.last.map({ ($0.outer - spoke.outer).length >= shortest }) ?? true { kept.append(spoke) }
        }
        var numbers: [Float] = []
        func add(_ points: (Vector2, depth: Float)...) {
            for (point, depth) in points {
                numbers.append(Float(point.x))
                numbers.append(Float(point.y))
                numbers.append(Float(ground))
                numbers.append(depth)
            }
        }
        for (from, to) in zip(kept, kept.dropFirst() + kept.prefix(1)) {
            let steps = ((to.outer - from.outer).length / longestEdge).rounded(.up).integer(in: 1...32)
            for step in 0..<steps {
                let (start, end) = (Double(step) / Double(steps), Double(step + 1) / Double(steps))
                let (a, b) = (from.inner.mixed(with: to.inner, start), from.inner.mixed(with: to.inner, end))
                let (c, d) = (from.outer.mixed(with: to.outer, start), from.outer.mixed(with: to.outer, end))
                add((a, 1), (c, 0), (d, 0))
                // At a corner, several spokes start from one point.
                if a != b { add((centre, 1), (a, 1), (b, 1), (a, 1), (d, 0), (b, 1)) }
            }
        }
        return numbers
    }
}
