import Export
import Foundation
import Support
import TestSupport
import Testing

struct FormTests {
    @Test func aRangeKeepsItsFramesNumbersAndTimes() throws {
        let studio = try Studio(frames: 60)
        for name in ["a.mp4", "frames/", "f/f_%03d.jpg"] {
            try studio.export(name) { ($0.from, $0.to) = (.seconds(1.001), .seconds(1.2)) }
        }
        #expect(try studio.frames(in: "a.mp4") == Array(30..<36))
        #expect(try ffprobe(studio.scratch.path("a.mp4"), "packet=pts").compactMap { Int($0) }.min() == 0)
        #expect(try studio.scratch.files(in: "frames").keys.sorted() == (30..<36).map { "0000\($0).png" })
        #expect(try studio.frames(in: "frames/000033.png") == [33])
        #expect(try studio.frames(in: "f/f_035.jpg") == [35])
        try studio.export("still.png") { $0.at = .seconds(1.12) }
        #expect(try studio.scratch.bytes("still.png") == studio.scratch.bytes("frames/000033.png"))
    }

    @Test func theOverlayAloneIsTheSameInProResAndPNG() throws {
        let studio = try Studio(frames: 2)
        for name in ["a.mov", "frames/"] { try studio.export(name) { $0.isOverlayOnly = true } }
        let (video, picture) = (studio.scratch.path("a.mov"), studio.scratch.path("frames/000000.png"))
        #expect(try ffprobe(video, "stream=codec_name,profile") == ["prores,4444"])
        let pixels = try [video, picture].map {
            try ffmpeg("-i", $0, "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgba", "-").map(Int.init)
        }
        let alphas = pixels.map { image in stride(from: 3, to: image.count, by: 4).map { image[$0] } }
        #expect(largestDifference(alphas[0], alphas[1]) <= 1)
        let solid = alphas[1].indices.filter { alphas[1][$0] == 255 }
        #expect(solid.count > 20)
        #expect(alphas[1].count { $0 == 0 } > 160 * 80)
        #expect(largestDifference(solid.map { pixels[0][4 * $0] }, solid.map { pixels[1][4 * $0] }) <= 12)
    }

    @Test func turnedFootageComesOutUprightWithNoRotation() throws {
        let studio = try Studio(frames: 3, filter: "transpose=clock")
        let (turned, output) = (studio.scratch.path("turned.mp4"), studio.scratch.path("a.mp4"))
        try ffmpeg("-i", studio.scratch.path("video.mp4"), "-c", "copy", turned)
        try run(["exiftool", "-overwrite_original", "-Rotation=270", turned])
        try studio.export("a.mp4", settings: ["video.file=" + turned])
        #expect(try ffprobe(output, "stream=width,height:stream_side_data=rotation") == ["160,90"])
        #expect(try studio.frames(in: "a.mp4") == [0, 1, 2])
    }

    @Test func anExportWithNoCarSucceedsAndSaysWhy() throws {
        let studio = try Studio(frames: 2)
        #expect(try studio.export("a.mp4", settings: ["camera.heading=180"]).contains("behind"))
        #expect(try studio.export("b.mp4").isEmpty)
    }

    @Test func whatCannotBeDoneIsRefusedAndLeavesNothing() throws {
        let studio = try Studio(frames: 30)
        try studio.scratch.write("old.mp4", "precious")
        try studio.scratch.write("frames/000007.png", "precious")
        symlink("video.mp4", studio.scratch.path("link.mp4"))
        mkfifo(studio.scratch.path("pipe.mp4"), 0o600)
        let before = studio.scratch.names()
        let cases: [(String, String, (inout ExportOptions) -> Void)] = [
            ("old.mp4", "--force", { _ in }), ("frames/", "--force", { _ in }),
            ("video.mp4", "inputs", { $0.replaces = true }), ("link.mp4", "inputs", { $0.replaces = true }),
            ("pipe.mp4", "pipe", { $0.replaces = true }), ("a.gif", ".mp4", { _ in }), ("a.png", "--at", { _ in }),
            ("a.png", "no frame at 2 s", { $0.at = .seconds(2) }), ("a.mp4", "--from", { $0.from = .seconds(2) }),
            ("a.mp4", "transparency", { $0.isOverlayOnly = true }), ("a.mp4", ".eml", { $0.mailTo = "a@example.org" }),
            ("a.mp4", "fewer shards", { $0.shard = Shard("1/99") }), ("red.csv/a.mp4", "red.csv", { _ in }),
        ]
        for (name, words, change) in cases { #expect(refusal { try studio.export(name, change) }.contains(words)) }
        #expect(studio.scratch.names() == before)
        #expect(try studio.scratch.text("old.mp4") == "precious")
        #expect(try studio.scratch.text("frames/000007.png") == "precious")
    }

    @Test func aDamagedStretchIsReportedAndTheExportGoesOn() throws {
        let studio = try Studio(frames: 90)
        var file = try studio.scratch.bytes("video.mp4")
        let packet = try ffprobe(studio.scratch.path("video.mp4"), "packet=size,pos")[40].split(separator: ",")
        let (size, start) = try (#require(Int(packet[0])), #require(Int(packet[1])))
        file.replaceSubrange(start..<start + size, with: repeatElement(0xFF, count: size))
        try studio.scratch.write("video.mp4", bytes: file)
        let notes = try studio.export("a.mp4")
        #expect(notes.contains("damaged"))
        #expect(notes.contains(" 1.3"))
        let frames = try studio.frames(in: "a.mp4")
        #expect(frames.count == 90)
        #expect(frames.prefix(38) == Array(0..<38)[...])
        #expect(frames.suffix(30) == Array(60..<90)[...])
    }
}
