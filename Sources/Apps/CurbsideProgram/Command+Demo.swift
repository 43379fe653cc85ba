import BuiltIn
import Export
import Foundation
import Platform
import Projects
import SceneFile
import Support
import Viewer

extension Command {
    private static let demoName = "curbside-demo"
    private static let demoOutput = Flag(
        "--output", short: "-o", value: "OUT", help: "Export it, in any form that `export` writes.")
    private static let unpack = Flag(
        "--unpack", value: "DIR", help: "Write its scene, video, logs and map into a folder, to edit.")

    static let demo = Command(
        name: "demo", summary: "Plays or exports a built-in drive: a taxi that pulls up, or laps of a circuit.",
        details: [
            "It plays in a window where there is a display. Otherwise, or with -o, it is exported, by default to "
                + "\(demoName).mp4. The footage, the logs and the places are synthetic."
        ],
        operands: Operands(name: "[taxi|circuit]", count: 0...1), flags: [demoOutput, unpack, .set, .force],
        examples: ["curbside demo", "curbside demo circuit -o demo.mp4", "curbside demo --unpack my-demo"]
    ) { arguments in
        guard let demo = BuiltIn.Demo(rawValue: arguments.operands.first ?? "taxi") else {
            throw UsageError("the demos are taxi and circuit, not \(arguments.operands[0].quoted)")
        }
        if let folder = arguments.value(unpack) {
            guard !arguments.has(demoOutput), !arguments.has(.set) else {
                throw UsageError("--unpack only writes the files; then give its scene to `play` or `export`")
            }
            let scene = try unpackDemo(demo, into: folder, replacing: arguments.has(.force))
            Terminal.say("Wrote the demo's files. Edit \(scene), and run `curbside play \(scene.shellWord)`.")
            return
        }

        var options = ExportOptions(output: arguments.value(demoOutput) ?? demoName + ".mp4")
        let plays = Window.hasDisplay && !arguments.has(demoOutput)
        if !plays {
            options.replaces = arguments.has(.force)
            try options.check()
        }

        // From here on, Ctrl+C throws an error instead of exiting, so that the temporary folder is removed.
        let monitor = Terminal.monitor
        monitor.requireOrderlyStop()
        let folder = try Files.makeTemporaryFolder(named: demoName)
        defer { try? FileManager.default.removeItem(atPath: folder) }
        let document = try SceneDocument(path: unpackDemo(demo, into: folder), overrides: arguments.overrides())
        if plays {
            try PlayerWindow.play(document, keepAs: demoName, monitor: monitor)
        } else {
            if options.isBlocked {
                try Export(ProjectLoader().loadFromLogs(document.settings()), options).checkOutput()
            }
            let project = try ProjectLoader().load(document.settings(), monitor: monitor)
            Terminal.show(project.notes.filter { $0.level == .warning })
            Terminal.say(try Export(project, options).run(monitor: monitor).summary)
        }
    }

    /// Writes the demo's files into `folder`, and returns the scene file's path.
    private static func unpackDemo(_ demo: BuiltIn.Demo, into folder: String, replacing: Bool = false) throws -> String
    {
        let files = BuiltIn.files(of: demo).map { (path: Paths.joined(folder, $0.name), bytes: $0.bytes) }
        try OutputGuard(inputs: [], replaces: replacing).check(files.map(\.path))
        try Files.makeFolder(folder)
        for file in files { try Files.writeAtomically(file.bytes, to: file.path) }
        return Paths.joined(folder, BuiltIn.demoSceneName)
    }
}
