import Scenery
import Support

/// The camera's effects on the footage, which are also applied to the cars. Lengths are in pixels of the plan's
/// picture.
package struct Finish: Equatable, Sendable {
    /// `blur` and `grain` are standard deviations. The blur is in pixels, and the grain is in 8-bit levels.
    package let blur: Double
    package let grain: Double
    /// The random seed for the grain. It depends only on the frame's time, so that every run draws the same grain.
    package let seed: UInt32

    init(_ look: FootageLook, for placement: Placement, videoSize: PixelSize) {
        let scale = Double(placement.camera.size.width) / Double(videoSize.width)
        (blur, grain) = (min(look.blur * scale, 6), look.grain * min(scale, 1))
        seed = UInt32(truncatingIfNeeded: placement.videoTime.microseconds)
    }
}
