import Platform
import Settings
import Support
import Video

extension ProjectLoader {
    /// Opens the depth or matte video that `key` names. It must have the same number of frames and the same aspect
    /// ratio as `video`.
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
