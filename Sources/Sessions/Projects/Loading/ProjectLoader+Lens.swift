import Alignment
import Geometry
import LogFormats
import Planning
import Platform
import Settings
import Support
import Video
import World

extension ProjectLoader {
    /// Returns the lens for pictures of this size, using only the scene's settings and not the video's metadata.
    func lens(_ settings: SceneSettings, size: PixelSize, notes: inout [Note]) throws -> Lens {
        guard let path = settings.camera.profile else { return settings.camera.lens(for: size) }
        let fitted = try LensProfile(path: path).lens(for: size)
        notes += fitted.notes
        return fitted.lens
    }

    /// Returns the camera's metadata from the video's data track. If that track has no such metadata, it is read from
    /// the subtitle files that go with the video. The subtitles are used even when the rider's positions come from a
    /// different log.
    func cameraRecord(_ settings: SceneSettings, video: VideoSource, embedded: Telemetry?) -> CameraRecord? {
        if let record = embedded?.camera { return record }
        if video.files.count > 1,
            let record = (try? telemetry(joining: Telemetry.companions(of: video), in: settings))?.value?.camera
        {
            return record
        }
        let paths = [settings.rider.source.log, Telemetry.companion(of: video)].compactMap(\.self)
        return paths.lazy.filter { $0.lowercased().contains(".srt") }.compactMap {
            self.cache.result(of: CameraReading(file: FileVersion($0)), slot: $0).value
        }.first
    }

    /// Returns the lens of the first frame. The scene's settings have priority, and the video's metadata supplies any
    /// missing values. `sought` lists the lens properties that must still be estimated from the picture.
    func lens(_ settings: SceneSettings, video: VideoSource, record: CameraRecord?, notes: inout [Note]) throws
        -> (lens: Lens, sought: CameraMotion.SoughtLens)
    {
        var camera = settings.camera
        let (size, namesModel) = (video.size, settings.given.contains("camera.lens"))
        guard camera.profile == nil, camera.lens != .equirectangular else {
            return (try lens(settings, size: size, notes: &notes), .nothing)
        }
        if video.sphere?.isEquirectangular == true, !namesModel {
            (camera.lens, camera.fov) = (.equirectangular, nil)
            notes.append(.note("camera.lens is \"equirectangular\", by the video's tags"))
            return (camera.lens(for: size), .nothing)
        }

        let isSceneSilent = !namesModel && !camera.hasFocalLength
        let firstZoom = record?.firstZoom ?? 1
        var tagged = video.tags.fieldOfView
        if let stated = record?.lens(for: size), isSceneSilent || stated.basis != .assumption {
            var lens = stated.lens
            lens.focal = lens.focal * firstZoom
            let angle = lens.fieldOfView(width: size.width)
            if isSceneSilent, let warning = stated.warning { notes.append(.warning(warning)) }
            if isSceneSilent, stated.basis != .angle {
                lens.centre = Vector2(camera.cx ?? lens.centre.x, camera.cy ?? lens.centre.y)
                if stated.basis == .shape {
                    notes.append(.note("the lens is as the camera describes it, \(angle.degrees.fixed(0))° across"))
                }
                let statesCentre = camera.cx != nil || camera.cy != nil
                return (lens, stated.basis == .shape || statesCentre ? .nothing : .corrections)
            }
            tagged = angle
            if stated.isFisheye, !namesModel {
                camera.lens = .fisheye
                notes.append(.note("camera.lens is \"fisheye\", by the video's tags"))
            }
        }
        guard camera.hasFocalLength || tagged != nil else {
            var assumed = camera.lens(for: size)
            assumed.focal = assumed.focal * firstZoom
            return (assumed, namesModel ? .focalLength : .everything)
        }
        if !camera.hasFocalLength, let tagged {
            notes.append(.note("camera.fov is \(tagged.degrees.trimmed(places: 1))°, by the video's tags"))
        }
        return (
            camera.lens(for: size, fieldOfView: tagged), camera.hasFocalLength || namesModel ? .nothing : .corrections
        )
    }
}

private struct CameraReading: LoadingStep {
    let file: FileVersion

    /// A read error is ignored here, because it is reported if the file is also used as a log.
    func make() -> CameraRecord? { try? Telemetry.read(file.path).camera }
}

extension CameraRecord {
    /// The zoom factor of the first frame, relative to the lens that the record describes.
    fileprivate var firstZoom: Double { (zoom.last { $0.time <= .zero } ?? zoom.first)?.factor ?? 1 }
}

extension Zoom {
    /// Creates the zoom from the camera's metadata. Zoom factors are relative to the first frame.
    init(_ record: CameraRecord?, on clock: VideoClock) {
        let first = record?.firstZoom ?? 1
        let samples = (record?.zoom ?? []).map { (time: clock.instant(at: $0.time), factor: $0.factor / first) }
        self.init(samples.inOrder(by: \.time))
    }
}

extension CameraSettings {
    package static let soughtLensNote = Note.note("camera.fov is not set, so the lens is sought in the picture")
    static let roughLensNote = Note.note("camera.fov is not set, and the picture shows the lens only roughly")
    static let assumedLensNote = Note.note(
        "camera.fov is not set, so \(usualFieldOfView.degrees.trimmed())° is assumed")
}
