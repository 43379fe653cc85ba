import Foundation
import Support
import TestSupport
import Testing

struct LiveCommandTests {
    private static let keep = ["--record", "drive.jsonl", "-o", "out.mp4"]

    let run: LiveRun

    init() throws { run = try LiveRun() }

    /// `trace`'s rows, by their columns' names.
    private func trace(_ scene: String) throws -> [[String: String]] {
        let outcome = try run.command("trace", scene)
        try #require(outcome.status == 0, "\(outcome.errors)")
        let rows = outcome.output.split(separator: "\n").map { $0.components(separatedBy: ",") }
        return rows.dropFirst().map { Dictionary(uniqueKeysWithValues: zip(rows[0], $0)) }
    }

    private func number(_ row: [String: String]?, _ column: String) -> Double { Double(row?[column] ?? "") ?? .nan }

    @Test func whatIsPublishedIsDrawnRecordedAndReplayed() throws {
        let server = try PusherServer()
        let secret = ["PUSHER_SECRET": PusherServer.secret]
        let (url, key) = ("pusher.url=\(server.url)", "pusher.key=\(PusherServer.key)")
        let feeds = ["driver.car.feed=pusher", "driver.absent.feed=pusher", url, key].flatMap { ["--set", $0] }
        try run.start(Self.keep + feeds, environment: secret)
        try run.wait(toHear: "subscribed")
        try run.wait(toHear: "waiting for the driver")

        let rows = (0..<5).map {
            "2020-01-01T00:00:0\($0)Z,\(LiveRun.fix.latitude),\(LiveRun.fix.longitude),90,\($0)\n"
        }
        try run.scratch.write("log.csv", "time,latitude,longitude,heading,altitude\n" + rows.joined())
        let sent = try run.command(
            "publish", "log.csv", "--set", url, "--set", key, "--speed", "4", "--as", "car", environment: secret)
        #expect(sent.status == 0, "\(sent.errors)")
        #expect(sent.errors.contains("of 5 fixes"), "\(sent.errors)")
        try run.wait(toHear: "tracking")
        try run.wait(forSeconds: 2, of: "out.mp4")
        let outcome = try run.end()
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(outcome.errors.contains("curbside play out-replay.toml"), "\(outcome.errors)")

        let recorded = jsonLines(try run.scratch.text("drive.jsonl")).dropFirst()
        #expect(recorded.count == server.reports("event").count)
        #expect(recorded.last?["altitude"] as? Double == 4)
        #expect(recorded.allSatisfy { $0["driver"] as? String == "car" })
        #expect(try abs(#require(run.lastFrame(of: "out.mp4").redColumn) - 199.5) < 5)
        #expect(try run.lastFrame(of: "out-clean.mp4").redColumn == nil)
        #expect(try run.files(holding: PusherServer.secret).isEmpty)
        #expect(!outcome.errors.contains(PusherServer.secret))

        // The driver who never came must not borrow the other's rows.
        let replay = try trace("out-replay.toml")
        #expect(replay.allSatisfy { $0["driver"] == "car" })
        let seen = try #require(replay.first { $0["state"] == "visible" })
        #expect(abs(number(seen, "u") - 199.5) < 0.1)
        #expect(abs(number(seen, "v") - 104.5) < 0.1)
        #expect(try run.command("export", "out-replay.toml", "--at", seen["time"] ?? "", "-o", "still.png").status == 0)
        #expect(try abs(#require(run.lastFrame(of: "still.png").redColumn) - 199.5) < 5)
    }

    @Test(arguments: ["mp4", "mkv", "webm"])
    func afterAKillEverythingStillPlays(suffix: String) throws {
        try run.start(["--record", "drive.jsonl", "-o", "out." + suffix])
        try run.wait(toHear: "tracking")
        try run.wait(forSeconds: 2, of: "out." + suffix)
        try run.wait(for: "the driver in the scene") {
            (try? run.scratch.text("out-replay.toml"))?.contains("[driver.car]") == true
        }
        try run.wait(forSeconds: 1, of: "out-clean." + suffix)
        #expect(try run.end(by: SIGKILL).status == 128 + SIGKILL)
        #expect(try run.lastFrame(of: "out." + suffix).redColumn != nil)
        #expect(try abs(number(trace("out-replay.toml").last, "u") - 199.5) < 0.1)
    }

    @Test func aRidersFeedTurnsTheCameraAndIsRecordedToo() throws {
        let rider = #"{"role": "rider", "latitude": 49, "longitude": 8, "heading": 22.62}"# + "\n"
        try run.start(Self.keep + ["--set", "rider.feed=-"], input: rider + LiveRun.line)
        try run.wait(toHear: "tracking")
        try run.wait(forSeconds: 2, of: "out.mp4")
        #expect(try run.end().status == 0)
        // The car's bearing is 11.31°, so it is now as far to the left as it was to the right.
        #expect(try abs(#require(run.lastFrame(of: "out.mp4").redColumn) - 119.5) < 5)
        #expect(try abs(number(trace("out-replay.toml").last, "u") - 119.5) < 0.5)
    }

    @Test func aStreamsPasswordReachesNoMessageOrFile() throws {
        let camera = try RTSPCamera()
        try run.start(Self.keep + ["--video", camera.url()])
        try run.wait(forSeconds: 1, of: "out-clean.mp4")
        let outcome = try run.end(by: SIGTERM)
        #expect(outcome.status == 0)
        #expect(!outcome.errors.contains(RTSPCamera.password))
        #expect(run.scratch.exists("out-replay.toml"))
        #expect(try run.files(holding: RTSPCamera.password).isEmpty)
    }

    @Test func aStreamGivenToTheWrongCommandKeepsItsPassword() throws {
        let url = "rtsp://me:hunter2@127.0.0.1/road"
        let outcomes = [
            try run.command("live", url, "--headless"), try run.command("live", "live.toml", url),
            try run.command("inspect", url), try run.command("export", "live.toml", "--video", url, "-o", "out.mp4"),
        ]
        #expect(outcomes.allSatisfy { $0.status != 0 && !($0.errors + $0.output).contains("hunter2") })
        #expect(outcomes[3].errors.contains("curbside live"))
    }

    @Test(arguments: [false, true])
    func aCameraIsUnpluggedAndPluggedInAgain(givesJPEG: Bool) throws {
        let (library, link) = (run.scratch.path("camera.so"), run.scratch.path("video0"))
        try TestSupport.run(["gcc", "-shared", "-fPIC", "-o", library, Repository.path("Tests/Peers/fake_camera.c")])
        var environment = ["LD_PRELOAD": library, "CAMERA_LINK": link]
        environment["ASAN_OPTIONS"] =
            (ProcessInfo.processInfo.environment["ASAN_OPTIONS"] ?? "") + ":verify_asan_link_order=0"
        if givesJPEG {
            environment["CAMERA_JPEG"] = run.scratch.path("frame.jpg")
            try ffmpeg("-f", "lavfi", "-i", "color=lime:s=160x120", "-frames:v", "1", run.scratch.path("frame.jpg"))
        }
        symlink("/dev/zero", link)
        try run.start(["--video", link, "-o", "out.mkv"], environment: environment)
        try run.wait(toHear: "tracking")
        unlink(link)
        try run.wait(toHear: "unplugged; keeping the last frame")
        try run.wait(forSeconds: 1, of: "out.mkv")
        symlink("/dev/zero", link)
        try run.wait(toHear: "the picture comes, at 160x120")
        #expect(try run.end().status == 0)
        let corner = try run.lastFrame(of: "out.mkv", size: PixelSize(width: 160, height: 120)).bytes
        #expect(corner[0] < 20)
        #expect(corner[1] > 235)
        #expect(corner[2] < 20)
    }

    @Test func logsLoopWithTheirFootageAndAreReplayedFromTheRecording() throws {
        // In the footage's second, the camera turns from north to 10°.
        let rows = (0...10).map { "\(Double($0) / 10),49,8,\($0),0,0\n" }
        try run.scratch.write("rider.csv", "time,latitude,longitude,heading,pitch,roll\n" + rows.joined())
        try run.start(Self.keep + ["--rider", "rider.csv"])
        try run.wait(forSeconds: 3, of: "out.mp4")
        #expect(try run.end().status == 0)
        let headings = try trace("out-replay.toml").map {
            (number($0, "camera_heading") + 1).truncatingRemainder(dividingBy: 360) - 1
        }
        #expect(headings.allSatisfy { (-1...11).contains($0) })
        #expect(zip(headings, headings.dropFirst()).contains { $1 < $0 - 0.5 })
        #expect(headings.contains { $0 > 2 })
    }

    @Test func aRecordingOfFormatOneStillReplays() throws {
        let path = Repository.path("Tests/Fixtures/recording-1.jsonl")
        try run.scratch.write(
            "old.toml",
            """
            video = { file = "grey.mp4", start = 2025-03-01T12:00:01Z }
            camera = { fx = 200, attitude = "logged" }
            rider.log = \(path.quoted)
            driver.car.log = \(path.quoted)
            driver.van.log = \(path.quoted)

            """)
        let rows = try trace("old.toml")
        #expect(rows[0]["driver"] == "car")
        #expect(abs(number(rows[0], "u") - 199.5) < 0.5)
        #expect(rows[1]["driver"] == "van")
        #expect(abs(number(rows[1], "distance") - 100) < 0.5)
    }

    @Test func itEndsByItselfAndLeavesNoVideoWithoutAPicture() throws {
        try run.start(["--duration", "0.3", "--record", "drive.jsonl"])
        #expect(try run.end(by: nil).status == 0)
        let silent = try LoopbackServer()
        try run.start(["--duration", "0.3", "--video", "tcp://127.0.0.1:\(silent.port)", "-o", "out.mp4"])
        let outcome = try withExtendedLifetime(silent) { try run.end(by: nil) }
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("no picture came"))
        #expect(!run.scratch.exists("out.mp4"))
    }

    @Test func aSizeOfAnotherShapeIsPadded() throws {
        try run.start(["--duration", "0.2", "--size", "96x160", "-o", "tall.mp4"])
        let outcome = try run.end(by: nil)
        try #require(outcome.status == 0, "\(outcome.errors)")
        let pixels = try ffmpeg(
            "-i", run.scratch.path("tall.mp4"), "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "gray", "-")
        try #require(pixels.count == 96 * 160)
        #expect(pixels[120 * 96] < 5 && pixels[90 * 96] > 60)
    }

    @Test func aWrongSecretStopsItWithTheReason() throws {
        let server = try PusherServer()
        let keys = ["driver.car.feed=pusher", "pusher.url=\(server.url)", "pusher.key=\(PusherServer.key)"]
        try run.start(keys.flatMap { ["--set", $0] }, environment: ["PUSHER_SECRET": "hunter2"])
        let outcome = try withExtendedLifetime(server) { try run.end(by: nil) }
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("Invalid signature"))
        #expect(!outcome.errors.contains("hunter2"))
    }

    @Test func badCommandsAreRefusedAndNoFileIsLost() throws {
        try run.scratch.write("old.mp4", "mine")
        try run.scratch.write("new-replay.toml", "mine")
        let cases: [(arguments: [String], status: Int32, words: String)] = [
            (["-o", "old.mp4"], 1, "add --force"),
            (["-o", "grey.mp4", "--force"], 1, "one of the inputs"),
            (["--record", "live.toml"], 1, "one of the inputs"),
            (["--record", "old.mp4"], 1, "is not a recording"),
            (["--record", "r.jsonl", "-o", "new.mp4"], 1, "new-replay.toml: the file exists"),
            (["--record", "same.mp4", "-o", "same.mp4"], 1, "the recording has this name"),
            (["--record", "/dev/full"], 1, "no space"),
            (["-o", "out.png"], 2, ".mp4"),
            (["--crf", "20"], 2, "add -o"),
            (["--video", "/dev/video99"], 1, "no such camera"),
            (["--video", "/dev/null"], 1, "gives no picture"),
            (["--set", "driver.van.color=red"], 1, "driver.van.feed is not set"),
        ]
        for (arguments, status, words) in cases {
            try run.start(arguments)
            let outcome = try run.end(by: nil)
            #expect(outcome.status == status, "\(arguments): \(outcome.errors)")
            #expect(outcome.errors.contains(words), "\(arguments): \(outcome.errors)")
        }
        #expect(try run.command("live", "live.toml").errors.contains("--headless"))
        #expect(try run.scratch.text("old.mp4") == "mine")
        #expect(try run.scratch.text("new-replay.toml") == "mine")
    }
}
