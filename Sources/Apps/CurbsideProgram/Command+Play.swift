import Platform
import Projects
import SceneFile
import Support
import Viewer

extension Command {
    private static let open = Flag(
        "--open",
        help: "If the scene cannot be opened, show the error in the window and do not exit. This flag is "
            + "for file managers.")

    static let play = Command(
        name: "play", summary: "Plays a scene in a window, to tune it by eye.",
        details: [
            "Sliders change the scale, the clock, the camera and each car, and the picture follows at once. "
                + "Ctrl+S writes the changed values into the scene file, and leaves the rest of it as it is. "
                + "Edits to the scene, a log or a model on disk show as they are saved.",
            "With no scene, the window opens empty, and takes a video, logs and models that are dropped on it or "
                + "named as FILEs. Press ? in the player for the keys.",
            "Given a track day's logs and no video, the window compares their laps. The first log is the rider's.",
        ],
        operands: Operands(name: "[SCENE | FILE...]", count: 0...Int.max), flags: Flag.scene + [open],
        examples: [
            "curbside play drive.toml", "curbside play --video dash.mp4 --rider me.gpx --driver friend.gpx",
            "curbside play day.vbo", "curbside play",
        ]
    ) { arguments in
        let (files, hasSceneFlags) = (arguments.operands, Flag.scene.contains(where: arguments.has))
        if hasSceneFlags, let extra = arguments.has(open) ? open.name : files.dropFirst().first {
            throw UsageError("play does not expect \(extra.withoutSecrets.quoted) beside the flags of a scene")
        }
        if hasSceneFlags || !arguments.has(open) && files.count == 1 && isMeantAsScene(files[0]) {
            try PlayerWindow.play(try arguments.sceneDocument(), monitor: Terminal.monitor)
        } else {
            try PlayerWindow.play(files: files, monitor: Terminal.monitor)
        }
    }

    /// Whether to open `path` as a scene. A scene file may have any name, or may be a pipe. A missing file is also
    /// treated as a scene, so that the scene reader reports that it is missing.
    private static func isMeantAsScene(_ path: String) -> Bool {
        guard Files.isRegular(path) else { return !Files.isFolder(path) }
        return FileKind(of: path) == .scene || (try? SceneDocument(path: path)) != nil
    }
}
