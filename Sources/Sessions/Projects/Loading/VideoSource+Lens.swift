import Geometry
import LogFormats
import Settings
import Support
import Video
import World

extension VideoSource {
    /// The lens that the file describes in full: a sphere, or a GoPro's own curve and stretch. Nil where it describes
    /// none, or the scene states another.
    func describedLens(_ settings: SceneSettings, embedded: Telemetry?, notes: inout [Note]) -> Lens? {
        var camera = settings.camera
        if camera.lens == .equirectangular { return camera.lens(for: size) }
        guard !settings.given.contains("camera.lens") else { return nil }
        if let sphere {
            guard sphere.isEquirectangular else {
                let advice = "convert it to one equirectangular picture, as with `ffmpeg -vf v360`"
                notes.append(.warning("this 360° video is \(sphere.spoken), so cars will be misplaced; \(advice)"))
                return nil
            }
            (camera.lens, camera.fov) = (.equirectangular, nil)
            notes.append(.note("camera.lens is \"equirectangular\", by the video's tags"))
            return camera.lens(for: size)
        }
        guard let goPro = embedded?.camera, !camera.hasFocalLength else { return nil }
        guard var lens = goPro.lens(for: size) else {
            if goPro.describesLens {
                notes.append(.warning("this GoPro's description of its lens cannot be used, so a plain one stands in"))
            } else if let mode = goPro.lensMode, mode.hasSuffix("View") {
                let effect = "so cars are drawn too far from the picture's centre"
                notes.append(.warning("this GoPro does not describe the stretch of \(mode), \(effect); film in Wide"))
            }
            return nil
        }
        lens.centre = Vector2(camera.cx ?? lens.centre.x, camera.cy ?? lens.centre.y)
        let width = lens.fieldOfView(width: size.width).degrees.fixed(0)
        notes.append(.note("the lens is as the GoPro describes it, \(width)° across"))
        return lens
    }
}
