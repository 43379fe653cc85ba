import Platform
import Projects
import SceneFile
import Settings
import Support

extension Command {
    private static let sceneOutput = Flag(
        "--output", short: "-o", value: "FILE", isRequired: true, help: "The scene file to write.")

    static let initialise = Command(
        name: "init", summary: "Writes a commented scene file for a video and its logs, and says what it assumed.",
        flags: [sceneOutput] + Flag.scene + [.force],
        examples: ["curbside init --video drive.mp4 --rider me.gpx --driver friend.gpx -o drive.toml"]
    ) { arguments in
        let path = try arguments.required(sceneOutput)
        var assignments = try arguments.overrides()
        guard assignments.contains(where: { $0.key == "video.file" }) else {
            throw UsageError("--video FILE is needed")
        }
        let loader = ProjectLoader()
        let project = try loader.loadFromLogs(
            SceneSettings(assignments), overlap: .optional, monitor: Terminal.monitor)
        try project.outputGuard(replaces: arguments.has(.force)).check([path])
        var notes = project.notes
        if project.settings.camera.mask == nil, try loader.attachedMask(of: project) != nil {
            assignments.append(Assignment("camera.mask", .text(CameraSettings.automaticMask)))
            notes.append(.note("a bonnet or a cockpit rides along with the camera, so camera.mask is \"auto\""))
        }

        let text = SceneTemplate.text(for: assignments, at: path, remarks: notes.map(\.text))
        try Files.writeAtomically(Array(text.utf8), to: path)
        Terminal.show(notes)
        Terminal.say("Wrote \(path). Tune it with `curbside play \(path.shellWord)`, or run `curbside export` on it.")
    }
}
