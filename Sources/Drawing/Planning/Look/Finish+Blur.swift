import Foundation
import Geometry
import Support

extension Finish {
    /// One term of a convolution: an offset in pixels, and its weight. The weights of a kernel add up to 256.
    package typealias Tap = (x: Int32, y: Int32, weight: Int32)

    /// The smallest visible blur and the shortest visible streak, in pixels.
    private static let leastBlur = 0.3
    private static let leastStreak = 1.5
    /// The radius of the Gaussian kernel, in standard deviations. Weights farther out are too small to matter in 8
    /// bits.
    private static let gaussianRadius = 2.2
    /// The maximum number of taps in a motion blur, which limits the time that a long streak takes.
    private static let mostStreakTaps = 24

    /// Returns the kernels that blur a car when applied in order. `streak` is the distance that the car moves while the
    /// shutter is open, in pixels.
    package func kernels(streak: Vector2) -> [[Tap]] {
        var kernels: [[Tap]] = []
        if blur > Self.leastBlur {
            let radius = Int((Self.gaussianRadius * blur).rounded(.up))
            let gaussian = (-radius...radius).map { ($0, exp(-Double($0 * $0) / (2 * blur * blur))) }
            kernels = [Self.kernel(gaussian.map { ($0, 0, $1) }), Self.kernel(gaussian.map { (0, $0, $1) })]
        }
        if streak.length > Self.leastStreak {
            let count = streak.length.rounded(.up).integer(in: 2...Self.mostStreakTaps)
            let places = (0..<count).map { streak * ((Double($0) + 0.5) / Double(count) - 0.5) }
            kernels.append(Self.kernel(places.map { (Int($0.x.rounded()), Int($0.y.rounded()), 1) }))
        }
        return kernels
    }

    /// Returns `rect`, enlarged by the distance that the blur spreads and cropped to the picture.
    package func blurredRect(of rect: PixelRect, streak: Vector2, in size: PixelSize) -> PixelRect {
        var margin = 0.0
        for kernel in kernels(streak: streak) { margin += Double(kernel.map { max(abs($0.x), abs($0.y)) }.max() ?? 0) }
        return margin > 0 ? PixelRect(covering: Rect(rect).inset(by: -margin), in: size) ?? rect : rect
    }

    /// Converts the weights to integers. It rounds the running total instead of each weight, so that the integers add
    /// up to exactly 256.
    private static func kernel(_ terms: [(x: Int, y: Int, weight: Double)]) -> [Tap] {
        let total = terms.reduce(0) { $0 + $1.weight }
        var (sum, given) = (0.0, Int32(0))
        return terms.map { term -> Tap in
            sum += term.weight
            let weight = Int32((256 * sum / total).rounded()) - given
            given += weight
            return (Int32(term.x), Int32(term.y), weight)
        }.filter { $0.weight > 0 }
    }
}
