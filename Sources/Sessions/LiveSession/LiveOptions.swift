import Platform
import Support
import Video

/// The options of a live session: which files it saves, and when it ends.
package struct LiveOptions: Sendable {
    /// The path of the file to which every fix is appended.
    package var recording: String?
    /// The path at which the rendered video is saved.
    package var output: String?
    /// The size of the rendered video, or nil to use the size of the incoming picture.
    package var size: PixelSize?
    /// How a picture with a different aspect ratio is fitted to `size`. `follow` is not allowed, because it needs to
    /// know where the car will be in later frames.
    package var fit = Framing.Fit.pad
    package var encoding = Encoding()
    package var replaces = false
    /// The picture size to request from a camera.
    package var cameraSize: PixelSize?
    /// How long the session runs after the first picture arrives. It also limits the wait for that first picture.
    package var duration: TimeSpan?
    /// The Pusher app's secret.
    package var secret: String?

    package init() {}

    /// The paths of the two files that a replay needs: the footage with nothing drawn on it, and a scene file that
    /// plays the recording over that footage. They are written only when both `recording` and `output` are set.
    var replayFiles: (footage: String, scene: String)? {
        guard let output, recording != nil else { return nil }
        let stem = Paths.joined(Paths.folder(of: output), Paths.stem(of: output))
        return ("\(stem)-clean.\(Paths.suffix(of: output))", "\(stem)-replay.toml")
    }

    /// Throws if an output would overwrite an input, another output, or a file that may not be replaced. Call this
    /// before opening any output.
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
