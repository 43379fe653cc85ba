import Geometry
import Support

/// One frame of a depth map from another tool, with the nearness that each of its values stands for.
package struct DepthMap: Equatable, Sendable {
    let image: GreyImage
    /// One over the metres, for each of the 256 values.
    let nearnesses: [Float]

    /// Scales the map to points whose distances are known, each given by its share of the picture's width and height.
    /// Bright for near is taken as nearness, and bright for far as distance, both with any factor and offset. Nil when the
    /// points do not tell.
    package init?(_ image: GreyImage, scaledTo points: [(place: Vector2, metres: Double)]) {
        let samples = points.map { point -> (value: Double, metres: Double) in
            let column = (point.place.x * Double(image.size.width) - 0.5).integer(in: 0...image.size.width - 1)
            let row = (point.place.y * Double(image.size.height) - 0.5).integer(in: 0...image.size.height - 1)
            return (Double(image.bytes[row * image.size.width + column]), point.metres)
        }
        /// Siegel's repeated medians, which hold while under half of the points are covered by something else.
        func line(_ measure: (Double) -> Double) -> (slope: Double, offset: Double)? {
            let slopes = samples.compactMap { from in
                samples.filter { abs($0.value - from.value) > 2 }.map {
                    (measure($0.metres) - measure(from.metres)) / ($0.value - from.value)
                }.median
            }
            return slopes.median.flatMap { slope in
                samples.map { measure($0.metres) - slope * $0.value }.median.map { (slope, $0) }
            }
        }
        guard let near = line({ 1 / $0 }), let far = line({ $0 }) else { return nil }
        self.image = image
        nearnesses = (0..<256).map(Double.init).map {
            Float(near.slope > 0 ? max(near.offset + near.slope * $0, 0) : 1 / max(far.offset + far.slope * $0, 0.5))
        }
    }
}
