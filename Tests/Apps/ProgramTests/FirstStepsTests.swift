import Foundation
import TestSupport
import Testing

/// The path that a new user takes: the demo, then a scene of their own.
struct FirstStepsTests {
    let scratch = Scratch()

    private func inScratch(_ words: String...) throws -> Subprocess.Outcome {
        try curbside(words, folder: scratch.folder)
    }

    @Test func withNoDisplayTheDemoEndsWithAVideo() throws {
        try scratch.write("temporary/keep", "x")
        let outcome = try curbside(["demo"], environment: ["TMPDIR": scratch.path("temporary")], folder: scratch.folder)
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(!outcome.errors.contains("warning"), "\(outcome.errors)")
        func frames(_ path: String) throws -> String {
            let entries = "stream=width,height,nb_frames"
            return try run([
                "ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", entries, "-of", "csv", path,
            ]).output
        }
        #expect(try frames(scratch.path("curbside-demo.mp4")) == frames(Repository.path("Assets/demo/video.mp4")))
        #expect(try FileManager.default.contentsOfDirectory(atPath: scratch.path("temporary")) == ["keep"])

        let again = try inScratch("demo")
        #expect(again.status == 1)
        #expect(again.errors.contains("--force"))
    }

    @Test func theUnpackedDemoIsASceneAndItsEditsAreSafe() throws {
        #expect(try inScratch("demo", "--unpack", "mine").status == 0)
        let trace = try inScratch("trace", "mine/scene.toml")
        #expect(try trace.output == curbside(["trace", Repository.path("Assets/demo/scene.toml")]).output)
        #expect(trace.output.contains(",taxi,visible,"))

        try scratch.write("mine/scene.toml", "# edited")
        #expect(try inScratch("demo", "--unpack", "mine").status == 1)
        #expect(try scratch.text("mine/scene.toml") == "# edited")
    }

    @Test func initWritesASceneThatGivesWhatItsFlagsGive() throws {
        _ = try KerbScene.write(in: scratch)
        try scratch.write("me.csv", KerbScene.log(metresNorth: 0))
        try scratch.write("scenes/keep", "x")
        let flags = [
            "--video", "video.mp4", "--rider", "me.csv", "--driver", "red.csv", "--set", "camera.attitude=fixed",
        ]
        let made = try curbside(["init", "-o", "scenes/new.toml"] + flags, folder: scratch.folder)
        #expect(made.status == 0, "\(made.errors)")
        #expect(made.errors.contains("65°"), "\(made.errors)")
        #expect(made.errors.contains("the video starts at"), "\(made.errors)")
        let text = try scratch.text("scenes/new.toml")
        #expect(text.contains("file = \"../video.mp4\""))
        #expect(text.contains("\n#rule = \"legible\""))
        let trace = try inScratch("trace", "scenes/new.toml").output
        #expect(trace.split(separator: "\n").count == 81)
        #expect(try trace == curbside(["trace"] + flags, folder: scratch.folder).output)

        #expect(try curbside(["init", "-o", "scenes/new.toml"] + flags, folder: scratch.folder).status == 1)
        #expect(try curbside(["init", "-o", "red.csv", "--force"] + flags, folder: scratch.folder).status == 1)
        #expect(try scratch.text("red.csv") == KerbScene.log(metresNorth: 30))
    }

    @Test func noLensIsSaidToBeAssumedWhileThePictureMayStillTellIt() throws {
        _ = try KerbScene.write(in: scratch)
        try scratch.write("me.csv", KerbScene.log(metresNorth: 0))
        let flags = ["--video", "video.mp4", "--rider", "me.csv", "--driver", "red.csv"]
        for command in [["init", "-o", "new.toml"], ["sync"]] {
            let errors = try curbside(command + flags, folder: scratch.folder).errors
            #expect(errors.contains("the lens is sought in the picture") && !errors.contains("65°"), "\(errors)")
        }
    }

    @Test func traceKeepsItsColumnsAndNamesStayText() throws {
        let scene = try KerbScene.write(in: scratch)
        for name in ["=1+1", "a,\"b\""] { try scratch.write(name + ".csv", KerbScene.log(metresNorth: -30)) }
        let lines = try inScratch("trace", scene, "--driver", "=1+1.csv", "a,\"b\".csv").output.split(separator: "\n")
        try #require(lines.count == 241)
        #expect(
            lines[0]
                == "frame,time,driver,state,distance,bearing,heading,scale,u,v,camera_heading,camera_pitch,camera_roll")
        // With a focal length of 138.564 px, ground 1.5 m down and 30 m off is 6.928 px under the middle.
        #expect(lines[4] == "1,0.100000,red,visible,30.000,0.0000,90.0000,1.0000,79.500,51.428,0.0000,0.0000,0.0000")
        #expect(lines[5].hasPrefix("1,0.100000,'=1+1,behind,30.000,180.0000,90.0000,1.0000,,,"))
        #expect(lines[6].hasPrefix("1,0.100000,\"a,\"\"b\"\"\",behind,"))
    }

    @Test func badInputGivesOneMessageAndSparesTheOutput() throws {
        let scene = try KerbScene.write(in: scratch)
        try scratch.write("empty.csv", "")
        try scratch.write("words.mp4", "no video here")
        try scratch.write(
            "later.csv", "time,latitude,longitude\n2025-01-01T00:00:00Z,50,8\n2025-01-01T00:00:01Z,50,8.0001\n")
        try scratch.write("good.mp4", "an earlier export")
        let causes = [
            "driver.red.log=gone.csv": "gone.csv: no such file",
            "driver.red.log=empty.csv": "empty.csv: the file is empty",
            "video.file=words.mp4": "words.mp4", "camera.fvo=60": "did you mean camera.fov?",
            "camera.fov=0": "camera.fov must be a number from", "driver.red.log=later.csv": "do not overlap",
            "driver.red.model=bus": "sedan", "driver.red.log=\u{1B}[2J.csv": "\\u{1b}[2J.csv",
        ]
        for (assignment, cause) in causes {
            let outcome = try inScratch("export", scene, "--set", assignment, "-o", "good.mp4", "--force")
            #expect(outcome.status == 1, "\(outcome.errors)")
            #expect(outcome.errors.hasPrefix("error: "), "\(outcome.errors)")
            #expect(outcome.errors.contains(cause), "\(outcome.errors)")
            #expect(outcome.errors.count { $0 == "\n" } == 1)
        }
        #expect(try scratch.text("good.mp4") == "an earlier export")
    }

    @Test func anExportWithNoCarSucceedsAndSaysWhy() throws {
        let outcome = try inScratch(
            "export", KerbScene.write(in: scratch), "--set", "camera.heading=180", "--set", "scale.rule=life", "--set",
            "scale.max=9",
            "--at", "1", "-o", "a.png")
        #expect(outcome.status == 0)
        #expect(scratch.exists("a.png"))
        #expect(outcome.errors.contains("warning: no car is drawn: red stays behind the camera"))
        #expect(outcome.errors.contains("warning: scale.max is ignored"))
    }
}
