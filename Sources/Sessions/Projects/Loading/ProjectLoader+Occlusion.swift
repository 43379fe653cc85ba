import Alignment
import Models
import Platform
import Settings
import Support
import Tracks
import Video
import World

extension ProjectLoader {
    /// The image that `camera.mask` names. Nil for "none", and for "auto", which needs the footage.
    package func mask(_ settings: SceneSettings) throws -> RGBAImage? {
        guard let path = settings.camera.maskFile else { return nil }
        return try cache.result(of: ImageReading(file: FileVersion(path))).value
    }

    /// White where something rides along with a project's camera. Nil when nothing does, or the rider hardly moves.
    package func attachedMask(of project: Project) throws -> RGBAImage? {
        try attachedMask(in: project.video, rider: project.rider, clock: project.scene.clock)
    }

    func attachedMask(in video: VideoSource, rider: Rider, clock: VideoClock) throws -> RGBAImage? {
        let (count, trajectory) = (video.frameTimes.count, rider.trajectory)
        let moving = stride(from: 0, to: count, by: count / 400 + 1).filter {
            trajectory.whereabouts(at: clock.instant(at: video.frameTimes[$0])).pose?.speed ?? 0 > 2
        }
        // Where there are enough keyframes they serve, since each is decoded by itself.
        let keyframes = Set(moving.map(video.keyframeIndex(atOrBefore:))).sorted()
        let choice = keyframes.count >= 16 ? keyframes : moving
        let frames = stride(from: 0, to: choice.count, by: choice.count / 32 + 1).map { choice[$0] }
        return try cache.result(of: MaskFinding(video: video, frames: frames)).value
    }

    /// The depth or matte that a key names, which must have a frame of the video's shape for each of the video's.
    func companion(_ key: SettingKey, at path: String?, of video: VideoSource) throws -> VideoSource? {
        guard let path else { return nil }
        let held = video.kind == .photograph ? video.duration.seconds : nil
        let source = try cache.result(of: VideoOpening(files: [FileVersion(path)], held: held), slot: key.description)
            .value
        guard source.frameTimes.count == video.frameTimes.count else {
            throw Failure(
                path,
                "it has \(source.frameTimes.count.counted("frame")) and the video \(video.frameTimes.count); \(key) needs one for each"
            )
        }
        let stretch = Double(source.size.width * video.size.height) / Double(source.size.height * video.size.width)
        guard abs(stretch - 1) < 0.03 else {
            throw Failure(
                path,
                "it is \(source.size) and the video \(video.size); \(key) may have any size, but needs the video's shape"
            )
        }
        return source
    }
}

private struct ImageReading: LoadingStep {
    let file: FileVersion

    func make() throws -> RGBAImage { try Texture.read(file.path) }
}

private struct MaskFinding: LoadingStep {
    let video: VideoSource
    let frames: [Int]

    func make() throws -> RGBAImage? {
        guard let reduced = PictureWork.reducedSize(of: video) else { return nil }
        let (reader, size) = (
            video.reader(quality: .draft), PixelSize(width: reduced.width * 3 / 4, height: reduced.height * 3 / 4)
        )
        return RGBAImage(attachedIn: try frames.map { try reader.frame(at: $0).grey(size: size) })
    }
}
