import Geometry
import Planning
import Support

// A plate is the footage as the plain lens of a 3D program would have filmed it.
extension Scene {
    /// For each pixel of a plate of this size, row by row, its x and y in the footage at the same size.
    func plateSources(size target: PixelSize) -> [Float] {
        let (lens, plain) = (
            lens.resized(from: size, to: target), lens.plain(for: size).resized(from: size, to: target)
        )
        var sources: [Float] = []
        sources.reserveCapacity(2 * target.width * target.height)
        for row in 0..<target.height {
            for column in 0..<target.width {
                let place = lens.project(plain.ray(through: Vector2(Double(column), Double(row)))) ?? Vector2(-1, -1)
                sources.append(Float(place.x))
                sources.append(Float(place.y))
            }
        }
        return sources
    }

    /// The most pixels by which a corner or the middle of the plate lies off its place in the footage.
    var plateShift: Double {
        let (lens, plain) = (lens, lens.plain(for: size))
        return (Rect(size).corners + [plain.centre]).reduce(0) { shift, pixel in
            max(shift, lens.project(plain.ray(through: pixel)).map { ($0 - pixel).length } ?? .infinity)
        }
    }
}
