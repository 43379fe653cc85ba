import Planning
import Scenery
import Settings
import Support
import Video
import World

/// Makes the `FrameObservations` of each frame. Exports, the window and live sessions all use this type. It decides
/// which measurements of the footage a scene needs, and gets the pictures for those measurements from a `FrameSupply`.
package struct FrameObserver: Sendable {
    private let settings: SceneSettings
    private let mask: RGBAImage?
    /// What the whole video shows of the light. It is nil for a live picture, and if the light is not measured.
    private(set) var survey: LightSurvey?
    /// The sources that are used for occlusion, or nil if occlusion is off.
    private var occlusion: OcclusionSources?

    struct OcclusionSources {
        /// The downscaled size at which frames are compared. It is nil if the footage is too small or too short to
        /// compare.
        let reducedSize: PixelSize?
        /// The camera track that was solved from the picture. Nil if the footage's parallax is not used.
        let track: SolvedCameraTrack?
        let depth: VideoSource?
        let matte: VideoSource?
    }

    /// Creates an observer for footage that has no earlier or later frames to read, such as a live camera's picture.
    /// With this observer, only `mask` can hide a car.
    package init(settings: SceneSettings, mask: RGBAImage?) { (self.settings, self.mask) = (settings, mask) }

    package init(_ project: Project) {
        self.init(settings: project.settings, mask: project.mask)
        if settings.light.isAutomatic { survey = project.lightSurvey }
        guard project.scene.occlusionStyle != .off else { return }
        occlusion = OcclusionSources(
            reducedSize: PictureWork.reducedSize(of: project.video), track: project.parallaxTrack,
            depth: project.sources.depth, matte: project.sources.matte)
    }

    /// Whether the footage's look must be measured. It is needed for automatic lighting of the cars, and for the colour
    /// probe.
    var needsLook: Bool { settings.light.isAutomatic || (settings.hud.isShown && settings.hud.color) }
    /// The downscaled size at which neighbouring frames are compared to measure parallax. It is nil if parallax is not
    /// measured.
    package var parallaxSize: PixelSize? { occlusion?.track == nil ? nil : occlusion?.reducedSize }
    /// The videos of `occlusion.depth` and `occlusion.matte` that are read beside the footage.
    package var companions: [VideoSource] { [occlusion?.depth, occlusion?.matte].compactMap { $0 } }

    /// Returns the observations of `supply`'s current frame, for an output picture of the given size. An observation is
    /// omitted if `supply` cannot provide the pictures that it needs.
    package func observations(from supply: some FrameSupply, size: PixelSize) throws -> FrameObservations {
        var observations = FrameObservations(mask: mask)
        // Request the pictures in order of time, so that a decoder does not have to seek backwards.
        let recent = needsLook ? try supply.look() : nil
        (observations.meanColor, observations.look) = (recent?.meanColor, recent?.look)
        if let reducedSize = occlusion?.reducedSize {
            let parallax = try occlusion?.track.map { try Parallax(along: $0, from: supply, size: reducedSize) }
            if let reduced = try supply.reducedLuma(ofFrame: supply.index, size: reducedSize) {
                observations.parallax = parallax
                observations.pictures = LumaPair(reduced: reduced, full: try supply.luma(size: size))
            }
        }
        if settings.light.isAutomatic {
            observations.snapshots = Snapshots(
                current: try supply.snapshot(), recent: recent?.snapshots ?? [], nearby: supply.nearbySnapshots(),
                survey: survey?.snapshots ?? [])
            observations.sunPath = survey?.sun.path
        }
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
    /// Neighbouring frames may be chosen from up to this many frames on each side of the current frame.
    var reach: Int { get }

    /// Returns the footage's look, averaged over the second that ends at the current frame.
    func look() throws -> RecentLook?
    func snapshot() throws -> Snapshot
    /// Returns snapshots of some frames within `Snapshots.reach` of the current one, about a second apart.
    func nearbySnapshots() -> [Snapshot]
    /// The frame's luma, at the size of the picture that is drawn.
    func luma(size: PixelSize) throws -> GreyImage
    /// Returns the reduced luma of this frame or of a frame within `reach`, or nil if it is not available.
    func reducedLuma(ofFrame number: Int, size: PixelSize) throws -> GreyImage?
    /// Returns the frame with the same number in a depth or matte video, or nil if it is not available.
    func frame(of companion: VideoSource) throws -> VideoFrame?
}

extension LookSample {
    init(of frame: VideoFrame, snapshot: Snapshot? = nil) {
        self.init(
            meanColor: frame.meanColor, look: FootageLook(luma: frame.grey(size: frame.size)),
            snapshot: snapshot ?? Snapshot(of: frame))
    }
}

extension Snapshot {
    convenience init(of frame: VideoFrame) { self.init(frame.thumbnail(size: Self.size), at: frame.time) }
}
