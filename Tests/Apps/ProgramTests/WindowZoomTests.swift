import Geometry
import Support
import TestSupport
import Testing

struct WindowZoomTests {
    private let scratch = Scratch()

    @Test func theWheelMagnifiesAboutThePointerAndMarksStillLandOnTheirPixels() throws {
        let window = try OpenWindow(["play", try KerbScene.write(in: scratch)])
        try window.pause()
        let foot = try window.place(of: "foot of red")
        let whole = try #require(window.controls["picture"])
        let before = try #require(try window.redBox())
        let pointer = Vector2(foot.x.rounded() - 30, foot.y.rounded() - 20)
        func waitForFoot(at place: Vector2) throws {
            try window.wait("the car's foot at \(place)") { _ in
                window.controls["foot of red"].map { (Vector2($0[0] + 9, $0[1] + 9) - place).length < 1.5 } ?? false
            }
        }

        // Two notches double the size.
        try window.display.xdotool(["mousemove", pointer.x.fixed(0), pointer.y.fixed(0), "click", "4", "click", "4"])
        let magnified = pointer + (foot - pointer) * 2
        try waitForFoot(at: magnified)
        #expect(abs(try #require(try window.redBox()).size.x - 2 * before.size.x) < 12)

        // A drag moves the picture, and makes no mark.
        try window.drag(from: pointer - Vector2(150, 100), by: Vector2(-60, 40))
        try waitForFoot(at: magnified + Vector2(-60, 40))
        #expect(window.controls["mark on picture 0"] == nil)

        // Ten of the video's 160 pixels to the right of the middle, where the car stands.
        try window.drag(from: magnified + Vector2(-60, 40), by: Vector2(10 * 2 * whole[2] / 160, 0))
        try window.wait("the mark") { $0.message?.hasPrefix("Marked red") == true }
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        let mark = try #require(try scratch.text("scene.toml").firstMatch(of: /marks = \[\[\d+, ([\d.]+),/))
        #expect(abs((Double(mark.1) ?? 0) - 89.5) < 0.3)

        try window.click("fit")
        try window.wait("the whole picture") { _ in window.controls["picture"] == whole }
        try window.press("plus")
        try window.wait("a larger picture") { _ in window.controls["fit"] != nil }
        try window.press("0")
        try window.wait("the whole picture again") { _ in window.controls["fit"] == nil }
    }
}
