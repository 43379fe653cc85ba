import Geometry
import Planning
import Support

extension Shadow {
    /// Returns triangles that cover the outline, as x, y and z for each corner. A lens that bends straight lines needs
    /// each side of a triangle cut into several `steps`.
    func triangles(road: Double, steps: Int) -> [Float] {
        let centre = outline.reduce(Vector2.zero, +) / Double(max(outline.count, 1))
        var numbers: [Float] = []
        for (from, to) in zip(outline, outline.dropFirst() + outline.prefix(1)) {
            func add(_ corners: (Int, Int)...) {
                for (first, second) in corners {
                    let offset = (from - centre) * Double(first) + (to - centre) * Double(second)
                    let point = centre + offset / Double(steps)
                    numbers += [Float(point.x), Float(point.y), Float(road)]
                }
            }
            for first in 0..<steps {
                for second in 0..<steps - first {
                    add((first, second), (first + 1, second), (first, second + 1))
                    if first + second + 1 < steps {
                        add((first + 1, second), (first + 1, second + 1), (first, second + 1))
                    }
                }
            }
        }
        return numbers
    }
}
