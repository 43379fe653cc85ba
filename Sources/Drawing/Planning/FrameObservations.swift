import Scenery
import Support

/// What was measured in the footage at one time. If every property is nil, the light is neutral and nothing is hidden.
package struct FrameObservations: Equatable, Sendable {
    /// The footage's mean colour at the latest sample.
    package var meanColor: Color?
    /// The footage's blur and grain. They are averaged over the last second, so that they change smoothly.
    package var look: FootageLook?
    /// Small copies of this frame and of others, from which the light is measured.
    package var snapshots: Snapshots?
    /// The sun's path that the whole video's shadows agree with. If it is nil, the clock is trusted.
    package var sunPath: SunPath?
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
        (self.meanColor, self.mask) = (meanColor, mask)
    }
}
