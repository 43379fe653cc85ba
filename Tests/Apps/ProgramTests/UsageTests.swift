import Foundation
import TestSupport
import Testing

@testable import CurbsideProgram

struct UsageTests {
    let scratch = Scratch()

    @Test func everyCommandHasHelpWithExamplesThatParse() throws {
        let overview = try curbside(["--help"]).output
        for command in Command.all {
            #expect(overview.contains("\n  \(command.name) "))
            #expect(!command.examples.isEmpty)
            let page = Help.page(for: command)
            #expect(page.contains("  " + command.examples[0]))
            #expect(page[0].hasPrefix("usage: curbside \(command.name)"))
            for example in command.examples { try expectParsing(example) }
        }
        #expect(try curbside(["export", "--help"]).output.hasPrefix("usage: curbside export"))
    }

    @Test func everyCommandLineInTheDocsParses() throws {
        let pages = try FileManager.default.contentsOfDirectory(atPath: Repository.path("docs")).filter {
            $0.hasSuffix(".md")
        }
        let lines = try (["README.md"] + pages.map { "docs/" + $0 }).flatMap {
            try String(contentsOfFile: Repository.path($0), encoding: .utf8).replacing("\\\n", with: "").split(
                separator: "\n")
        }
        let commands = lines.filter { $0.hasPrefix("curbside ") }
        #expect(commands.count > 20)
        for line in commands { try expectParsing(String(line)) }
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

    /// The shell splits the line, as it would for a user, up to any pipe or redirection.
    private func expectParsing(_ line: String) throws {
        let command = try #require(line.firstMatch(of: /curbside [^|<>&]*(?:<[^ ]*>'[^|<>&]*)?/))
        let words = try run(["sh", "-fc", "printf '%s\\n' " + command.output], input: "").output.split(separator: "\n")
            .map(String.init)
        guard !words[1].hasPrefix("--") else { return }
        #expect(throws: Never.self, "\(line)") { try Arguments(Array(words[2...]), for: Command.named(words[1])) }
    }
}
