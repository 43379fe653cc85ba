import Detection
import Export
import Platform
import Projects
import SceneFile
import Settings
import Support
import Video

extension Command {
    private static let boxes = Flag(
        "--output", short: "-o", value: "FILE", help: "Write the boxes to this file. With -, they are printed.")
    private static let model = Flag(
        "--model", value: "NAME",
        help: "The detector: a name on the Hugging Face hub, or a folder. \(DetectorSetup.defaultModel) unless given.")

    static let detect = Command(
        name: "detect", summary: "Finds the vehicles and people in the video, to put each driver on its real car.",
        details: [
            "--write sets detections.file, and without -o it puts the boxes beside the scene. They are in "
                + "MOTChallenge's columns: frame (from 1), id, left, top, width, height, score, class and visibility.",
            "The first run says what it needs, and fetches it. No picture leaves this machine. A run takes about as "
                + "long as the video on two cores. If it is stopped, the same command carries on where it was.",
        ],
        operands: .scene, flags: Flag.scene + [boxes, .write, model, .force],
        examples: ["curbside detect drive.toml --write", "curbside detect --video drive.mp4 -o boxes.csv"]
    ) { arguments in
        let (document, monitor) = (try arguments.writableDocument(), Terminal.monitor)
        let output = try boxesPath(arguments, scene: document.path)
        let settings = try document.settings()
        let video = try ProjectLoader().video(settings)
        let run = try DetectionRun(video: video, model: arguments.value(model) ?? DetectorSetup.defaultModel)
        Terminal.show(video.notes)
        guard output != "-" else {
            _ = try run.run(monitor: monitor) { try Terminal.output($0) }
            return
        }

        // The scene's earlier boxes are the one file of the scene that may be replaced.
        let named = settings.namedFiles.filter { $0 != settings.detectionsFile }
        let outputGuard = OutputGuard(
            inputs: video.files + named + [document.path].compactMap { $0 }, replaces: arguments.has(.force),
            wouldBecomeInput: video.wouldInclude)
        try outputGuard.check([output])
        monitor.requireOrderlyStop()
        let file = try PendingFile(output, guardedBy: outputGuard)
        let objects: Int
        do {
            objects = try run.run(monitor: monitor, write: file.write(lines:))
        } catch is Monitor.Cancelled {
            throw Failure("interrupted; the same command carries on from here")
        }
        try outputGuard.requireVacancy(output)
        try file.commit()
        Terminal.say("Wrote \(output): the boxes of \(objects.counted("vehicle or person", "vehicles and people")).")
        if arguments.has(.write) { try document.write([Assignment("detections.file", .text(output))]) }
    }

    /// Returns the path that `-o` gives, or else the one beside the scene that `--write` implies.
    private static func boxesPath(_ arguments: Arguments, scene: String?) throws(UsageError) -> String {
        guard let output = arguments.value(boxes) else {
            guard arguments.has(.write), let scene else { throw UsageError("detect needs -o FILE or --write") }
            return Paths.joined(Paths.folder(of: scene), Paths.stem(of: scene) + DetectionRun.fileEnding)
        }
        if output.hasSuffix("/") { throw UsageError("detect writes one file, and \(output.quoted) names a folder") }
        if output == "-", arguments.has(.write) { throw UsageError("--write needs the boxes in a file, not -o -") }
        return output
    }
}
