import Foundation
import Support
import TestSupport
import Testing

struct ExportFaultTests {
    private let scratch = Scratch()
    private let inputs = ["red.csv", "scene.toml", "video.mp4"]

    /// Every frame of this codec is a keyframe, so a short clip has many places to carry on from.
    private let video = ["-o", "out.mkv", "--codec", "mjpeg"]

    private func start(_ flags: [String], under wrapper: [String] = []) throws -> Subprocess {
        try Subprocess(wrapper + [Repository.program, "export", "scene.toml"] + flags, folder: scratch.folder)
    }

    private var journalSize: Int { (try? scratch.bytes(".out.mkv.resume").count) ?? 0 }

    @Test func aVideoSurvivesKillsAtRandomMoments() throws {
        _ = try PassingScene.write(in: scratch, frames: 240)
        var random = SeededRandom(seed: 8)
        for _ in 0..<3 {
            let (export, goal) = (
                try start(video + ["--resume"]), journalSize + .random(in: 3000..<9000, using: &random)
            )
            try #require(eventually { journalSize > goal || !export.isRunning })
            usleep(.random(in: 0..<5000, using: &random))
            export.send(SIGKILL)
            #expect(try export.wait().status == 128 + SIGKILL)
            #expect(!scratch.exists("out.mkv"))
        }
        #expect(try start(video + ["--resume"]).wait().errors.contains("resuming with"))
        #expect(try PassingScene.frames(in: scratch.path("out.mkv")) == Array(0..<240))
        #expect(scratch.names() == ["out.mkv"] + inputs)
    }

    @Test func framesSurviveKillsAtRandomMoments() throws {
        _ = try PassingScene.write(in: scratch, frames: 120)
        var random = SeededRandom(seed: 9)
        for _ in 0..<2 {
            let goal = scratch.names(in: "out").count + .random(in: 2..<12, using: &random)
            let export = try start(["-o", "out/", "--resume"])
            try #require(eventually { scratch.names(in: "out").count > goal || !export.isRunning })
            export.send(SIGKILL)
            #expect(try export.wait().status == 128 + SIGKILL)
        }
        #expect(try start(["-o", "out/", "--resume"]).wait().errors.contains("resuming with"))
        #expect(try PassingScene.frames(in: scratch.path("out/%06d.png")) == Array(0..<120))
        #expect(!scratch.names(in: "out").contains { $0.hasSuffix(".part") })
    }

    @Test func aSecondExportAndControlCBothLeaveTheOldFile() throws {
        _ = try PassingScene.write(in: scratch, frames: 240)
        try scratch.write("out.mkv", "precious")
        // Stopped while it holds the lock on Mesa's cache of shaders, it would stop every other program that draws.
        let first = try start(video + ["--force"], under: ["env", "MESA_SHADER_CACHE_DISABLE=true"])
        try #require(eventually { journalSize > 3000 || !first.isRunning })
        first.send(SIGSTOP)
        let second = try start(video + ["--force"]).wait()
        #expect(second.status == 1)
        #expect(second.errors.contains("another export is writing"))
        first.send(SIGINT)
        first.send(SIGCONT)
        let stopped = try first.wait()
        #expect(stopped.status == 1)
        #expect(stopped.errors.contains("interrupted"))
        #expect(stopped.errors.contains("--resume"))
        #expect(try scratch.text("out.mkv") == "precious")
        #expect(!scratch.exists(".out.mkv.part"))
    }

    /// A limit on a file's size fails a write just as a full disk does, and needs no privilege to set up.
    @Test func aFullDiskLosesNothing() throws {
        _ = try PassingScene.write(in: scratch, frames: 30, audio: "pcm_s32le")
        try scratch.write("out.mkv", "precious")
        // The first limit stops the frames. The second stops the finished file, which also holds 190 kB of audio.
        for limit in [5000, 150_000] {
            let full = try start(video + ["--force", "--resume"], under: ["prlimit", "--fsize=\(limit)"]).wait()
            #expect(full.status == 1)
            #expect(full.errors.contains("out.mkv: cannot be written"))
            #expect(try scratch.text("out.mkv") == "precious")
        }
        #expect(try start(video + ["--force", "--resume"]).wait().errors.contains("resuming with 29 of 30"))
        #expect(try PassingScene.frames(in: scratch.path("out.mkv")) == Array(0..<30))

        let frames = try start(["-o", "out/", "--size", "1280x720"], under: ["prlimit", "--fsize=2000"]).wait()
        #expect(frames.status == 1)
        #expect(frames.errors.contains("cannot be written"))
        #expect(try scratch.files(in: "out").isEmpty)
    }

    @Test(arguments: ["locked/a.mp4", "locked/"])
    func aReadOnlyFolderIsNamed(output: String) throws {
        _ = try PassingScene.write(in: scratch, frames: 2)
        mkdir(scratch.path("locked"), 0o500)
        // Root may write anywhere, unless it gives that up.
        let wrapper = getuid() == 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : []
        let outcome = try start(["-o", output], under: wrapper).wait()
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains(output))
        #expect(outcome.errors.lowercased().contains("permission"))
    }

    @Test func aClosedPipeDoesNotStopTheExport() throws {
        _ = try PassingScene.write(in: scratch, frames: 3)
        let script =
            "import os, subprocess, sys; r, w = os.pipe(); os.close(r); sys.exit(subprocess.call(sys.argv[1:], stdout=w, stderr=w))"
        #expect(try start(["-o", "out.mp4"], under: ["python3", "-c", script]).wait().status == 0)
        #expect(try PassingScene.frames(in: scratch.path("out.mp4")) == [0, 1, 2])
    }

    @Test(arguments: [["--shard", "3/2"], ["--size", "wide"], ["--from", "-1"], ["--at", "1"], ["--crf", "nan"]])
    func aWrongFlagIsBadUsage(flag: [String]) throws {
        let outcome = try start(["-o", "out.mp4"] + flag).wait()
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains(flag[0]))
    }
}
