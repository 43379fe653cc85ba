import CScenery
import Geometry
import Support

/// One frame of a depth map from another tool, with a table that converts its grey levels to inverse depths.
package struct DepthMap: Equatable, Sendable {
    let image: GreyImage
    /// The inverse depth, in 1/m, for each of the 256 values.
    let inverseDepths: [Float]

    /// Calibrates the map against points at known distances. Each point's place is given as fractions of the picture's
    /// width and height. If near things are bright, the map is taken as linear in inverse depth; if far things are
    /// bright, as linear in depth. Returns nil when the points all have about the same value.
    package init?(_ image: GreyImage, scaledTo points: [(place: Vector2, metres: Double)]) {
        let samples = points.map { point -> (value: Double, metres: Double) in
            let column = (point.place.x * Double(image.size.width) - 0.5).integer(in: 0...image.size.width - 1)
            let row = (point.place.y * Double(image.size.height) - 0.5).integer(in: 0...image.size.height - 1)
            return (Double(image.bytes[row * image.size.width + column]), point.metres)
        }
        /// Fits a line by Siegel's repeated medians. The fit tolerates wrong points, such as occluded ones, as long as
        /// they are fewer than half of all points.
        func line(_ measure: (Double) -> Double) -> (slope: Double, offset: Double)? {
            let slopes = samples.compactMap { from in
                samples.filter { abs($0.value - from.value) > sceneryOptions.leastDepthMapStep }.map {
                    (measure($0.metres) - measure(from.metres)) / ($0.value - from.value)
                }.median
            }
            return slopes.median.flatMap { slope in
                samples.map { measure($0.metres) - slope * $0.value }.median.map { (slope, $0) }
            }
        }
        guard let near = line({ 1 / $0 }), let far = line({ $0 }) else { return nil }
        self.image = image
        inverseDepths = (0..<256).map(Double.init).map { (value: Double) -> Float in
            if near.slope > 0 { return Float(max(near.offset + near.slope * value, 0)) }
            return Float(1 / max(far.offset + far.slope * value, sceneryOptions.nearestMappedDepth))
        }
    }
}
