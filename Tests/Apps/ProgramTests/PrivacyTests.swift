import Foundation
import TestSupport
import Testing

/// What an export's tags give away, as ExifTool reads them.
struct PrivacyTests {
    private let road = Roadside()

    /// The source has a GoPro's GPS track, and a phone's location tag as well.
    init() throws {
        try road.goPro()
        try run([
            "exiftool", "-q", "-overwrite_original", "-UserData:GPSCoordinates=51.5, -0.12",
            road.scratch.path("gopro.mov"),
        ])
        try road.car()
    }

    private func export(_ flags: String...) throws -> Subprocess.Outcome {
        let scene = ["export", "--video", "gopro.mov", "--driver", "car.csv"]
        return try road.call(scene + flags, set: ["camera.attitude=fixed", "camera.heading=12"])
    }

    /// The files whose tags, or whose tracks of data, tell a place or a direction.
    private func located(among names: [String]) throws -> [String] {
        let tags = try run(
            ["exiftool", "-json", "-ee", "-a", "-gps*", "-location*", "-location:all"] + names.map(road.scratch.path))
        let files = try #require(JSONSerialization.jsonObject(with: Data(tags.bytes)) as? [[String: Any]])
        try #require(files.count == names.count)
        return zip(names, files).filter { $1.count > 1 }.map(\.0)
    }

    @Test func noOutputTellsWhereTheCameraWas() throws {
        for name in ["a.mkv", "a.webm", "f%d.jpg", "f%d.png"] { _ = try export("--to", "1", "-o", name) }
        _ = try export("--at", "0", "-o", "a.jpg")
        _ = try export("--to", "1", "--overlay-only", "-o", "a.mov")
        for shard in 1...2 { _ = try export("--to", "2", "--shard", "\(shard)/2", "-o", "\(shard).mp4") }
        _ = try road.call(["join", "1.mp4", "2.mp4", "-o", "a.mp4"])
        let names = ["gopro.mov", "a.mkv", "a.webm", "f0.jpg", "f0.png", "a.jpg", "a.mov", "1.mp4", "a.mp4"]
        #expect(try located(among: names) == ["gopro.mov"])
    }

    @Test func geotagLocatesJPEGsAndIsRefusedElsewhere() throws {
        _ = try export("--to", "1", "--geotag", "-o", "f%d.jpg")
        let tags = ["-GPSLatitude", "-GPSLongitude", "-GPSImgDirection"]
        #expect(try run(["exiftool", "-n", "-T"] + tags + [road.scratch.path("f0.jpg")]).output == "51.5\t-0.12\t12\n")
        #expect(try export("--to", "1", "--resume", "-o", "f%d.jpg").errors.contains("cannot be resumed"))
        for name in ["a.mp4", "frames/", "a.glb"] {
            #expect(try export("--geotag", "-o", name).errors.contains("--geotag does not apply"))
        }
    }
}
