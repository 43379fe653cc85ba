import Foundation
import Support
import TestSupport
import Testing

/// No command harms what it reads, however the output is named.
struct OutputTests {
    private let scratch = Scratch()

    init() throws { _ = try PassingScene.write(in: scratch, frames: 4) }

    private func errors(_ arguments: [String]) throws -> String {
        try curbside(arguments, folder: scratch.folder).errors
    }

    private func expectRefusal(_ arguments: [String], saying words: String, at place: SourceLocation = #_sourceLocation)
        throws
    {
        for force in [[], ["--force"]] {
            let errors = try errors(arguments + force)
            #expect(errors.contains(words), "\(arguments + force): \(errors)", sourceLocation: place)
            #expect(!errors.contains("--force"), "\(arguments + force): \(errors)", sourceLocation: place)
        }
    }

    @Test func everyCommandSparesItsInputs() throws {
        _ = try errors(["export", "scene.toml", "-o", "part.mp4"])
        symlink("scene.toml", scratch.path("plot.png"))
        link(scratch.path("video.mp4"), scratch.path("twin.mp4"))
        let before = try scratch.files(in: "")
        for command in [
            ["export", "scene.toml", "-o", "none/../video.mp4"], ["export", "scene.toml", "-o", "twin.mp4"],
            ["export", "scene.toml", "--at", "0", "-o", "none/../plot.png"],
            ["join", "part.mp4", "-o", "none/../part.mp4"],
            ["live", "scene.toml", "--headless", "--duration", "1", "-o", "none/../video.mp4"],
            ["live", "scene.toml", "--headless", "--duration", "1", "--record", "none/../red.csv"],
            ["sync", "scene.toml", "--plot", "plot.png"],
            ["init", "--video", "video.mp4", "--set", "rider.position=[50,8]", "--set", "camera.heading=0"]
                + ["-o", "none/../video.mp4"],
        ] {
            try expectRefusal(command, saying: "one of the inputs")
        }
        #expect(try scratch.files(in: "") == before)
    }

    @Test func nothingIsWrittenAmongASourcesPictures() throws {
        _ = try errors(["export", "scene.toml", "-o", "shots/"])
        let before = try scratch.files(in: "shots")
        try #require(before.count == 4)
        for source in ["shots", "shots/%06d.png"] {
            for output in [["none/../shots/"], ["shots/out_%03d.jpg"], ["shots/000009.png", "--at", "0"]] {
                try expectRefusal(
                    ["export", "scene.toml", "--video", source, "-o"] + output, saying: "source's own pictures")
            }
        }
        #expect(try scratch.files(in: "shots") == before)
    }

    @Test func aRoundaboutNameStillNeedsForce() throws {
        try scratch.write("old.mp4", "mine")
        #expect(try errors(["export", "scene.toml", "-o", "none/../old.mp4"]).contains("add --force"))
        #expect(try scratch.text("old.mp4") == "mine")
    }

    @Test(arguments: ["my%20drive.png", "100%done.png"])
    func aPercentSignCanBeText(name: String) throws {
        _ = try errors(["export", "scene.toml", "--at", "0.04", "-o", name])
        rename(scratch.path(name), scratch.path("plain.png"))
        #expect(try PassingScene.frames(in: scratch.path("plain.png")) == [1])
    }

    /// The shell makes the names, as a Swift string cannot hold them.
    @Test func namesNeedNotBeUTF8() throws {
        let script = #"""
            set -e; cd "$1"; e=$(printf 'caf\351'); mkdir "$e"; trap 'rm -rf "$1/$e"' EXIT; cp scene.toml red.csv "$e"
            cp video.mp4 "$e/$e.mp4"; cp red.csv "$e/$e.csv"; cd "$e"
            "$0" export scene.toml --video "$e.mp4" --set "driver.red.log=$e.csv" -o "$e/$e%02d.png"
            "$0" export scene.toml --video "$e" -o "out$e.mp4"
            mv "out$e.mp4" ../out.mp4
            ! "$0" inspect "no$e.gpx"
            """#
        let outcome = try run(["sh", "-c", script, Repository.program, scratch.folder])
        #expect(try PassingScene.frames(in: scratch.path("out.mp4")) == [0, 1, 2, 3])
        #expect(outcome.errors.contains(#"nocaf\xe9.gpx: no such file"#))
    }

    @Test func jsonHoldsAnyName() throws {
        let name = "a\u{202A}\u{2028}\u{2069}\u{85}b"
        let outcome = try curbside(
            ["inspect", "scene.toml", "--json", "--set", "driver.\"\(name)\".log=red.csv"], folder: scratch.folder)
        let report = try JSONSerialization.jsonObject(with: Data(outcome.bytes))
        let plain = try JSONSerialization.data(withJSONObject: report)
        #expect(String(decoding: plain, as: UTF8.self).contains(name))
    }

    /// The log is a pipe that never ends, so the scene never finishes loading.
    @Test(arguments: [["export", "-o", "out.mp4"], ["trace"], ["inspect"], ["sync"], ["live", "--headless"]])
    func aSignalEndsLoading(command: [String]) throws {
        let pipe = scratch.path("slow.csv")
        mkfifo(pipe, 0o600)
        let process = try Subprocess(
            [Repository.program] + command + ["scene.toml", "--set", "driver.red.log=slow.csv"], folder: scratch.folder)
        var writer: Int32 = -1
        try #require(
            eventually {
                writer = open(pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC)
                return writer >= 0 || !process.isRunning
            })
        defer { close(writer) }
        process.send(SIGTERM)
        let outcome = try process.wait(seconds: 60)
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("interrupted"))
    }
}
