import Viewer

extension Command {
    static let play = Command(
        name: "play", summary: "Plays a scene in a window, to tune it by eye.",
        details: [
            "Sliders change the scale, the clock, the camera and each car, and the picture follows at once. "
                + "Ctrl+S writes the changed values into the scene file, and leaves the rest of it as it is. "
                + "Edits to the scene, a log or a model on disk show as they are saved.",
            "Press ? in the window for the keys.",
        ],
        operands: .scene, flags: Flag.scene,
        examples: ["curbside play drive.toml", "curbside play --video dash.mp4 --rider me.gpx --driver friend.gpx"]
    ) { arguments in
        try PlayerWindow.play(try arguments.sceneDocument(), monitor: Terminal.monitor)
    }
}
