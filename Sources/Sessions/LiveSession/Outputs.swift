import Live
import Platform
import Support

/// The files that a session writes.
struct Outputs: Sendable {
    let recorder: Recorder?
    let rendered: VideoKeeper?
    let clean: VideoKeeper?
    let scene: (path: String, writer: BackgroundQueue<ReplayScene>)?

    init(_ options: LiveOptions, inputs: [String]) throws(Failure) {
        try options.checkOutputs(against: inputs)
        rendered = try options.output.map { path throws(Failure) in
            try VideoKeeper(path: path, encoding: options.encoding, size: options.size)
        }
        clean = try options.replayFiles.map { files throws(Failure) in
            try VideoKeeper(path: files.footage, encoding: options.encoding, size: nil)
        }
        recorder = try options.recording.map { path throws(Failure) in
            try Files.makeFolder(Paths.folder(of: path))
            return try Recorder(path: path)
        }
        scene = options.replayFiles.map { _, path in
            (
                path,
                BackgroundQueue("scene", capacity: 1) { next in while let scene = next() { try scene.write(to: path) } }
            )
        }
    }

    /// Throws if any of the files can no longer be written.
    func check() throws {
        try rendered?.check()
        try clean?.check()
        try scene?.writer.check()
    }

    /// Finishes every file, even if some of them fail. Each result is an error, or a message for the user about what
    /// was written.
    func finish(with replay: ReplayScene?) -> [Result<String?, any Error>] {
        let recording = Result<String?, any Error> {
            try recorder?.finish()
            return recorder.map { "Recorded \($0.count.counted("fix", "fixes")) in \($0.path)." }
        }
        let replayScene = Result<String?, any Error> {
            try scene?.writer.finish(with: replay)
            return replay == nil ? nil : scene.map { "Replay it with `curbside play \($0.path.shellWord)`." }
        }
        return [recording, Result { try rendered?.finish() }, Result { try clean?.finish() }, replayScene]
    }
}
