import Foundation
import Support
import TestSupport
import Testing

struct ExportRecipeTests {
    private let scratch = Scratch()

    @Test func theManualsRecipeForParallelMakesOneVideoFromOneAnalysis() throws {
        let manual = try String(contentsOfFile: Repository.path("docs/export.md"), encoding: .utf8)
        let section = try #require(manual.components(separatedBy: "### GNU parallel").dropFirst().first)
        let recipe = section.components(separatedBy: "```")[1].dropFirst("sh".count)
        _ = try PassingScene.write(in: scratch, frames: 24)
        try scratch.write(
            "drive.toml", KerbScene.text.replacing("attitude = \"fixed\"", with: "attitude = \"picture\""))

        // In the program's place: it lists the cache as each command starts.
        let listing =
            "echo \"$1 $(find \"$XDG_CACHE_HOME\" -path '*/curbside/picture/*' -size +0 -printf %i,)\" >> calls"
        chmod(
            try scratch.write("bin/curbside", "#!/bin/sh\n\(listing)\nexec \(Repository.program.shellWord) \"$@\"\n"),
            0o700)
        let path = scratch.path("bin") + ":" + (ProcessInfo.processInfo.environment["PATH"] ?? "")
        let outcome = try Subprocess(
            ["sh", "-ec", String(recipe)], environment: ["PATH": path, "HOME": scratch.folder], folder: scratch.folder
        ).wait()
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(try PassingScene.frames(in: scratch.path("out.mp4")) == Array(0..<24))

        // An analysis replaces its files, which gives them other inodes.
        let calls = try scratch.text("calls").split(separator: "\n").map { $0.split(separator: " ") }
        #expect(calls.map(\.first) == ["trace", "export", "export", "export", "export", "join"])
        #expect(calls.map(\.count) == [1, 2, 2, 2, 2, 2])
        #expect(Set(calls.dropFirst().map(\.last)).count == 1)
    }
}
