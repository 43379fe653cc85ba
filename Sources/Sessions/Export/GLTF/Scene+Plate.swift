import Geometry
import Planning
import Support

// A plate is the footage resampled to match a 3D program's camera, whose lens is centred and has no distortion.
extension Scene {
    /// Returns the x and y in the footage that each pixel of the plate is sampled from, row by row. Both the plate and
    /// the footage are taken to have the size `target`.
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

    /// The largest distance, in pixels, between a point of the plate and the same point in the footage. It is measured
    /// at the four corners and the centre.
    var plateShift: Double {
        let (lens, plain) = (lens, lens.plain(for: size))
        return (Rect(size).corners + [plain.centre]).reduce(0) { shift, pixel in
            max(shift, lens.project(plain.ray(through: pixel)).map { ($0 - pixel).length } ?? .infinity)
        }
    }
}
