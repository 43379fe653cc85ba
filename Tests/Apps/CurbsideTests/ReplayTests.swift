import Curbside
import Foundation
import Support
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

    @Test func givesTheCameraTheRoadAndAPointsPixel() throws {
        let replay = try Replay(sceneFile: scene, overrides: ["camera.height=3", "camera.heading=90"])
        let camera = try #require(replay.camera(at: 2))
        #expect((camera.latitude, camera.longitude, camera.lens.model) == (50, 8, .pinhole))
        #expect(abs(camera.heading - 90) < 1e-9 && abs(camera.pitch) < 1e-9 && abs(camera.roll) < 1e-9)
        #expect(abs(camera.lens.focal.x - 138.564) < 0.001 && camera.lens.centre == [79.5, 44.5])
        // It faces east, so its right is south.
        #expect(isNear(camera.worldFromCamera.applied(to: [1, 2, 3]), [3, -1, -2]))
        // This place is 30 m east and 6 m south. A degree of longitude is 71,696 m there.
        let (latitude, longitude): (Double, Double) = (50 - 6.0 / 111_229, 8 + 30.0 / 71_696)
        let road = try #require(replay.roadPoint(latitude: latitude, longitude: longitude, at: 2))
        #expect(isNear(road, [30, -6, -3]))
        let pixel = try #require(replay.pixel(of: road, at: 2))
        #expect(abs(pixel.x - (79.5 + 27.713)) < 0.01 && abs(pixel.y - (44.5 + 13.856)) < 0.01)
        // The car is 30 m north, and faces east.
        #expect(try isNear(#require(replay.cars(at: 2).first).worldFromCar.applied(to: [1, 1, 2]), [2, 31, -2]))
        #expect(replay.pixel(of: [-1, 0, 0], at: 2) == nil && replay.pixel(of: [.nan, 0, 0], at: 2) == nil)
        #expect(replay.roadPoint(latitude: 91, longitude: 0, at: .nan) == nil && replay.solveReport == nil)
    }

    @Test func takesFixesFromMemoryInAnyOrder() throws {
        func northwards(from metres: Double, speed: Double) -> [LocationFix] {
            (0...9).reversed().map(Double.init).map {
                LocationFix(
                    time: Date(timeIntervalSince1970: 1_714_564_800 + $0),
                    latitude: 50 + (metres + speed * $0) / 111_229, longitude: 8)
            }
        }
        let drivers = ["red": northwards(from: 50, speed: 5), "new": northwards(from: 20, speed: 9)]
        let replay = try Replay(sceneFile: scene, riderFixes: northwards(from: 0, speed: 3), driverFixes: drivers)
        #expect(replay.cars(at: 4.5).map { "\($0.name) \($0.distance.rounded())" } == ["red 59.0", "new 47.0"])
        try replay.exportFrame(at: 2, to: scratch.path("frame.png"))

        let wild = LocationFix(time: .now, latitude: 100, longitude: 8)
        for (fixes, message) in [([wild], #"driverFixes["red"][0]: its time"#), ([], "holds no valid fix")] {
            let error = #expect(throws: CurbsideError.self) {
                try Replay(sceneFile: scene, driverFixes: ["red": fixes])
            }
            #expect(error?.description.contains(message) == true)
        }
    }

    @Test func loadingReportsItsProgressAndCanBeCancelled() throws {
        let seen = Locked<[Double]>([])
        func load(stoppingAt limit: Double) throws {
            _ = try Replay(sceneFile: scene) { _, share in
                seen.withLock { $0.append(share) }
                return share < limit
            }
        }
        try load(stoppingAt: 2)
        #expect(seen.withLock { $0.count > 2 && $0 == $0.sorted() && $0.last == 1 })
        let error = #expect(throws: CurbsideError.self) { try load(stoppingAt: 0.5) }
        #expect(error?.isCancellation == true)
        #expect(seen.withLock { $0.last == 0.5 })
    }

    private func isNear(_ a: SIMD3<Double>, _ b: SIMD3<Double>) -> Bool { ((a - b) * (a - b)).sum() < 1e-6 }

    @Test func aFrameInMemoryIsTheOneThatIsExported() throws {
        let replay = try Replay(sceneFile: scene)
        try replay.exportFrame(at: 2, to: scratch.path("frame.png"))
        let picture = try replay.picture(at: 2)
        #expect(try ffmpeg("-i", scratch.path("frame.png"), "-f", "rawvideo", "-pix_fmt", "rgba", "-") == picture.rgba)
        let door = 4 * (48 * picture.width + 80)
        // Plain grey footage has no black in it, so the red car is as pale as it would be in fog.
        #expect(Int(picture.rgba[door]) > Int(picture.rgba[door + 1]) + 20)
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
