import Foundation
import Geometry
import Support
import TestSupport
import Testing

@Suite(.serialized) struct WindowTests {
    private let scratch = Scratch()

    private func savedNumbers(_ key: String) throws -> [Double] {
        let line = try #require(
            try scratch.text("scene.toml").split(separator: "\n").first { $0.hasPrefix(key + " =") })
        return line.split { "=[], ".contains($0) }.compactMap { Double($0) }
    }

    @Test func withNoDisplayItNamesExport() throws {
        let outcome = try curbside(["play", try KerbScene.write(in: scratch)])
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("no display"))
        #expect(outcome.errors.contains("curbside export"))
    }

    @Test func draggingACarsFootMarksItThere() throws {
        let window = try OpenWindow(["play", try KerbScene.write(in: scratch)])
        try window.pause()
        let before = try #require(try window.redBox())
        try window.drag(from: window.place(of: "foot of red"), by: Vector2(80, 0))
        try window.wait("the mark") { $0.message?.hasPrefix("Marked red here") == true }
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        #expect(abs(try #require(try window.redBox()).centre.x - before.centre.x - 80) < 8)
        #expect(try savedNumbers("marks").count == 3)
    }

    @Test func draggingAScaleSliderChangesTheCarsSize() throws {
        let window = try OpenWindow(["play", try KerbScene.write(in: scratch)])
        #expect(try window.display.focusWindow() == "scene.toml - curbside\n")
        try window.pause()
        let before = try #require(try window.redBox())

        // At 30 m the car is at life size under the legible rule, and at scale.max under the distance rule.
        let (start, end) = (
            try window.place(of: "scale.max", across: 0.55), try window.place(of: "scale.max", across: 0.7)
        )
        try window.drag(from: start, by: end - start)
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        let after = try #require(try window.redBox())
        let scale = try #require(try savedNumbers("max").first)
        #expect((3.5...5).contains(scale))
        // A little more than the scale, as the larger car's near side is nearer.
        #expect((scale * 0.95...scale * 1.2).contains(after.size.x / before.size.x))
        #expect(try scratch.text("scene.toml").hasPrefix(KerbScene.text))

        // A typed value counts when its page is left, and in it q and f are no commands. Then quitting asks first.
        try window.click("scale.max value")
        try window.press("q", "f", "BackSpace", "BackSpace", "2")
        try window.click("tab clock")
        try window.press("q")
        try window.click("dismiss")
        try window.wait("the question to go") { _ in window.controls["dismiss"] == nil }
        try window.press("q", "Return")
        #expect(try window.program.wait().status == 0)
        #expect(try savedNumbers("max") == [2])
    }

    @Test func itStepsBetweenLapsAndAGaugeCanBeDragged() throws {
        #expect(try curbside(["demo", "circuit", "--unpack", scratch.folder]).status == 0)
        let window = try OpenWindow(["play", scratch.path("scene.toml")])
        try window.pause()
        try window.press("Home", "period", "period")
        try window.wait("the third lap") { $0.message?.hasPrefix("Lap 3") == true && $0.frame == $0.wanted }
        // The footage has 25 frames a second, and the second lap, of 32.32 s, starts 1.24 s into it.
        #expect(abs(try #require(window.state?.frame) - 839) <= 1)

        let (from, area) = (try window.place(of: "g panel"), try #require(window.controls["picture"]))
        let middle = Vector2(area[0] + area[2] / 2, area[1] + area[3] / 2)
        try window.drag(from: from, by: middle - from)
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        #expect(try savedNumbers("place.g").map { ($0 * 10).rounded() } == [5, 5])
    }

    @Test func draggingTheBullseyeMovesTheRiderAndASmallMoveIsAClick() throws {
        let window = try OpenWindow(["play", try KerbScene.write(in: scratch)])
        try window.pause()
        let before = try #require(try window.redBox())
        try window.click("tab map")
        let (rider, pin) = (try window.place(of: "map rider"), try window.place(of: "map pin red"))

        try window.drag(from: rider, by: Vector2(3, 2))
        try window.drag(from: pin, by: Vector2(3, 2))
        _ = try window.place(of: "map callout")
        #expect(try window.place(of: "map rider") == rider)

        // The pin's head is 18 px over its place, 30 m from the rider. A third of that way east is 10 m.
        let step = ((rider.y - pin.y - 18) / 3).rounded()
        try window.drag(from: rider, by: Vector2(step, 0))
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        let position = try savedNumbers("position")
        // A degree of longitude is 71,696 m there.
        #expect(abs(position[0] - 50) < 1e-6)
        #expect(abs((position[1] - 8) * 71_696 - 10) < 0.5)

        // The car is now 10 m to the left at 30 m, and a 60° lens has a focal length of 0.866 widths.
        let after = try #require(try window.redBox())
        let width = try #require(window.controls["picture"]?[2])
        #expect(abs((before.centre.x - after.centre.x) / width - 0.866 / 3) < 0.03)
    }

    @Test func thePictureOnScreenIsTheOneThatIsExported() throws {
        let scene = [try KerbScene.write(in: scratch), "--set", "hud.show=true", "--set", "arrow.show=true"]
        let window = try OpenWindow(["play"] + scene)
        try window.pause()
        try window.press("Home", "Right", "Right", "Right")
        try window.wait("frame 3") { $0.frame == 3 && $0.wanted == 3 }
        let (shown, still) = (try window.picture(), scratch.path("still.png"))
        try run([Repository.program, "export"] + scene + ["--at", "0.3", "--size", "\(shown.size)", "-o", still])
        let exported = try ffmpeg("-i", still, "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        try #require(exported.count == shown.bytes.count)
        // The ring at the car's foot is the window's own.
        let corner = try #require(window.controls["picture"])
        let foot = try window.place(of: "foot of red") - Vector2(corner[0], corner[1])
        let differing = exported.indices.filter { abs(Int(exported[$0]) - Int(shown.bytes[$0])) > 3 }
        let places = differing.map { Vector2(Double($0 / 4 % shown.size.width), Double($0 / 4 / shown.size.width)) }
        #expect(places.count { ($0 - foot).length > 11 } == 0)
    }

    @Test func eachSideOfTheWipeIsTheExportOfItsOwnSettings() throws {
        let scene = [try KerbScene.write(in: scratch), "--set", "scale.min=3", "--set", "scale.rule=distance"]
        let window = try OpenWindow(["play"] + scene)
        try window.press("a")
        try window.click("scale.min value")
        try window.press("6", "Return")
        try window.wait("both sides in play") { $0.revision > 0 && $0.playing && window.controls["wipe"] != nil }
        try window.press("Right", "Home", "Right", "Right", "Right")
        try window.wait("frame 3") { $0.frame == 3 && !$0.playing }
        let area = try #require(window.controls["picture"])
        let size = PixelSize(width: Int(area[2]), height: Int(area[3]))
        let sides = try [[], ["--set", "scale.min=6", "--set", "scale.max=6"]].map { changes in
            let still = scratch.path("still-\(changes.count).png")
            try run(
                [Repository.program, "export"] + scene + changes + ["--at", "0.3", "--size", "\(size)", "-o", still])
            return try ffmpeg("-i", still, "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        }
        /// Counts the pixels that are not as they should be, in the band that holds the car but no caption or grip.
        func strays(left: [UInt8], right: [UInt8], divider: Double) throws -> Int {
            let shown = try window.picture()
            var count = 0
            for y in stride(from: size.height / 4, to: size.height * 3 / 4, by: 2) {
                // The ring at the car's foot is in the middle.
                for x in 0..<size.width where abs(Double(x) + area[0] - divider) > 3 && abs(x - size.width / 2) > 10 {
                    let (at, wanted) = ((y * size.width + x) * 4 + 1, Double(x) + area[0] < divider ? left : right)
                    if abs(Int(shown.bytes[at]) - Int(wanted[at])) > 3 { count += 1 }
                }
            }
            return count
        }

        let start = try window.place(of: "wipe")
        try window.drag(from: start, by: Vector2(60, 0))
        try window.wait("the divider") { _ in (window.controls["wipe"]?[0] ?? 0) > start.x + 45 }
        let divider = try window.place(of: "wipe").x
        #expect(abs(divider - start.x - 60) <= 1)
        #expect(try strays(left: sides[0], right: sides[1], divider: divider) == 0)
        #expect(try window.place(of: "caption A").x < divider)
        #expect(try window.place(of: "caption B").x > divider)

        let revision = try #require(window.state?.revision)
        try window.click("Back to A")
        try window.wait("A's settings") { $0.revision > revision }
        #expect(try strays(left: sides[0], right: sides[0], divider: divider) == 0)
        try window.press("ctrl+z", "d")
        try window.wait("B alone") { $0.revision > revision + 1 && window.controls["wipe"] == nil }
        #expect(try strays(left: sides[1], right: sides[1], divider: divider) == 0)
        #expect(sides[0] != sides[1])
    }

    @Test func itOpensBeforeTheAnalysisEndsAndThenFindsTheOffset() throws {
        let demo = Repository.path("Assets/demo/")
        try ffmpeg(
            "-i", demo + "video.mp4", "-vf", "fps=10,scale=320:180", "-preset", "ultrafast", scratch.path("small.mp4"))
        let changes = ["camera.attitude=picture", "video.offset=2", "hud.show=false"].flatMap { ["--set", $0] }
        let window = try OpenWindow(["play", demo + "scene.toml", "--video", scratch.path("small.mp4")] + changes)
        #expect(window.program.errors.contains("until the picture is analysed"))
        try window.pause()
        try window.wait("the analysis") { $0.message == "The picture has been analysed" && $0.revision > 0 }

        try window.click("tab clock")
        try window.click("Find the offset")
        _ = try window.place(of: "clock curves")
        let button = try #require(window.controls.keys.first { $0.hasPrefix("Use ") })
        // The demo's clocks agree.
        #expect(abs(try #require(Double(button.split(separator: " ")[1]))) < 0.15)
    }

    @Test func savingTheDemoKeepsACopyThatOutlivesIt() throws {
        let window = try OpenWindow(["demo"], folder: scratch.folder)
        try window.press("space", "bracketright", "ctrl+s", "q")
        #expect(try window.program.wait().status == 0)
        #expect(try scratch.text("curbside-demo/scene.toml").contains("\noffset = 0.0666"))
        #expect(try curbside(["inspect", scratch.path("curbside-demo/scene.toml")]).status == 0)
    }
}
