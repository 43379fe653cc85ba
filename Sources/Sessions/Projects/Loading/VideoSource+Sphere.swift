import LogFormats
import Platform
import Settings
import Support
import Video

extension VideoSource {
    /// Maps the file extension of each dual-fisheye 360° format to the name of the camera maker's program for stitching
    /// it.
    private static let dualFisheyeEditors = ["insv": "Insta360 Studio", "osv": "DJI Studio"]
    /// A frame with a larger aspect ratio than this is taken to be a GoPro's strip of three cube faces. Such a strip is
    /// about three times as wide as it is high, which is wider than any converted 360° picture.
    private static let leastStripAspect = 2.8

    /// Throws if this is 360° footage in a projection that no supported lens model describes. If the scene names a
    /// lens, the scene is trusted over the file's tags, because a converted file can keep its old tags.
    func requireOnePicture(_ settings: SceneSettings, record: CameraRecord?) throws(Failure) {
        let namesLens = settings.given.contains("camera.lens") || settings.camera.profile != nil
        let (path, suffix) = (files[0], files[0].split(separator: ".").last?.lowercased() ?? "")
        let keepLog = "and give this file as rider.log for its GPS"
        if let sphere {
            guard !sphere.isEquirectangular, !namesLens else { return }
            throw Failure(
                path,
                "this 360° video is \(sphere.spoken), on which cars cannot be drawn; convert it to one equirectangular "
                    + "picture, as with `ffmpeg -vf v360`")
        }
        let isStrip = Double(size.width) > Self.leastStripAspect * Double(size.height)
        if record?.holdsCubeFaces == true || suffix == "360", isStrip || !namesLens {
            throw Failure(
                path,
                "this is a GoPro's 360° video, whose frames are strips of cube faces; export it as an equirectangular "
                    + "video with GoPro Player, \(keepLog)" + (isStrip ? "" : ", or set camera.lens if that is done"))
        }
        if let editor = Self.dualFisheyeEditors[suffix], !namesLens {
            throw Failure(
                path,
                "this is a 360° video of separate fisheye pictures; export it as an equirectangular video with "
                    + "\(editor), or set camera.lens and camera.fov to draw on one fisheye")
        }
    }
}
