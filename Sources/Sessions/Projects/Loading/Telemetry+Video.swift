import LogFormats
import Platform
import Support
import Video

extension Telemetry {
    /// Reads the telemetry that a camera recorded inside its video. Returns nil if the video has no telemetry track.
    package init?(in video: VideoSource, options: LogOptions = LogOptions()) throws(Failure) {
        var unreadable: Telemetry?
        for tag in Self.trackTags {
            guard let track = try video.dataTrack(tagged: tag),
                let telemetry = Telemetry(track, name: video.files[0], options: options)
            else { continue }
            // A dashcam's video may have both an unreadable track and a readable one, so keep looking.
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

    /// Returns the path of the first log file that `companions(of:)` finds beside the video's clips.
    package static func companion(of video: VideoSource) -> String? { companions(of: video).first?.path }

    /// Finds the log files that a drone or a dashcam has written beside a video's clips, under the clips' names. Each
    /// path comes with its clip's range of video time. All of the returned logs have the same format.
    static func companions(of video: VideoSource) -> [(path: String, span: Range<TimeSpan>)] {
        for suffix in ["srt", "nmea"] {
            let found = zip(video.files, video.clips).compactMap { file, clip in
                let stems = [Paths.joined(Paths.folder(of: file), Paths.stem(of: file)), file]
                let names = stems.flatMap { stem in [suffix.uppercased(), suffix].map { stem + "." + $0 } }
                return names.first(where: Files.isRegular).map { (path: $0, span: clip.span) }
            }
            if !found.isEmpty { return found }
        }
        return []
    }

    var isStabilised: Bool { camera?.isStabilised ?? false }
}
