import Geometry
import LogFormats
import Platform
import Support
import Tracks
import Video

/// What a camera recorded inside its video: a GoPro's telemetry, or a drone's or a dashcam's subtitles.
package struct EmbeddedTrack: Sendable {
    /// The track, or why there is none.
    package let log: Result<Log, Failure>
    /// The first frame's instant by `clockName`.
    package private(set) var start: Instant?
    /// Seconds that pass in a second of video, by that clock.
    package private(set) var rate = 1.0
    /// Along the camera's axes. Each time is `Instant.epoch` plus video time.
    package private(set) var motion: [MotionSample] = []
    package private(set) var camera: GoProCamera?

    /// Nil for a video with no such track.
    package init?(in video: VideoSource, options: LogOptions = LogOptions()) throws(Failure) {
        let name = video.files[0]
        if let stored = try video.telemetry() {
            let packets = stored.payloads.map {
                GoProTelemetry.Packet(bytes: $0.bytes, start: $0.time, duration: $0.duration)
            }
            let telemetry = GoProTelemetry(packets: packets, settings: stored.header, name: name)
            (log, start, rate, camera) = (telemetry.log, telemetry.start, telemetry.rate, telemetry.camera)
            motion = telemetry.motion.map { sample in
                var sample = sample
                sample.time = .epoch + (sample.time - (telemetry.start ?? .epoch)) * (1 / telemetry.rate)
                return sample
            }
        } else if let subtitles = try video.subtitles(), Self.marksOfPosition.contains(where: subtitles.contains) {
            log = Result { () throws(Failure) in
                try Log.read(bytes: Array(subtitles.utf8), name: name, options: options)
            }
            start = try? log.get().videoStart
        } else {
            return nil
        }
    }

    /// The log that a drone or a dashcam has written beside a video, under the same name.
    package static func companion(of video: VideoSource) -> String? {
        guard video.files.count == 1, let path = video.files.first else { return nil }
        let stem = Paths.joined(Paths.folder(of: path), Paths.stem(of: path))
        return ["SRT", "srt", "NMEA", "nmea"].map { stem + "." + $0 }.first(where: Files.isRegular)
    }

    /// Subtitles with none of these are speech.
    private static let marksOfPosition = ["GPS", "RTK", "atitude", "RMC,"]

    package var isGoPro: Bool { camera != nil }
    package var clockName: String { isGoPro ? "its GPS clock" : "the clock in its subtitles" }

    var isStabilised: Bool { camera?.isStabilised ?? false }

    /// Degrees along the picture's longer side, for the older cameras, which name their lens mode and no angle.
    private static let nominalFieldsOfView: [String: Double] = [
        "SuperView": 122, "Wide": 118, "Medium": 94, "Linear": 86, "Narrow": 64,
    ]

    /// The lens by a GoPro's tags, or else by a mode's name. Every mode but Linear is close to an equidistant fisheye.
    func lens(for size: PixelSize, assuming mode: String? = nil) -> Lens? {
        let corner = Vector2(Double(size.width), Double(size.height))
        let model: Lens.Model = camera?.lensMode == "Linear" ? .pinhole : .fisheye(k1: 0, k2: 0, k3: 0, k4: 0)
        guard let diagonal = camera?.diagonalFieldOfView else {
            guard let nominal = (mode ?? camera?.lensMode).flatMap({ Self.nominalFieldsOfView[$0] }) else { return nil }
            let across = Lens(
                fieldOfView: .degrees(nominal), width: max(size.width, size.height), height: 1, model: model)
            // Stabilising crops a tenth of the picture.
            return Lens(
                focal: across.focal / (isStabilised ? 0.9 : 1), centre: (corner - Vector2(1, 1)) / 2, model: model)
        }
        let across = Lens(fieldOfView: diagonal, width: Int(corner.length.rounded()), height: 1, model: model)
        return Lens(focal: across.focal, centre: (corner - Vector2(1, 1)) / 2, model: model)
    }
}
