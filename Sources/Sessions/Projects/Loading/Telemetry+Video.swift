import Geometry
import LogFormats
import Platform
import Support
import Video

extension Telemetry {
    /// What a camera recorded inside its video. Nil for a video with no such track.
    package init?(in video: VideoSource, options: LogOptions = LogOptions()) throws(Failure) {
        for tag in Self.trackTags {
            guard let track = try video.dataTrack(tagged: tag),
                let telemetry = Telemetry(track, name: video.files[0], options: options)
            else { continue }
            self = telemetry
            return
        }
        return nil
    }

    /// The log that a drone or a dashcam has written beside a video, under the same name.
    package static func companion(of video: VideoSource) -> String? {
        guard video.files.count == 1, let path = video.files.first else { return nil }
        let stem = Paths.joined(Paths.folder(of: path), Paths.stem(of: path))
        return ["SRT", "srt", "NMEA", "nmea"].map { stem + "." + $0 }.first(where: Files.isRegular)
    }

    package var isGoPro: Bool { camera != nil }
    var isStabilised: Bool { camera?.isStabilised ?? false }

    /// Degrees along the picture's longer side, for the older cameras, which name their lens mode and no angle.
    private static let nominalFieldsOfView: [String: Double] = [
        "SuperView": 122, "Wide": 118, "Medium": 94, "Linear": 86, "Narrow": 64,
    ]

    /// The lens of a GoPro that does not describe it, by its angle or else by a mode's name. Every mode but Linear is close to an equidistant fisheye.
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
