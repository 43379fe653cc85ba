import Foundation
import TestSupport
import Testing

@testable import CurbsideProgram

struct UsageTests {
    let scratch = Scratch()

    @Test func everyCommandHasHelpWithExamples() throws {
        let overview = try curbside(["--help"]).output
        for command in Command.all {
            #expect(overview.contains("\n  \(command.name) "))
            #expect(!command.examples.isEmpty)
            let page = Help.page(for: command)
            #expect(page.contains("  " + command.examples[0]))
            #expect(page[0].hasPrefix("usage: curbside \(command.name)"))
        }
        #expect(try curbside(["export", "--help"]).output.hasPrefix("usage: curbside export"))
    }

    @Test(arguments: [("docs/commands.md", Help.commandsPage), ("docs/settings.md", Help.settingsPage)])
    func theReferencePagesAreCurrent(path: String, lines: [String]) throws {
        let isCurrent =
            try String(contentsOfFile: Repository.path(path), encoding: .utf8) == lines.map { $0 + "\n" }.joined()
        #expect(isCurrent, "run `make docs`")
    }

    @Test(arguments: [
        ([], "name a command"), (["exprot"], "did you mean export?"),
        (["trace", "--wiht", "gap"], "did you mean --with?"),
        (["export", "a.toml"], "-o OUT is needed"), (["trace"], "name a scene"),
        (["trace", "a", "b"], "does not expect \"b\""),
        (["export", "a.toml", "-o"], "needs a value"), (["init", "-o", "a.toml"], "--video"),
    ])
    func badUsageExitsWithTwoAndSaysWhatIsWrong(words: [String], message: String) throws {
        let outcome = try curbside(words, folder: scratch.folder)
        #expect(outcome.status == 2)
        #expect(outcome.output.isEmpty)
        #expect(outcome.errors.contains(message))
    }

    @Test func theManualPageRendersWithoutWarnings() throws {
        let page = try scratch.write("curbside.1", curbside(["help", "man"]).output)
        let shown = try run(["man", "--warnings", "--local-file", page])
        #expect(shown.errors.isEmpty)
        #expect(shown.output.contains("--overlay-only"))
        #expect(shown.output.contains("scale.reference"))
    }

    @Test(arguments: [
        ("curbside ex", "export"), ("curbside export --ov", "--overlay-only"),
        ("curbside play --set scale.ref", "scale.reference="),
    ])
    func bashCompletesCommandsFlagsAndKeys(typed: String, completed: String) throws {
        let script =
            Help.bashCompletion + [
                "COMP_WORDS=(\(typed))", "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))", "_curbside",
                "echo \"${COMPREPLY[*]}\"",
            ]
        #expect(try run(["bash"], input: script.joined(separator: "\n")).output == completed + "\n")
    }

    @Test func theProgressBarTellsTheTimeLeft() {
        var bar = ProgressBar()
        #expect(bar.update("Exporting", share: 0, now: .seconds(100), width: 80).isEmpty)
        let line = bar.update("Exporting", share: 0.25, now: .seconds(110), width: 80)
        #expect(
            line.hasSuffix("[\(String(repeating: "#", count: 10))\(String(repeating: "-", count: 30))] 25%, 30 s left"))
    }
}
