import Scenery
import Support

/// What is known of the footage itself at one time. With none of it, the light is neutral and nothing is hidden.
package struct FrameObservations: Equatable, Sendable {
    /// The footage's mean colour at the latest sample.
    package var meanColor: Color?
    /// The footage's look, averaged over the last second so that it changes smoothly.
    package var look: FootageLook?
    /// A small copy of the frame, for the shade on the road and for what the paint mirrors.
    package var thumbnail: RGBAImage?
    /// `mask` is white where cars, shadows and trails are fully hidden. The matte is white where they are hidden
    /// according to `occlusion.style`. Both are stretched to the picture.
    package var mask: RGBAImage?
    package var matte: RGBAImage?
    /// The frame's luma, its neighbours, and the user's own depth map, for what stands in front of a car.
    package var pictures: LumaPair?
    package var parallax: Parallax?
    package var depth: GreyImage?

    package init(meanColor: Color? = nil, mask: RGBAImage? = nil) {
        (self.meanColor, look, self.mask) = (meanColor, meanColor.map { FootageLook(light: $0.linear) }, mask)
    }
}
