import Alignment
import Models
import Platform
import Settings
import Support
import Tracks
import Video
import World

/// The parts of every frame that do not show the outside world: a bonnet, a cockpit or black bars. No features are
/// tracked in those parts, and no car is drawn over them.
struct FootageMask: Sendable {
    /// An image that is white over the masked parts, and is stretched to the video's size. It is nil if nothing is
    /// masked.
    let image: RGBAImage?
    /// The size of the area between the black bars, which is centred in the frame.
    let picture: PixelSize
}

extension ProjectLoader {
    /// Returns the image that `camera.mask` names. Returns nil for "none", and also for "auto", because finding a mask
    /// needs the footage.
    package func mask(_ settings: SceneSettings) throws -> RGBAImage? { try namedMask(settings)?.value }

    /// Returns a mask that is white over anything that moves with the camera, such as a bonnet. Returns nil if nothing
    /// is found, or if the rider never moves.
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
    /// Returns about `count` evenly spaced frames, scaled down to `size`. Keyframes are used if there are enough of
    /// them, because a keyframe can be decoded without decoding other frames.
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

/// Finds the mask of things that move with the camera. This step does not depend on the logs' clock, so changing the
/// clock's offset never restarts the feature tracking.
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
        // A decoding error is ignored here, because it is reported later, when the frames are needed.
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
