import Platform
import Support
import Video

/// What to keep of a live session, and when to end it.
package struct LiveOptions: Sendable {
    /// The file that every fix is added to.
    package var recording: String?
    /// The rendered video.
    package var output: String?
    /// The rendered video's, when it is not the picture's own.
    package var size: PixelSize?
    /// How a picture of another shape comes to `size`. It cannot be `follow`, which looks ahead.
    package var fit = Framing.Fit.pad
    package var encoding = Encoding()
    package var replaces = false
    /// What a camera is asked for.
    package var cameraSize: PixelSize?
    /// From the first picture. It also bounds the wait for that.
    package var duration: TimeSpan?
    /// The Pusher app's secret.
    package var secret: String?

    package init() {}

    /// With both a recording and a video: the footage with nothing drawn on it, and the scene that replays the two.
    var replayFiles: (footage: String, scene: String)? {
        guard let output, recording != nil else { return nil }
        let stem = Paths.joined(Paths.folder(of: output), Paths.stem(of: output))
        return ("\(stem)-clean.\(Paths.suffix(of: output))", "\(stem)-replay.toml")
    }

    /// Refuses, before anything is opened, names that would lose a file.
    func checkOutputs(against inputs: [String]) throws(Failure) {
        let fresh = [output, replayFiles?.footage, replayFiles?.scene].compactMap { $0 }
        let outputGuard = OutputGuard(inputs: inputs, replaces: replaces)
        if let recording {
            try outputGuard.requireNoInput(recording)
            if let twin = fresh.first(where: { Files.areSame(recording, $0) }) {
                throw Failure(twin, "the recording has this name too; give each its own")
            }
        }
        try outputGuard.check(fresh)
    }
}
