import Foundation
import TestSupport
import Testing

/// The circuit demo, from its log to an exported lap.
struct TrackDayTests {
    private struct Sheet: Decodable {
        struct Lap: Decodable {
            let seconds: Double
            let sectors: [Double]
            let pits: Bool
        }

        struct Corner: Decodable { let number: Int, start: Double, lost: Double }

        let laps: [Lap]
        let best: Int
        let corners: [Corner]
    }

    /// As `Scripts/circuit/make_circuit.py` prints them.
    private static let trueTimes = [33.903, 32.324, 31.557, 30.717, 36.121]

    let scratch = Scratch()

    init() throws { try #require(try curbside(["demo", "circuit", "--unpack", scratch.folder]).status == 0) }

    private func inScratch(_ line: String) throws -> Subprocess.Outcome {
        try curbside(line.split(separator: " ").map(String.init), folder: scratch.folder)
    }

    @Test func theLapsHaveTheirTrueTimes() throws {
        let outcome = try inScratch("laps day.vbo --json --plot plot.png")
        let sheet = try JSONDecoder().decode(Sheet.self, from: Data(outcome.bytes))
        try #require(sheet.laps.count == 5)
        #expect(zip(sheet.laps, Self.trueTimes).allSatisfy { abs($0.seconds - $1) < 0.03 })
        #expect(sheet.laps.allSatisfy { abs($0.sectors.reduce(0, +) - $0.seconds) < 0.002 })
        #expect(sheet.laps.map(\.pits) == [false, false, false, false, true])
        #expect(sheet.best == 4)
        #expect(scratch.exists("plot.png"))

        let other = try inScratch("laps day.vbo --lap 1 --against 2 --json --plot other.png --channel throttle")
        let corners = try JSONDecoder().decode(Sheet.self, from: Data(other.bytes)).corners
        #expect(corners.count > 3 && corners.map(\.start) == sheet.corners.map(\.start))
        #expect(abs(corners.reduce(0) { $0 + $1.lost } - (Self.trueTimes[0] - Self.trueTimes[1])) < 0.03)
    }

    @Test func aLapIsExportedAgainstTheGhostOfTheBest() throws {
        let made = try inScratch(
            "init --video onboard.mp4 --rider day.vbo --ghost best --set camera.attitude=course -o day.toml")
        #expect(made.errors.contains("ghost repeats its lap 4"), "\(made.errors)")
        #expect(!made.errors.contains("bonnet"), "\(made.errors)")
        let rows = try inScratch("trace day.toml --with gap --set driver.ghost.lead=1.5").output.split(separator: "\n")
            .dropFirst()
        let gaps = rows.compactMap { $0.split(separator: ",").last.flatMap { Double($0) } }
        // The gap falls only at the line, from all that each lap has lost. It ignores the ghost's head start.
        let ends = zip(gaps, gaps.dropFirst()).filter { abs($1 - $0) > 0.05 }.map(\.0)
        try #require(ends.count == 3)
        #expect(zip(ends, Self.trueTimes).allSatisfy { abs($0 - ($1 - Self.trueTimes[3])) < 0.03 })

        let export = try inScratch("export day.toml --lap 3 --shard 1/100 --size 96x54 -o frames/")
        #expect(export.status == 0, "\(export.errors)")
        // The third lap starts 33.56 s into footage of 25 frames a second, and a hundredth of it is 7 frames.
        let frames = try FileManager.default.contentsOfDirectory(atPath: scratch.path("frames"))
            .compactMap { Int($0.prefix(6)) }
        #expect(abs(try #require(frames.min()) - 839) <= 1)
        #expect(frames.count == 7)
    }

    @Test func aClipHasALeadInWithTheGhostItsHeadStartAhead() throws {
        let scene = "scene.toml --set camera.attitude=course"
        let export = try inScratch(
            "export \(scene) --lap 3 --lead-in 2 --lead-out 60 --shard 1/400 --size 96x54 -o clip/")
        #expect(export.errors.contains("--lead-out is cut to"), "\(export.errors)")
        let frames = try FileManager.default.contentsOfDirectory(atPath: scratch.path("clip")).compactMap {
            Int($0.prefix(6))
        }
        #expect(abs(try #require(frames.min()) - (839 - 50)) <= 1)

        // Just before lap 3, the ghost has not been running since lap 2. It is half a second ahead, at about 30 m/s.
        let keys = "--set laps.focus=3 --set driver.ghost.lead=0.5"
        let rows = try inScratch("trace \(scene) \(keys) --from 33.4 --to 33.5").output.split(separator: "\n")
            .map { $0.split(separator: ",", omittingEmptySubsequences: false) }
        let column = try #require(rows.first?.firstIndex(of: "distance"))
        #expect(abs(try #require(Double(rows[1][column])) - 15) < 3, "\(rows)")
    }

    @Test func aLapThatFallsInAPauseIsNotInTheVideo() throws {
        // The pause takes in the end of lap 2 and the start of lap 3.
        let pairs = "[[0,2025-06-14T10:00:50Z],[10,2025-06-14T10:01:00Z],[10,2025-06-14T10:01:50Z]]"
        let outcome = try inScratch("export scene.toml --lap 3 -o a.mp4 --set video.sync=\(pairs)")
        #expect(outcome.status != 0)
        #expect(outcome.errors.contains("reaches into its pause at 10.0 s; it covers lap 4"), "\(outcome.errors)")
    }

    @Test(arguments: [
        ("export scene.toml --lap 4 -o a.mp4", "it covers laps 2 to 3"),
        ("export scene.toml --lap 9 -o a.mp4", "has 5 whole laps: 1 to 5"),
        ("export scene.toml --lap 2 --from 3 -o a.mp4", "give one of them"),
        ("export scene.toml --lead-in 3 -o a.mp4", "--lead-in needs --lap"),
        ("trace scene.toml --set laps.focus=9", "has 5 whole laps: 1 to 5"),
        ("trace scene.toml --set hud.gauges=boost", "\"RPM\", \"gear\", \"throttle\", \"brake\""),
        ("laps day.vbo --set laps.line=3.5,47.25", "[latitude, longitude]"),
    ])
    func aRefusalSaysWhatThereIs(line: String, words: String) throws {
        let outcome = try inScratch(line)
        #expect(outcome.status != 0)
        #expect(outcome.errors.contains(words), "\(outcome.errors)")
    }
}
