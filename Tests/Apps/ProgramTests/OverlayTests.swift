import Support
import TestSupport
import Testing

struct OverlayTests {
    private let scratch = Scratch()
    private let demo = Repository.path("Assets/demo/scene.toml")

    @Test func traceGivesTheFootagesColourAndTheAddress() throws {
        let video = scratch.path("brown.mp4")
        try ffmpeg(
            "-f", "lavfi", "-i", "color=0x8C5A28:s=160x90:d=0.2,format=rgb24", "-vf",
            "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709", video)
        func row(_ settings: String...) throws -> [Substring] {
            let changes = (["video.file=" + video] + settings).flatMap { ["--set", $0] }
            let outcome = try curbside(["trace", demo, "--with", "color,address"] + changes)
            try #require(outcome.status == 0, "\(outcome.errors)")
            let line = outcome.output.split(separator: "\n")[1]
            return line.split(separator: ",", maxSplits: 14, omittingEmptySubsequences: false).suffix(2)
        }
        let near = try row()
        let color = try #require(Color(String(near[0])))
        #expect(zip(color.bytes, [0x8C, 0x5A, 0x28]).allSatisfy { abs($0 - $1) <= 2 })
        #expect(near[1].hasSuffix(" Clock Street, Exampleton\""))
        #expect(try row("driver.taxi.shift=[900, 900]")[1].isEmpty)
    }

    @Test func anExtractOfAnotherPlaceIsAWarning() throws {
        let elsewhere = "map.osm=" + Repository.path("Tests/Fixtures/village.osm")
        let errors = try curbside(["trace", demo, "--set", elsewhere]).errors
        #expect(errors.contains("village.osm: nothing in it is near"))
        #expect(errors.contains("39.462, -0.359"))
        #expect(try !curbside(["trace", demo]).errors.contains("warning"))
    }

    @Test func tilesAreFetchedOnlyForAMapAndAFailedOneIsAWarning() throws {
        let server = try TileServer()
        func export(_ kind: String, _ settings: String...) throws -> (errors: String, corner: [UInt8]) {
            let changes = (["map.tiles=" + server.template(kind)] + settings).flatMap { ["--set", $0] }
            let out = scratch.path("frame.png")
            let outcome = try curbside(["export", demo, "--at", "0", "--force", "-o", out] + changes)
            try #require(outcome.status == 0, "\(outcome.errors)")
            let corner = try ffmpeg("-i", out, "-vf", "crop=1:1:1020:525", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
            return (outcome.errors, corner)
        }
        _ = try export("good", "hud.map=false")
        #expect(server.requests.isEmpty)

        // The server's tiles have their own numbers as their colour.
        let corner = try export("good").corner.map(Int.init)
        let served = server.requests.map { $0.prefix { $0 != "." }.split(separator: "/").compactMap { Int($0) } }
        #expect(served.map { $0.map { $0 % 256 } }.contains(corner))

        let errors = try export("absent").errors
        #expect(errors.contains("warning"))
        #expect(errors.contains("HTTP 404"))
        #expect(!errors.contains("secret"))
    }
}
