import Export
import Foundation
import SceneFile
import Settings
import Support
import TestSupport
import Testing

/// Crops, bars and comparisons, held against FFmpeg's filters on a plain export.
struct ShapeTests {
    private static let slopes = "geq=lum=40+X+Y/3:cb=90+X/2:cr=150-Y/2"

    private func studio(frames: Int = 2) throws -> Studio { try Studio(frames: frames, filter: Self.slopes) }

    @Test(
        arguments: [
            (Framing.Fit.crop, 50, 90, "crop=50:90:55:0"), (.crop, 160, 40, "crop=160:40:0:25"),
            (.pad, 160, 160, "pad=160:160:0:35"), (.pad, 202, 90, "pad=202:90:21:0"),
        ], ["png", "mkv"])
    func aFitIsThePlainPictureCutOrPadded(
        shape: (fit: Framing.Fit, width: Int, height: Int, filter: String), suffix: String
    )
        throws
    {
        let studio = try studio()
        // Colour at full resolution, so that an odd offset does not move its samples.
        func frame(_ options: inout ExportOptions) {
            if suffix == "png" { options.at = .zero } else { options.encoding.codec = "png" }
        }
        try studio.export("plain." + suffix, frame)
        try studio.export("fitted." + suffix) {
            frame(&$0)
            ($0.size, $0.fit) = (PixelSize(width: shape.width, height: shape.height), shape.fit)
        }
        let expected = try studio.pixels(of: "plain." + suffix, shape.filter)
        #expect(largestDifference(try studio.pixels(of: "fitted." + suffix), expected) <= 4)
    }

    @Test(arguments: ["-pix_fmt yuv420p10le -c:v ffv1 other.mkv", "-frames:v 1 other.png", "-frames:v 1 other.jpg"])
    func barsAreBlackWhateverTheFootage(recipe: String) throws {
        let (studio, words) = (try studio(), recipe.split(separator: " ").map(String.init))
        let other = studio.scratch.path(words[words.count - 1])
        try run(["ffmpeg", "-v", "error", "-i", studio.scratch.path("video.mp4")] + words.dropLast() + [other])
        try studio.export("plain.png", settings: ["video.file=" + other]) { $0.at = .zero }
        try studio.export("padded.png", settings: ["video.file=" + other]) {
            ($0.at, $0.size) = (.zero, PixelSize(width: 160, height: 160))
        }
        let expected = try studio.pixels(of: "plain.png", "pad=160:160:0:35")
        #expect(largestDifference(try studio.pixels(of: "padded.png"), expected) <= 4)
    }

    @Test func aPlateOfAnotherShapeIsPaddedToo() throws {
        let studio = try studio()
        try studio.export("plain.png") { ($0.at, $0.isPlate) = (.zero, true) }
        try studio.export("tall.png") {
            ($0.at, $0.isPlate, $0.size) = (.zero, true, PixelSize(width: 160, height: 160))
        }
        let expected = try studio.pixels(of: "plain.png", "pad=160:160:0:35")
        #expect(largestDifference(try studio.pixels(of: "tall.png"), expected) <= 4)
    }

    @Test func aSizeThatIsOnlyRoundedGetsNoBar() {
        let source = PixelSize(width: 1920, height: 1080)
        #expect(Framing(source, in: PixelSize(width: 854, height: 480), fit: .pad).isWhole)
        #expect(Framing(source, in: PixelSize(width: 860, height: 480), fit: .pad).footage.width == 853)
    }

    @Test func aFollowingCropIsAlikeInAStillAShardAndOneRun() throws {
        let studio = try studio(frames: 20)
        func export(_ name: String, _ change: (inout ExportOptions) -> Void) throws {
            // The car is near the footage's left edge, where a crop of the middle would lose it.
            try studio.export(name, settings: ["camera.heading=8"]) {
                ($0.size, $0.fit) = (PixelSize(width: 50, height: 90), .follow)
                change(&$0)
            }
        }
        try export("run/") { _ in }
        try export("part/") { $0.shard = Shard("2/2") }
        try export("still.png") { $0.at = .seconds(0.51) }
        let frame = try studio.scratch.bytes("run/000015.png")
        #expect(try studio.scratch.bytes("part/000015.png") == frame)
        #expect(try studio.scratch.bytes("still.png") == frame)
        let pixels = try studio.pixels(of: "still.png")
        let reds = stride(from: 0, to: pixels.count, by: 3).filter { pixels[$0] > pixels[$0 + 1] + 100 }
        // The car is 23 px long. All of it is there, a tenth of the width or more from each side.
        let columns = Set(reds.map { $0 / 3 % 50 })
        #expect(columns.count >= 21)
        #expect(columns.isSubset(of: 5..<45))
    }

    @Test(arguments: [160, 161])
    func eachHalfOfAComparisonIsItsOwnScene(width: Int) throws {
        let (studio, size) = (try studio(), PixelSize(width: width, height: 90))
        let change = "driver.red.color=blue"
        try studio.export("a.png") { ($0.at, $0.size) = (.zero, size) }
        try studio.export("b.png", settings: [change]) { ($0.at, $0.size) = (.zero, size) }
        let changes = [try Assignment(parsing: change)]
        try studio.export("both.png") { ($0.at, $0.size, $0.changes) = (.zero, size, changes) }
        // Halved colour is shared across the seam, so the two columns to each side of it are left out.
        func half(_ name: String, left: Int = 0) throws -> [Int] {
            try studio.pixels(of: name, "crop=\(width - 4):90:\(left + 2):0")
        }
        let (a, b) = (try half("a.png"), try half("b.png"))
        #expect(largestDifference(a, b) > 100)
        #expect(largestDifference(try half("both.png"), a) <= 4)
        #expect(largestDifference(try half("both.png", left: width), b) <= 4)
    }

    @Test func aComparedVideoIsTwiceAsWideAndCaptioned() throws {
        let (studio, changes) = (try studio(), [try Assignment(parsing: "scale.rule=life")])
        let settings = ["hud.show=true", "hud.status=false", "hud.labels=false"]
        try studio.export("plain.mp4", settings: settings)
        try studio.export("both.mp4", settings: settings) { $0.changes = changes }
        #expect(try ffprobe(studio.scratch.path("both.mp4"), "stream=width,height,nb_frames") == ["320,90,2"])
        let foot = try studio.pixels(of: "plain.mp4", "crop=10:4:75:84")
        for left in [75, 235] {
            #expect(largestDifference(try studio.pixels(of: "both.mp4", "crop=10:4:\(left):84"), foot) > 60)
        }
    }

    @Test func whatMakesNoSenseIsRefused() throws {
        let studio = try studio()
        try ffmpeg("-i", studio.scratch.path("video.mp4"), "-frames:v", "1", studio.scratch.path("photo.png"))
        let footage = [try Assignment(parsing: "video.file=" + studio.scratch.path("photo.png"))]
        let mask = [try Assignment(parsing: "camera.mask=" + studio.scratch.path("photo.png"))]
        let sliver = PixelSize(width: 16, height: 16000)
        #expect(refusal { try studio.export("a.mp4") { $0.changes = footage } }.contains("same footage"))
        #expect(refusal { try studio.export("a.mp4") { $0.fit = .crop } }.contains("needs a size"))
        #expect(refusal { try studio.export("a.mp4") { ($0.size, $0.fit) = (sliver, .crop) } }.contains("limit"))
        #expect(refusal { try studio.export("a.glb") { $0.size = sliver } }.contains("--size does not apply"))
        #expect(
            refusal { try studio.export("a.mov") { ($0.isPlate, $0.isOverlayOnly) = (true, true) } }.contains("leave"))
        let harm = refusal { try studio.export("photo.png") { ($0.at, $0.changes, $0.replaces) = (.zero, mask, true) } }
        #expect(harm.contains("one of the inputs"))
    }
}
