import Alignment
import Models
import Platform
import Settings
import Support
import Tracks
import Video
import World

/// The parts of every frame that do not show the world: a bonnet or a cockpit, and black bars. No corner is tracked there,
/// and no car is drawn there.
struct FootageMask: Sendable {
    /// White over those parts. It is stretched to the video. Nil when there are none.
    let image: RGBAImage?
    /// The size of what the bars leave, in the middle of the frame.
    let picture: PixelSize
}

extension ProjectLoader {
    /// The image that `camera.mask` names. Nil for "none", and for "auto", which needs the footage.
    package func mask(_ settings: SceneSettings) throws -> RGBAImage? { try namedMask(settings)?.value }

    /// White where something is attached to a project's camera. Nil when nothing is, or the rider never moves.
    package func attachedMask(of project: Project) throws -> RGBAImage? {
        try attachedMask(in: project.video, rider: project.rider, during: project.timeRange)?.value
    }

    func footageMask(
        _ settings: SceneSettings, video: VideoSource, rider: Rider, during range: ClosedRange<Instant>,
        notes: inout [Note]
    ) throws -> Cached<FootageMask> {
        let isSought = settings.camera.mask == CameraSettings.automaticMask
        let attached = try isSought ? attachedMask(in: video, rider: rider, during: range) : namedMask(settings)
        if isSought, attached?.value == nil {
            notes.append(.note("camera.mask is \"auto\", but no bonnet or cockpit was found"))
        }
        let bars = cache.result(of: BarFinding(video: video)).value
        let mask = cache.result(of: MaskJoining(attached: attached, bars: bars, size: video.size))
        if bars != nil { notes.append(.note("the video has black bars, and its picture is \(mask.value.picture)")) }
        return mask
    }

    private func namedMask(_ settings: SceneSettings) throws -> Cached<RGBAImage?>? {
        guard let path = settings.camera.maskFile else { return nil }
        return try cache.result(of: ImageReading(file: FileVersion(path)))
    }

    private func attachedMask(in video: VideoSource, rider: Rider, during range: ClosedRange<Instant>) throws
        -> Cached<RGBAImage?>?
    {
        guard CameraMotion.Travel(of: rider.trajectory, during: range) != .never else { return nil }
        return try cache.result(of: MaskFinding(video: video))
    }
}

extension VideoSource {
    /// About so many frames, evenly spread and reduced. Where there are enough keyframes they serve, since each of those is
    /// decoded by itself.
    fileprivate func samples(count: Int, size: PixelSize) throws -> [GreyImage] {
        let even = Array(stride(from: 0, to: frameTimes.count, by: frameTimes.count / count + 1))
        let keyframes = Set(even.map(keyframeIndex(atOrBefore:))).sorted()
        let reader = reader(quality: .draft)
        return try (2 * keyframes.count >= count ? keyframes : even).map { try reader.frame(at: $0).grey(size: size) }
    }
}

private struct ImageReading: LoadingStep {
    let file: FileVersion

    func make() throws -> RGBAImage? { try Texture.read(file.path) }
}

/// It does not depend on the logs' clock, so that moving the clock never makes the tracker start again.
private struct MaskFinding: LoadingStep {
    private static let sampleCount = 40

    let video: VideoSource

    func make() throws -> RGBAImage? {
        guard let reduced = PictureWork.reducedSize(of: video) else { return nil }
        let size = PixelSize(width: reduced.width * 3 / 4, height: reduced.height * 3 / 4)
        return RGBAImage(attachedIn: try video.samples(count: Self.sampleCount, size: size))
    }
}

private struct BarFinding: LoadingStep {
    private static let sampleCount = 8

    let video: VideoSource

    func make() -> BlackBars? {
        // Footage that cannot be decoded is reported where its frames are needed.
        guard let size = PictureWork.reducedSize(of: video),
            let first = try? video.reader(quality: .draft).frame(at: 0).grey(size: size), BlackBars.mayBe(in: first)
        else { return nil }
        return (try? video.samples(count: Self.sampleCount, size: size)).flatMap(BlackBars.init(in:))
    }
}

private struct MaskJoining: LoadingStep {
    let attached: Cached<RGBAImage?>?
    let bars: BlackBars?
    let size: PixelSize

    func make() -> FootageMask {
        guard let bars else { return FootageMask(image: attached?.value, picture: size) }
        return FootageMask(
            image: bars.painted(over: attached?.value ?? RGBAImage(size: size)), picture: bars.picture(in: size))
    }
}
