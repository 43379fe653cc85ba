import LogFormats
import Platform
import Support
import Video

extension Telemetry {
    /// What a camera recorded inside its video. Nil for a video with no such track.
    package init?(in video: VideoSource, options: LogOptions = LogOptions()) throws(Failure) {
        var unreadable: Telemetry?
        for tag in Self.trackTags {
            guard let track = try video.dataTrack(tagged: tag),
                let telemetry = Telemetry(track, name: video.files[0], options: options)
            else { continue }
            // A dashcam may keep a track that cannot be read beside one that can.
            if case .failure = telemetry.log, telemetry.camera?.lens(for: video.size) == nil {
                unreadable = unreadable ?? telemetry
                continue
            }
            self = telemetry
            return
        }
        guard let unreadable else { return nil }
        self = unreadable
    }

    /// The log that a drone or a dashcam has written beside a video, under the same name.
    package static func companion(of video: VideoSource) -> String? {
        guard video.files.count == 1, let path = video.files.first else { return nil }
        let stem = Paths.joined(Paths.folder(of: path), Paths.stem(of: path))
        return ["SRT", "srt", "NMEA", "nmea"].map { stem + "." + $0 }.first(where: Files.isRegular)
    }

    var isStabilised: Bool { camera?.isStabilised ?? false }
}
