import Planning
import Scenery
import Settings
import Support
import Video
import World

/// The stage that makes a frame's `FrameObservations`, for an export, the window and a live picture alike. It decides
/// what a scene needs to know of the footage, and takes the pictures for that from a `FrameSupply`.
package struct FrameObserver: Sendable {
    private let settings: SceneSettings
    private let mask: RGBAImage?
    /// The sources that are used for occlusion, or nil if occlusion is off.
    private var occlusion: OcclusionSources?

    struct OcclusionSources {
        /// The size at which frames are compared. Nil when the footage is too small or too short for that.
        let reducedSize: PixelSize?
        /// The camera track that was solved from the picture. Nil if the footage's parallax is not used.
        let track: SolvedCameraTrack?
        let depth: VideoSource?
        let matte: VideoSource?
    }

    /// Creates an observer for footage that cannot be read ahead or back, such as a live camera's. Only `mask` can then
    /// hide a car.
    package init(settings: SceneSettings, mask: RGBAImage?) { (self.settings, self.mask) = (settings, mask) }

    package init(_ project: Project) {
        self.init(settings: project.settings, mask: project.mask)
        guard project.scene.occlusionStyle != .off else { return }
        occlusion = OcclusionSources(
            reducedSize: PictureWork.reducedSize(of: project.video), track: project.parallaxTrack,
            depth: project.sources.depth, matte: project.sources.matte)
    }

    /// Whether the footage's look is used, for the cars' light or for the colour probe.
    var needsLook: Bool { settings.light.isAutomatic || (settings.hud.isShown && settings.hud.color) }
    /// The size at which neighbouring frames are compared. Nil when none are.
    package var parallaxSize: PixelSize? { occlusion?.track == nil ? nil : occlusion?.reducedSize }
    /// The videos of `occlusion.depth` and `occlusion.matte` that are read beside the footage.
    package var companions: [VideoSource] { [occlusion?.depth, occlusion?.matte].compactMap { $0 } }

    /// The observations of the supply's frame, for a picture of this size. What the supply lacks is left out.
    package func observations(from supply: some FrameSupply, size: PixelSize) throws -> FrameObservations {
        var observations = FrameObservations(mask: mask)
        // The pictures are asked for from the earliest to the latest, so that a decoder need not go back.
        if needsLook, let sample = try supply.look() {
            (observations.meanColor, observations.look) = (sample.meanColor, sample.look)
        }
        if let reducedSize = occlusion?.reducedSize {
            let parallax = try occlusion?.track.map { try Parallax(along: $0, from: supply, size: reducedSize) }
            if let reduced = try supply.reducedLuma(ofFrame: supply.index, size: reducedSize) {
                observations.parallax = parallax
                observations.pictures = LumaPair(reduced: reduced, full: try supply.luma(size: size))
            }
        }
        if settings.light.isAutomatic { observations.thumbnail = try supply.thumbnail() }
        if let depth = occlusion?.depth {
            observations.depth = try supply.frame(of: depth)?.grey(size: occlusion?.reducedSize ?? depth.size)
        }
        if let matte = occlusion?.matte { observations.matte = try supply.frame(of: matte)?.rgba(size: size) }
        return observations
    }
}

/// The pictures that one frame's observations are made from.
package protocol FrameSupply {
    /// The frame's number in its video.
    var index: Int { get }
    /// The number of frames on each side of it from which its neighbours may be chosen.
    var reach: Int { get }

    /// The footage's look over the second up to the frame.
    func look() throws -> LookSample?
    func thumbnail() throws -> RGBAImage?
    /// The frame's luma, at the size of the picture that is drawn.
    func luma(size: PixelSize) throws -> GreyImage
    /// Returns the reduced luma of this frame or of a frame within `reach`, or nil if it is not available.
    func reducedLuma(ofFrame number: Int, size: PixelSize) throws -> GreyImage?
    /// Returns the frame with the same number in a depth or matte video, or nil if it is not available.
    func frame(of companion: VideoSource) throws -> VideoFrame?
}

extension LookSample {
    init(of frame: VideoFrame) {
        let color = frame.meanColor
        let look = FootageLook(meanColor: color, thumbnail: frame.thumbnail, luma: frame.grey(size: frame.size))
        self.init(meanColor: color, look: look)
    }
}
