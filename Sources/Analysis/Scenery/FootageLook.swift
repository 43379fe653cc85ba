import CScenery
import Support

/// How sharp and how noisy the footage is at one time. A drawn car must match both.
package struct FootageLook: Equatable, Sendable {
    /// `blur` is the standard deviation of the blur, in video pixels. `grain` is the standard deviation of the noise,
    /// in grey levels on a scale of 0 to 255.
    package var blur: Double
    package var grain: Double

    package init(blur: Double = 0, grain: Double = 0) { (self.blur, self.grain) = (blur, grain) }

    /// `luma` is at the video's own size.
    package init(luma: GreyImage) {
        let measured = luma.bytes.withUnsafeBufferPointer {
            measure_blur_and_grain(Grey(luma.size, bytes: $0.baseAddress))
        }
        (blur, grain) = (
            min(measured.blur, sceneryOptions.largestBlur), min(measured.grain, sceneryOptions.largestGrain)
        )
    }

    package func mixed(with other: FootageLook, _ share: Double) -> FootageLook {
        FootageLook(blur: blur.mixed(with: other.blur, share), grain: grain.mixed(with: other.grain, share))
    }
}
