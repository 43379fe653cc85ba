import Alignment
import Platform
import Projects
import Renderer
import SceneFile
import Settings
import Support
import Video

extension Command {
    private static let range = Flag(
        "--range", value: "S", help: "How many seconds to search on either side of the scene's offset. 30 unless given."
    )
    private static let plot = Flag("--plot", value: "FILE", help: "Draw both curves in a .png or .jpg file.")

    static let sync = Command(
        name: "sync", summary: "Finds video.offset, by matching the picture's motion with the rider's log.",
        details: [
            "It needs turns or changes of speed. Without them it says that it is not sure, and refuses --write. "
                + "--json prints offset, confident, uncertainty (a standard deviation, in seconds) and correlation."
        ],
        operands: .scene, flags: Flag.scene + [.write, .json, range, plot, .force],
        examples: ["curbside sync drive.toml --write", "curbside sync drive.toml --range 120 --plot turns.png"]
    ) { arguments in
        let range = try arguments.number(range, in: 1...86400) ?? 30
        let plotPath = try arguments.picturePath(plot)
        let (document, loader, monitor) = (try arguments.writableDocument(), ProjectLoader(), Terminal.monitor)
        var project = try loader.loadFromLogs(
            document.settings(), overlap: .optional, slack: .seconds(range), monitor: monitor)
        project.inputFiles += [document.path].compactMap { $0 }
        if let plotPath { try project.outputGuard(replaces: arguments.has(.force)).check([plotPath]) }
        Terminal.show(project.notes)

        let match = try loader.sync(project, range: range, monitor: monitor)
        let offset = (match.offset * 1000).rounded() / 1000
        try Terminal.output(arguments.has(.json) ? [match.json] : ["video.offset = \(offset.fixed(3))", match.verdict])
        if let plotPath { try Plot.save(match.plot, size: PixelSize(width: 1200, height: 560), to: plotPath) }
        if match.mayLieFarther {
            Terminal.show(.note("if the clocks are over \(range.trimmed()) s apart, widen --range or set video.start"))
        }
        guard arguments.has(.write) else { return }
        guard match.isConfident else {
            throw Failure(
                "the match is not sure, so the scene is unchanged; set video.offset by eye in `curbside play`")
        }
        try document.write([Assignment("video.offset", .number(offset))])
    }
}

extension ClockMatch {
    fileprivate var json: String {
        let spread = uncertainty.isFinite ? uncertainty.fixed(3) : "null"
        return #"{"offset": \#(offset.fixed(3)), "confident": \#(isConfident), "uncertainty": \#(spread), "#
            + #""correlation": \#(likeness.fixed(4))}"#
    }
}
