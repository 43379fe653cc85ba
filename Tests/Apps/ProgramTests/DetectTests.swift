import Foundation
import TestSupport
import Testing

/// FFmpeg moves a mottled red car of 80×50 pixels over a mottled street of 320×180, for 3 s. The car weaves, so that
/// a straight line between the detector's looks would miss it, and it ends partly outside the picture. A blue person of
/// 20×44 pixels stands still.
struct DetectTests {
    private let scratch = Scratch()

    private func car(at time: Double) -> [Double] {
        let (left, top) = (
            (20 + 85 * time + 10 * sin(5 * time)).rounded(.down), (90 + 8 * sin(7 * time)).rounded(.down)
        )
        return [left, top, min(left + 80, 320), top + 50]
    }

    private func film(rate: Int, isStoredTurned: Bool = false) throws {
        func mottled(_ color: String, _ width: Int, _ height: Int) -> String {
            "color=\(color):s=\(width / 2)x\(height / 2):r=\(rate):d=3,format=yuv444p,noise=c0s=60:all_seed=\(width),"
                + "scale=\(width):\(height)"
        }
        let graph =
            "\(mottled("gray", 320, 180))[street];\(mottled("0xB06060", 80, 50))[car];"
            + "\(mottled("0x6060B0", 20, 44))[person];[street][person]overlay=150:10:format=yuv444[back];"
            + "[back][car]overlay=x='20+85*t+10*sin(5*t)':y='90+8*sin(7*t)':format=yuv444"
        try ffmpeg(
            "-filter_complex", graph + (isStoredTurned ? ",transpose=clock" : ""), "-preset", "ultrafast", "-crf", "10",
            scratch.path(isStoredTurned ? "turned.mp4" : "video.mp4"))
        guard isStoredTurned else { return }
        // The angle by which a player must turn the picture anticlockwise. FFmpeg 6 changed how it is given.
        let (input, output) = (scratch.path("turned.mp4"), scratch.path("video.mp4"))
        if (try? ffmpeg("-display_rotation", "90", "-i", input, "-c", "copy", output)) == nil {
            try ffmpeg("-i", input, "-c", "copy", "-metadata:s:v", "rotate=90", output)
        }
    }

    private func start(_ line: String, _ variables: [String: String] = [:]) throws -> Subprocess {
        try Subprocess(
            [Repository.program, "detect"] + line.components(separatedBy: " "),
            environment: scratch.standInDetector(variables), folder: scratch.folder)
    }

    @Test(arguments: [(25, false), (60, true)])
    func boxesAreTightBetweenFewLooks(rate: Int, isStoredTurned: Bool) throws {
        try film(rate: rate, isStoredTurned: isStoredTurned)
        let outcome = try start("--video video.mp4 -o boxes.csv").wait()
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(scratch.detectorLooks == 5)
        let rows = try scratch.text("boxes.csv").split(separator: "\n").map { line in
            try line.split(separator: ",").map { try #require(Double($0)) }
        }
        try #require(rows.allSatisfy { $0.count == 9 })
        for kind in [1.0, 3] {
            let own = rows.filter { $0[7] == kind }
            #expect((30...32).contains(own.count) && Set(own.map { $0[1] }).count == 1)
            #expect(own.first?[0] == 1 && own.last?[0] == Double(3 * rate))
            for row in own {
                let truth = kind == 3 ? car(at: (row[0] - 1) / Double(rate)) : [150, 10, 170, 54]
                let edges = [row[2], row[3], row[2] + row[4], row[3] + row[5]]
                #expect(zip(edges, truth).allSatisfy { abs($0 - $1) <= 1.5 }, "\(row), for \(truth)")
                #expect(edges[2] < 320.001)
            }
        }
        #expect(Set(rows.map { $0[1] }).count == 2)
    }

    @Test func aRunThatIsStoppedOrDiesCarriesOnAndGivesTheSameRows() throws {
        try film(rate: 10)
        let line = "--video video.mp4 -o boxes.csv"
        let first = try start(line, ["HANG_AT": "3"])
        try #require(eventually { scratch.detectorLooks == 3 })
        first.send(SIGINT)
        let stopped = try first.wait()
        #expect(stopped.status == 1 && stopped.errors.contains("the same command carries on"), "\(stopped.errors)")

        let died = try start(line, ["DIE_AT": "2"]).wait()
        #expect(died.errors.contains("the detector stopped: MemoryError: the stand-in gave up"), "\(died.errors)")
        #expect(!scratch.exists("boxes.csv") && !scratch.exists(".boxes.csv.part"))

        let last = try start(line).wait()
        #expect(last.status == 0 && last.errors.contains("carrying on from"), "\(last.errors)")
        // Of the five looks, only the two that were cut short are repeated.
        #expect(scratch.detectorLooks == 7)
        let whole = try start("--video video.mp4 -o -", ["XDG_CACHE_HOME": scratch.path("other")]).wait()
        #expect(try scratch.text("boxes.csv") == whole.output && whole.output.count > 1000)
    }

    @Test func writePutsTheBoxesBesideTheSceneAndNoInputIsReplaced() throws {
        try film(rate: 2)
        try scratch.write("day/drive.toml", "# Mine.\nvideo.file = \"../video.mp4\"\nrider.log = \"me.csv\"\n")
        try scratch.write("day/me.csv", "kept")
        let refusals = [
            "day/drive.toml": "needs -o FILE or --write", "--video video.mp4 --write": "needs a scene file",
            "day/drive.toml -o day/me.csv --force": "one of the inputs",
            "day/drive.toml -o video.mp4 --force": "one of the inputs",
            "day/drive.toml --write --model ./none": "./none: no such folder",
        ]
        for (line, words) in refusals { #expect(try start(line).wait().errors.contains(words), "\(line)") }
        #expect(scratch.detectorLooks == 0)

        let outcome = try start("day/drive.toml --write").wait()
        try #require(outcome.status == 0, "\(outcome.errors)")
        let scene = try scratch.text("day/drive.toml")
        #expect(scene.hasPrefix("# Mine.\n") && scene.contains("file = \"drive-boxes.csv\""), "\(scene)")
        #expect(try scratch.text("day/drive-boxes.csv").hasPrefix("1,1,"))
        #expect(try start("day/drive.toml --write").wait().errors.contains("add --force"))
        #expect(try start("day/drive.toml --write --force").wait().status == 0)
    }
}
