import Scenery
import Support

/// What was measured in the footage at one time. If every property is nil, the light is neutral and nothing is hidden.
package struct FrameObservations: Equatable, Sendable {
    /// The footage's mean colour at the latest sample.
    package var meanColor: Color?
    /// The footage's lighting, blur and grain. They are averaged over the last second, so that they change smoothly.
    package var look: FootageLook?
    /// A small copy of the frame. It is used to measure the shade on the road, and to draw reflections in a car's
    /// paint.
    package var thumbnail: RGBAImage?
    /// `mask` is white where cars, shadows and trails are fully hidden. `matte` is white where they are hidden or made
    /// faint, as `occlusion.style` chooses. Both images are stretched to the picture's size.
    package var mask: RGBAImage?
    package var matte: RGBAImage?
    /// These three are used to find obstacles in front of a car: the frame's luma, the neighbouring frames, and the
    /// user's own depth map.
    package var pictures: LumaPair?
    package var parallax: Parallax?
    package var depth: GreyImage?

    package init(meanColor: Color? = nil, mask: RGBAImage? = nil) {
        (self.meanColor, look, self.mask) = (meanColor, meanColor.map { FootageLook(light: $0.linear) }, mask)
    }
}
