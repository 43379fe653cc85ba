import LogFormats
import Platform
import Projects
import SceneFile
import Settings
import Support
import Video

extension Command {
    private static let sceneOutput = Flag(
        "--output", short: "-o", value: "FILE", isRequired: true, help: "The scene file to write.")
    private static let ghost = Flag(
        "--ghost", value: "LAP",
        help: "Add gauges, and a ghost of one lap with its path on the road: a lap number or `best`. The lap comes "
            + "from each --driver's log, or from the rider's log if there is no --driver.")

    static let initialise = Command(
        name: "init", summary: "Writes a commented scene file for a video and its logs, and says what it assumed.",
        flags: [sceneOutput] + Flag.scene + [ghost, .force],
        examples: [
            "curbside init --video drive.mp4 --rider me.gpx --driver friend.gpx -o drive.toml",
            "curbside init --video onboard.mp4 --rider day.vbo --ghost best -o day.toml",
        ]
    ) { arguments in
        let path = try arguments.required(sceneOutput)
        var assignments = try arguments.overrides()
        guard assignments.contains(where: { $0.key == "video.file" }) else {
            throw UsageError("--video FILE is needed")
        }
        if let lap = try arguments.lap(ghost) { assignments = try ghostKeys(for: lap, in: assignments) + assignments }
        let loader = ProjectLoader()
        let project = try loader.loadFromLogs(
            SceneSettings(assignments), overlap: .optional, monitor: Terminal.monitor)
        try project.outputGuard(replaces: arguments.has(.force)).check([path])
        var notes = project.notes
        if project.settings.camera.mask == nil, try loader.attachedMask(of: project) != nil {
            assignments.append(Assignment("camera.mask", .text(CameraSettings.automaticMask)))
            notes.append(.note("a bonnet or a cockpit moves with the camera, so camera.mask is \"auto\""))
        }

        let text = SceneTemplate.text(for: assignments, at: path, remarks: notes.map(\.text))
        try Files.writeAtomically(Array(text.utf8), to: path)
        Terminal.show(notes)
        Terminal.say("Wrote \(path). Tune it with `curbside play \(path.shellWord)`, or run `curbside export` on it.")
    }

    /// Returns the assignments that `--ghost` implies. The user's own assignments are applied later and override them.
    private static func ghostKeys(for lap: DriverSettings.Lap, in given: [Assignment]) throws -> [Assignment] {
        let settings = try SceneSettings(given)
        var names = settings.drivers.filter { $0.source.log != nil }.map(\.name)
        var keys: [Assignment] = []
        if names.isEmpty {
            names = ["ghost"]
            let video = settings.video.files[0]
            let log = try settings.rider.source.log ?? Telemetry.companion(of: VideoSource(files: [video])) ?? video
            keys = SceneSettings.keys(of: "ghost", sharingRidersLog: log, given: given)
            keys.append(Assignment("driver.ghost.label", .text(SceneSettings.ghostLabel(for: lap))))
        }
        keys += names.flatMap { SceneSettings.ghostKeys(of: $0, lap: lap) }
        return keys + [
            Assignment("hud.gauges", .list(HUDSettings.Panel.gauges.map { .text($0.rawValue) })),
            Assignment("hud.status", .flag(false)), Assignment("hud.map", .flag(true)),
        ]
    }
}
