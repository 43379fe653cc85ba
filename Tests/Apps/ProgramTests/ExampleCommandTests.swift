import Foundation
import Support
import TestSupport
import Testing

@testable import CurbsideProgram

/// Runs the command lines of the help and the manual, on small files that have the names which they use.
struct ExampleCommandTests {
    /// These need a display, a camera, a service or minutes of real footage, and have tests of their own.
    /// Their examples are only parsed.
    private static let parsedOnly: Set = ["play", "live", "publish", "sync", "calibrate", "detect"]

    private static let lines: [String] = {
        let pages = ((try? FileManager.default.contentsOfDirectory(atPath: Repository.path("docs"))) ?? [])
        let texts = (["README.md"] + pages.filter { $0.hasSuffix(".md") }.map { "docs/" + $0 }).compactMap {
            try? String(contentsOfFile: Repository.path($0), encoding: .utf8).replacing("\\\n", with: "")
        }
        let written = texts.flatMap { $0.split(separator: "\n") }.map { String($0.drop { $0 == " " }) }
        return Set(written.filter { $0.hasPrefix("curbside ") && !$0.contains("[") } + Command.all.flatMap(\.examples))
            .sorted()
    }()

    private let road = Roadside()

    @Test func everyExampleWorks() throws {
        try #require(Self.lines.count > 40)
        try writeFiles()
        for line in Self.lines {
            // The shell splits the line, as it would for a user, up to any pipe or redirection.
            let typed = try #require(line.firstMatch(of: /curbside [^|<>&]*(?:<[^ ]*>'[^|<>&]*)?/)).output
            let split = try Subprocess(["sh", "-c", "printf '%s\\n' " + typed], folder: road.scratch.path("files"))
                .wait()
            let words = split.output.split(separator: "\n").dropFirst().map(String.init)
            guard !words[0].hasPrefix("--") else { continue }
            #expect(throws: Never.self, "\(line)") { try Arguments(Array(words[1...]), for: Command.named(words[0])) }
            guard !Self.parsedOnly.contains(words[0]), words[0] != "demo" || words.contains("--unpack") else {
                continue
            }

            // Each starts from the same files, less the one that it writes.
            try run(["sh", "-c", #"cd "$0" && rm -rf run && cp -rp files run"#, road.scratch.folder])
            if let flag = words.firstIndex(of: "-o") { unlink(road.scratch.path("run/" + words[flag + 1])) }
            let outcome = try curbside(
                words, environment: ["XDG_CACHE_HOME": road.scratch.path("cache")], folder: road.scratch.path("run"))
            #expect(outcome.status == 0 && !outcome.errors.contains("is ignored"), "\(line): \(outcome.errors)")
        }
    }

    /// The demo's video holds laps 2 and 3 of five, and the log's best is the fourth.
    @Test func theBestLapToExportIsTheBestThatWasFilmed() throws {
        let (scene, folder) = (Repository.path("Assets/circuit/scene.toml"), road.scratch.folder)
        let sheet = try JSONSerialization.jsonObject(with: Data(curbside(["laps", scene, "--json"]).bytes))
        let seconds = ((sheet as? [String: Any])?["laps"] as? [[String: Any]] ?? []).compactMap {
            $0["seconds"] as? Double
        }
        try #require(seconds.count == 5 && seconds[3] == seconds.min())
        let errors = try curbside(["export", scene, "--lap", "best", "-o", "lap.glb"], folder: folder).errors
        #expect(errors.contains("note: lap \(seconds[1] < seconds[2] ? 2 : 3), of"), "\(errors)")
        #expect(road.scratch.exists("lap.glb"))
    }

    private func writeFiles() throws {
        func prepare(_ line: String) throws {
            let outcome = try curbside(line.components(separatedBy: " "), folder: road.scratch.path("files"))
            try #require(outcome.status == 0, "\(line): \(outcome.errors)")
        }
        func film(_ name: String, seconds: Double, frames: Int, created: String) throws {
            let graph = "color=gray:s=96x54:r=\(frames)/\(Int(seconds)):d=\(seconds)"
            try ffmpeg(
                "-f", "lavfi", "-i", graph, "-metadata", "creation_time=" + created, road.scratch.path("files/" + name))
        }
        for (name, metres) in [("me", 0.0), ("friend", 30)] {
            let points = (0...100).map { second in
                let latitude = Roadside.latitude(metresNorth: metres + 10 * Double(second))
                return #"<trkpt lat="\#(latitude)" lon="-0.12"><time>\#(Roadside.iso(Double(second)))</time></trkpt>"#
            }
            try road.scratch.write("files/\(name).gpx", "<gpx><trk><trkseg>\(points.joined())</trkseg></trk></gpx>")
        }
        try film("drive.mp4", seconds: 80, frames: 16, created: Roadside.iso(0))
        try prepare("init --video drive.mp4 --rider me.gpx --driver friend.gpx -o drive.toml")
        for shard in 1...2 { try prepare("export drive.toml --shard \(shard)/2 -o part-\(shard).mp4") }
        try prepare("export drive.toml -o cars/pickup.glb")

        // The circuit demo, with a few plain frames that span its own video.
        try prepare("demo circuit --unpack .")
        let onboard = road.scratch.path("files/onboard.mp4")
        let facts = try ffprobe(onboard, "format=duration:format_tags=creation_time")[0].components(separatedBy: ",")
        try film("onboard.mp4", seconds: #require(Double(facts[0])), frames: 8, created: facts[1])
        try prepare("init --video onboard.mp4 --rider day.vbo --ghost best -o day.toml")

        try road.goPro()
        let copies = [
            ("../gopro.mov", "GX01.MP4"), ("../gopro.mov", "GX010042.MP4"), ("drive.toml", "scene.toml"),
            ("day.toml", "lap.toml"), ("day.vbo", "friend.vbo"), ("part-1.mp4", "parts/1.mp4"),
            ("part-2.mp4", "parts/2.mp4"),
        ]
        for (old, new) in copies { try road.scratch.write("files/" + new, bytes: road.scratch.bytes("files/" + old)) }
        try run([
            "osmium", "cat", Repository.path("Tests/Fixtures/village.osm"), "-o",
            road.scratch.path("files/town.osm.pbf"),
        ])
    }
}
