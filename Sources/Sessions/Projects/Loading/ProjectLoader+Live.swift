import Alignment
import Geometry
import Settings
import Support
import Video

extension ProjectLoader {
    /// Returns the lens of a live picture. If a file is being played, `footage` is that file, and its tags may describe
    /// the lens.
    package func lens(_ settings: SceneSettings, size: PixelSize, footage: VideoSource?, notes: inout [Note]) throws
        -> Lens
    {
        guard let footage else { return try lens(settings, size: size, notes: &notes) }
        let embedded = try embeddedTrack(in: footage, settings: settings).value
        try footage.requireOnePicture(settings, record: embedded?.camera)
        let record = cameraRecord(settings, video: footage, embedded: embedded)
        let (lens, sought) = try lens(settings, video: footage, record: record, notes: &notes)
        if sought.isAssumed { notes.append(CameraSettings.assumedLensNote) }
        return lens
    }
}
