import Foundation
import Support
import TestSupport
import Testing

struct InspectTests {
    private let road = Roadside()

    private func json(_ arguments: String..., set: [String] = []) throws -> [String: Any] {
        let outcome = try road.call(["inspect", "--json"] + arguments, set: set)
        return try #require(
            JSONSerialization.jsonObject(with: Data(outcome.bytes)) as? [String: Any], "\(outcome.errors)")
    }

    private func time(_ end: Any?) -> Any? { (end as? [String: Any])?["time"] }

    private func scene(set: [String] = Roadside.standing) throws -> Subprocess.Outcome {
        try road.call(["inspect", "--video", "clip.mp4", "--driver", "car.csv"], set: set)
    }

    @Test func aLogInAFewLines() throws {
        try road.car(seconds: Array(0...10) + [10] + Array(100...110))
        try road.scratch.write(
            "car.csv", road.scratch.text("car.csv") + "2024-05-18T12:02:00Z,0,0\n2024-05-18T12:02:01Z,51.")
        let outcome = try road.call(["inspect", "car.csv"])
        #expect(
            outcome.output == """
                CSV log, 22 fixes
                Time: 2024-05-18T12:00:00.000Z to 2024-05-18T12:01:50.000Z (1 min 50 s)
                Rate: 1 a second
                Gaps: 1 of over 5 s; the longest is 1 min 30 s, from 2024-05-18T12:00:10.000Z
                Place: 51.500180, -0.120000 to 51.510067, -0.120000
                Fields: position
                Dropped: 1 at 0, 0, 1 with a repeated time

                """)
        #expect(outcome.status == 0)
        #expect(outcome.errors.hasPrefix("warning: car.csv: the file is cut short at line 26"))
    }

    @Test func aLogAsJSON() throws {
        let dated = try json(Repository.path("Logs/examples/drive.fit"))
        #expect(dated["format"] as? String == "fit")
        #expect(dated["fixes"] as? Int == 8)
        #expect(dated["warnings"] as? [String] == [])
        #expect(time(dated["last"]) as? String == "2024-05-18T09:30:07.000Z")
        #expect(try abs(#require((dated["first"] as? [String: Any])?["longitude"] as? Double) + 0.120034) < 1e-7)
        #expect(try time(json(Repository.path("Logs/examples/drive.srt"))["last"]) as? Double == 7)
    }

    @Test func theAdviceForAnUnknownTableWorks() throws {
        try road.scratch.write("odd.csv", "zeit,n,o\n2024-05-18 14:00:00,51.5,-0.12\n")
        let refused = try road.call(["inspect", "odd.csv"])
        #expect(refused.status == 1)
        #expect(refused.errors.contains("\"zeit\", \"n\", \"o\""))
        #expect(refused.errors.contains("rider.columns.latitude"))
        for owner in ["rider.", "driver.van."] {
            let keys = ["columns.latitude=n", "columns.longitude=o", "timezone=+02:00"].map { owner + $0 }
            #expect(try time(json("odd.csv", set: keys)["first"]) as? String == Roadside.iso(0))
        }
    }

    /// The demo's footage is ray-traced in sunshine, with the sun where its clock puts it.
    @Test func theLightOfAScene() throws {
        let scene = Repository.path("Assets/demo/scene.toml")
        let report = try json(scene, set: ["camera.attitude=logged", "occlusion.style=off"])
        let light = try #require(report["light"] as? [String: Any])
        #expect(try #require(light["sun"] as? NSNumber).doubleValue > 1.5)
        #expect(light["visibility"] is NSNull)
        #expect((report["notes"] as? [String])?.contains { $0.contains("the sun") } == false)
    }

    @Test func aLogFromAPipe() throws {
        let script =
            "cat \(Repository.path("Logs/examples/drive.gpx.gz").shellWord) | \(Repository.program.shellWord) inspect /dev/stdin"
        #expect(try run(["sh", "-c", script]).output.hasPrefix("GPX log, 8 fixes"))
    }

    @Test func aMotionLogAndAModel() throws {
        #expect(try json(Repository.path("Logs/examples/motion.csv"))["samples"] as? Int == 20)
        #expect(try (4...5).contains(#require(json("sedan")["length"] as? Double)))
        try road.scratch.write("linear.csv", "time,z,y,x\n0,0.1,0,0\n1,0,0.1,0\n")
        #expect(try road.call(["inspect", "linear.csv"]).errors.contains("gravity was taken out"))
    }

    @Test func aVideoAndTheTrackInside() throws {
        try road.goPro()
        let track = try json("gopro.mov")
        #expect(track["fixes"] as? Int == 6)
        #expect(track["frames"] as? Int == 6)
        #expect(track["start"] as? String == Roadside.iso(10))
        try road.goPro(lock: 0)
        let unlocked = try road.call(["inspect", "gopro.mov"])
        #expect(unlocked.status == 0)
        #expect(unlocked.errors.contains("no GPS lock"))
        #expect(unlocked.output.contains("HERO7 Black, Linear lens"))
    }

    @Test func spokenSubtitlesAreNoTrack() throws {
        let cues = try road.scratch.write("speech.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")
        let video = try json(road.video("clip.mp4", "-i", cues, "-c:s", "mov_text"))
        #expect(video["fixes"] as? Int == 0)
        #expect(video["warnings"] as? [String] == [])
    }

    @Test func aScenesRangesShareOneLine() throws {
        try road.car(seconds: Array(0...15) + Array(45...60))
        try road.video(created: Roadside.iso(48))
        func bar(_ runs: Int...) -> String {
            runs.enumerated().map { String(repeating: $0.isMultiple(of: 2) ? " " : "#", count: $1) }.joined()
        }
        let lines = try scene().output.split(separator: "\n").suffix(4).map(String.init)
        #expect(lines.first == "video |\(bar(48, 6, 6))|")
        #expect(lines.contains("car   |\(bar(0, 15, 30, 15))|"))
        #expect(lines.last?.split(separator: " ").map(String.init) == [Roadside.iso(0), Roadside.iso(60)])
    }

    @Test func aSceneThatDoesNotOverlapIsStillExplained() throws {
        try road.car()
        try road.video(created: Roadside.iso(3610))
        let outcome = try scene()
        #expect(outcome.status == 0 && outcome.output.contains("car   |#") && outcome.errors.contains("do not overlap"))
        #expect(outcome.errors.components(separatedBy: "warning: ").count == 2)
    }

    @Test(arguments: [
        ("51.5003,-0.12", "camera.heading=180", "behind the camera"), ("-0.12,51.5003", "camera.heading=0", "swapped"),
        ("52.5,-0.12", "camera.heading=0", "111 km"), ("51.55,-0.12", "scale.rule=life", "too small"),
    ])
    func whyNothingAppears(place: String, setting: String, reason: String) throws {
        try road.scratch.write("car.csv", "lat,lon\n\(place)\n")
        try road.video()
        #expect(try scene(set: Roadside.standing + [setting]).errors.contains(reason))
    }

    @Test func aFilesNameStaysText() throws {
        let name = "a\u{1B}[31m\"b.csv"
        try road.scratch.write(
            name, "time,lat,lon\n1,51.5,-0.12\n\u{1B}[2J,51.5,-0.12\n" + String(repeating: "2,51.5,-0.12\n", count: 9))
        let errors = try road.call(["inspect", name]).errors
        #expect(errors.contains("\\u{1b}[2J"))
        #expect(!errors.contains("\u{1B}"))
        #expect(try (json(name)["warnings"] as? [String])?.first?.hasPrefix(name) == true)
    }

    @Test(.enabled(if: SharedData.isPresent)) func realGoProClips() throws {
        let locked = try json(SharedData.path("gopro/hero7.mp4"))
        #expect(locked["fixes"] as? Int == 199)
        #expect(time(locked["first"]) as? String == "2019-05-06T18:15:07.395Z")
        #expect(try road.call(["inspect", SharedData.path("gopro/hero8-trimmed.mp4")]).errors.contains("no GPS lock"))
    }
}
