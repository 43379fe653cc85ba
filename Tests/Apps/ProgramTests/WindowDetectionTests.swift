import Foundation
import Geometry
import Support
import TestSupport
import Testing

/// The camera of `KerbScene` has a focal length of 138.6 pixels, and faces north. The driver is logged as parked 20 m
/// ahead of it, facing north too.
struct WindowDetectionTests {
    private let scratch = Scratch()
    private let scene: String

    init() throws {
        scene = try KerbScene.write(in: scratch)
        try scratch.write("scene.toml", KerbScene.text.replacing("heading = 0", with: "heading = 0\nheight = 1.5"))
        let rows = (0...8).map { "2024-05-01T12:00:0\($0)Z,\(50 + 20.0 / 111_229),8,0\n" }
        try scratch.write("red.csv", "time,latitude,longitude,heading\n" + rows.joined())
    }

    /// The pixel, from the picture's corner, of a point that is so many metres east, north and above the ground.
    private func pixel(east: Double, north: Double, up: Double) -> Vector2 {
        Vector2(80 + 138.6 * east / north, 45 + 138.6 * (1.5 - up) / north)
    }

    /// The rows for a car of 1.8 × 4.6 × 1.45 m that is parked so many metres east of the logged place.
    private func rows(id: Int, east: Double) -> [String] {
        let corners = (0..<8).map {
            pixel(east: east + ($0 & 1 == 0 ? -0.9 : 0.9), north: $0 & 2 == 0 ? 17.7 : 22.3, up: $0 & 4 == 0 ? 0 : 1.45)
        }
        guard let box = Box(around: corners.map { Vector3($0, 0) }) else { return [] }
        return (1...80).map { "\($0),\(id),\(box.low.x),\(box.low.y),\(box.size.x),\(box.size.y),1,3,-1\n" }
    }

    @Test func oneClickOnACandidateSettlesItAndTheTimelineShowsThat() throws {
        try scratch.write("boxes.csv", (rows(id: 1, east: -2.5) + rows(id: 2, east: 2.5)).joined())
        let window = try OpenWindow(["play", scene, "--set", "detections.file=" + scratch.path("boxes.csv")])
        try window.pause()
        try window.drag(from: window.place(of: "timeline"), by: .zero)
        try window.wait("the middle of the video") { (39...41).contains($0.frame ?? 0) }
        let frame = try #require(window.state?.frame)
        let places = try ["candidate 0", "candidate 1"].map { try window.place(of: $0) }.sorted { $0.x < $1.x }
        #expect(window.controls["red in doubt 0"] != nil && window.controls["red seen 0"] == nil)

        try window.drag(from: places[1], by: .zero)
        try window.wait("the car to be seen") { _ in window.controls["red seen 0"] != nil }
        #expect(window.controls["candidate 0"] == nil && window.controls["red in doubt 0"] == nil)
        let picture = try #require(window.controls["picture"])
        let foot = try (window.place(of: "foot of red") - Vector2(picture[0], picture[1])) * (160 / picture[2])
        #expect((foot - pixel(east: 2.5, north: 20, up: 0)).length < 3, "\(foot)")

        try window.press("Home")
        try window.wait("the first frame") { $0.frame == 0 }
        try window.click("red mark \(frame)")
        try window.wait("the marked frame") { $0.frame == frame }
    }

    @Test func theButtonCanBeCancelledAndThenCarriesOnAndSetsTheFile() throws {
        let window = try OpenWindow(["play", scene], environment: scratch.standInDetector(["HANG_AT": "8"]))
        try window.pause()
        try window.click("tab cars")
        try window.click("detect")
        try #require(eventually { scratch.detectorLooks == 8 })
        try window.click("Cancel")
        try window.wait("the stop") { $0.message?.hasSuffix("was stopped") == true }
        #expect(!scratch.exists("scene-boxes.csv"))

        // The video takes 11 looks, so the detector does not come to hang again if it carries on.
        try window.click("detect")
        try window.wait("the boxes") { $0.message?.hasPrefix("scene-boxes.csv is now detections.file") == true }
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        #expect(try scratch.text("scene.toml").contains("file = \"scene-boxes.csv\""))
        // There is nothing to find in this footage, and the scene must load all the same.
        #expect(try curbside(["trace", scene]).status == 0)
    }
}
