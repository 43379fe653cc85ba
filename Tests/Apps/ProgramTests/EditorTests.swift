import Foundation
import Support
import TestSupport
import Testing

/// What an editor or a player relies on in an export, as ffprobe reads it.
struct EditorTests {
    private let road = Roadside()

    init() throws { try road.car() }

    private func film(_ name: String, _ options: String, graph: String = "testsrc2=s=160x96:r=25:d=0.4") throws {
        let words = (options + " -metadata creation_time=" + Roadside.iso(0)).split(separator: " ").map(String.init)
        try run(["ffmpeg", "-v", "error", "-nostdin", "-f", "lavfi", "-i", graph] + words + [road.scratch.path(name)])
    }

    @discardableResult
    private func export(_ name: String, to output: String, _ flags: String...) throws -> String {
        let arguments = ["export", "--video", name, "--driver", "car.csv", "-o", output] + flags
        let outcome = try road.call(arguments, set: Roadside.standing + ["camera.attitude=fixed", "hud.show=false"])
        #expect(outcome.status == 0, "\(outcome.errors)")
        return outcome.errors
    }

    private func probe(_ name: String, _ part: String = "-show_streams") throws -> String {
        try run(["ffprobe", "-v", "error", part, "-show_format", road.scratch.path(name)]).output
    }

    /// Drop-frame timecode skips the labels 00 and 01 as a minute begins.
    @Test(arguments: [("25", "10:00:59:23", "10:01:00:03", "mov"), ("30000/1001", "10:00:59;27", "10:01:00;05", "mkv")])
    func timecodeIsTrueAfterACut(rate: String, first: String, expected: String, suffix: String) throws {
        try film("in.mov", "-timecode " + first, graph: "color=s=64x64:r=\(rate):d=0.4")
        try export("in.mov", to: "out." + suffix, "--from", "0.2")
        #expect(try probe("out." + suffix).lowercased().contains("timecode=" + expected))
    }

    @Test(arguments: [("tff", "1"), ("bff", "0")]) func fieldsKeepTheirOrder(mode: String, isTopFirst: String) throws {
        try film("in.mp4", "-vf setfield=\(mode) -flags +ildct+ilme")
        #expect(try !export("in.mp4", to: "out.mp4").contains("interlaced"))
        let report = try probe("out.mp4", "-show_frames")
        #expect(report.ranges(of: "interlaced_frame=1\ntop_field_first=" + isTopFirst).count == 10)
    }

    /// The earlier field is light and the later one dark, so a mix of the two is mid-grey.
    @Test(arguments: [("tff", 0), ("bff", 1)]) func fieldsThatCannotBeKeptAreNotMixed(mode: String, firstRow: Int)
        throws
    {
        let graph =
            "color=s=160x96:r=25:d=0.08,format=yuv420p,geq=lum='if(eq(mod(Y,2),\(firstRow)),200,40)':cb=128:cr=128"
        try film("in.mp4", "-vf setfield=\(mode) -flags +ildct+ilme -crf 4", graph: graph)
        #expect(try export("in.mp4", to: "small.mp4", "--size", "80x48").contains("deinterlaced"))
        try export("in.mp4", to: "still.png", "--at", "0")
        for name in ["small.mp4", "still.png"] {
            let corner = try ffmpeg(
                "-i", road.scratch.path(name), "-vf", "format=yuv420p,crop=8:8:0:0,extractplanes=y", "-frames:v", "1",
                "-f", "rawvideo", "-")
            #expect(largestDifference(corner.map(Int.init), Array(repeating: 200, count: 64)) <= 3, "\(name)")
        }
    }

    @Test(arguments: ["mp4", "mkv"]) func theFilmIsChosenOverALargerStill(suffix: String) throws {
        try film("in." + suffix, "-f lavfi -i color=s=320x240:r=25:d=0.04 -map 1 -map 0")
        #expect(try road.call(["inspect", "in." + suffix, "--json"]).output.contains(#""width": 160"#))
    }

    @Test func aSphereIsToldFromItsTagsAndKeepsThemThroughShards() throws {
        try film("in.mp4", "", graph: "color=s=360x180:r=25:d=0.2")
        let tags = ["Spherical=true", "Stitched=true", "StitchingSoftware=any", "ProjectionType=equirectangular"]
        try run(
            ["exiftool", "-q", "-overwrite_original"] + tags.map { "-XMP-GSpherical:" + $0 } + [
                road.scratch.path("in.mp4")
            ])
        // The camera faces 155°, so the car to the north is that many pixels left of the middle.
        let trace = try road.trace("in.mp4", set: ["rider.position=[51.5, -0.12]", "camera.heading=155"])
        #expect(abs(try #require(trace.numbers("u").first) - 24.5) < 0.01)
        #expect(abs(try #require(trace.numbers("v").first) - 93.79) < 0.01)
        for shard in 1...2 { try export("in.mp4", to: "\(shard).mp4", "--shard", "\(shard)/2") }
        for name in ["out.mkv", "out.mov"] {
            _ = try road.call(["join", "1.mp4", "2.mp4", "-o", name])
            #expect(try probe(name).contains("projection=equirectangular"))
        }
        // A sphere of any size is still the whole sphere.
        try export("in.mp4", to: "wide.mov", "--size", "320x180")
        #expect(
            try run(["exiftool", "-T", "-ProjectionType", road.scratch.path("wide.mov")]).output == "equirectangular\n")
        #expect(try frameTimes(of: road.scratch.path("wide.mov")).count == 5)
    }
}
