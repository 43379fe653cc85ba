import Curbside
import Foundation
import TestSupport
import Testing

/// Through the public interface alone, as another package sees it.
struct ReplayTests {
    let scratch = Scratch()
    let scene: String

    init() throws { scene = try KerbScene.write(in: scratch) }

    @Test func tellsWhereACarIs() throws {
        let replay = try Replay(sceneFile: scene, overrides: ["camera.height=3"])
        #expect((replay.width, replay.height, replay.duration, replay.frameTimes.count) == (160, 90, 8, 80))
        #expect(replay.warnings.isEmpty)
        #expect(replay.notes.contains { $0.contains("video.start") })
        let car = try #require(replay.cars(at: 2).first)
        #expect(car.name == "red")
        #expect(car.isInView)
        #expect(car.speed == 0)
        #expect(car.scale == 1)
        #expect(abs(car.distance - 30) < 0.01)
        #expect(abs(car.longitude - 8) < 1e-9)
        #expect(abs((car.heading ?? 0) - 90) < 1e-4)
        // 60° across 160 px is a focal length of 138.564 px.
        let pixel = try #require(car.pixel)
        #expect(abs(pixel.x - 79.5) < 0.01)
        #expect(abs(pixel.y - (44.5 + 13.856)) < 0.01)
    }

    @Test func aFrameInMemoryIsTheOneThatIsExported() throws {
        let replay = try Replay(sceneFile: scene)
        try replay.exportFrame(at: 2, to: scratch.path("frame.png"))
        let picture = try replay.picture(at: 2)
        #expect(try ffmpeg("-i", scratch.path("frame.png"), "-f", "rawvideo", "-pix_fmt", "rgba", "-") == picture.rgba)
        let door = 4 * (48 * picture.width + 80)
        #expect(Int(picture.rgba[door]) > Int(picture.rgba[door + 1]) + 40)
        #expect(try replay.picture(at: 2, overlayOnly: true).rgba[3] == 0)
    }

    @Test func aFrameIsPaddedAndUntaggedUnlessAskedOtherwise() throws {
        let (replay, path) = (try Replay(sceneFile: scene), scratch.path("frame.jpg"))
        var settings = Replay.ExportSettings()
        (settings.size, settings.force) = ((160, 160), true)
        func export() throws -> (isCornerBlack: Bool, latitude: String) {
            try replay.exportFrame(at: 2, to: path, settings: settings)
            let corner = try ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-")[0]
            return (corner < 5, try run(["exiftool", "-n", "-T", "-GPSLatitude", path]).output)
        }
        #expect(try export() == (true, "-\n"))
        (settings.fit, settings.geotag) = (.stretch, true)
        #expect(try export() == (false, "50\n"))
    }

    @Test func exportsARangeAndReplacesOnlyWhenForced() throws {
        let replay = try Replay(sceneFile: scene)
        let path = scratch.path("out.mp4")
        var settings = Replay.ExportSettings()
        (settings.from, settings.to, settings.size) = (1, 2, (320, 180))
        try replay.export(to: path, settings: settings)
        #expect(try ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-").count == 10 * 320 * 180)
        #expect(throws: CurbsideError.self) { try replay.export(to: path, settings: settings) }
        settings.force = true
        #expect(try replay.export(to: path, settings: settings).isEmpty)
    }

    @Test func aCancelledExportLeavesNoFile() throws {
        let error = #expect(throws: CurbsideError.self) {
            try Replay(sceneFile: scene).export(to: scratch.path("out.mp4")) { _ in false }
        }
        #expect(error?.isCancellation == true)
        #expect(!scratch.exists("out.mp4"))
    }

    @Test func wildArgumentsAreErrorsRatherThanTraps() throws {
        let replay = try Replay(sceneFile: scene)
        #expect(throws: CurbsideError.self) { try replay.picture(at: .infinity) }
        for (size, crf) in [((0, 0), 20.0), ((.max, .max), 20), ((-4, 16), 20), ((16, 16), .nan), ((16, 16), 1e300)] {
            var settings = Replay.ExportSettings()
            (settings.size, settings.crf, settings.to) = (size, crf, 0.2)
            #expect(throws: CurbsideError.self) { try replay.export(to: scratch.path("out.mp4"), settings: settings) }
        }
        let error = #expect(throws: CurbsideError.self) { try Replay(settings: ["video.file=missing.mp4"]) }
        #expect(error?.description.hasPrefix("missing.mp4: no such file") == true)
        #expect(error?.isCancellation == false)
    }
}
