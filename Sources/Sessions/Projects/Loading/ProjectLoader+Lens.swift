import Alignment
import Geometry
import LogFormats
import Planning
import Settings
import Support
import Video
import World

extension ProjectLoader {
    /// The lens by the scene alone, for pictures of this size.
    func lens(_ settings: SceneSettings, size: PixelSize, notes: inout [Note]) throws -> Lens {
        guard let path = settings.camera.profile else { return settings.camera.lens(for: size) }
        let fitted = try LensProfile(path: path).lens(for: size)
        notes += fitted.notes
        return fitted.lens
    }

    /// The lens by the scene, and by the video's tags where the scene is silent. `sought` is what neither says.
    func lens(_ settings: SceneSettings, video: VideoSource, embedded: Telemetry?, notes: inout [Note]) throws
        -> (lens: Lens, sought: CameraMotion.SoughtLens)
    {
        guard settings.camera.profile == nil else {
            return (try lens(settings, size: video.size, notes: &notes), .nothing)
        }
        if let described = video.describedLens(settings, embedded: embedded, notes: &notes) {
            return (described, .nothing)
        }
        var camera = settings.camera
        var tagged = video.tags.fieldOfView
        if let lens = embedded?.lens(for: video.size) {
            tagged = lens.fieldOfView(width: video.size.width)
            if lens.model != .pinhole, !settings.given.contains("camera.lens") {
                camera.lens = .fisheye
                notes.append(.note("camera.lens is \"fisheye\", by the video's tags"))
            }
        } else if embedded?.isGoPro == true, !camera.hasFocalLength, !settings.given.contains("camera.lens"),
            let wide = embedded?.lens(for: video.size, assuming: "Wide")
        {
            // Wide is how a GoPro leaves the factory, and far likelier than a phone's lens.
            (camera.lens, camera.fov) = (.fisheye, wide.fieldOfView(width: video.size.width))
            let lens = "a fisheye of \(wide.fieldOfView(width: video.size.width).degrees.fixed(0))°"
            let advice = "for another, set camera.fov and camera.lens, or camera.profile"
            notes.append(.warning("this GoPro names no lens mode, so Wide is assumed, \(lens); \(advice)"))
        }
        if !camera.hasFocalLength, let tagged {
            notes.append(.note("camera.fov is \(tagged.degrees.trimmed(places: 1))°, by the video's tags"))
        }
        let isStated = camera.hasFocalLength || tagged != nil
        return (
            camera.lens(for: video.size, fieldOfView: tagged),
            isStated ? .nothing : settings.given.contains("camera.lens") ? .focalLength : .everything
        )
    }
}

extension CameraSettings {
    static let assumedLensNote = Note.note(
        "camera.fov is not set, so \(usualFieldOfView.degrees.trimmed())° is assumed")
}
