import Foundation
import Support
import TestSupport
import Testing

/// The window that opens with no scene.
@Suite(.serialized) struct WindowStartTests {
    private let scratch = Scratch()
    private let entry = Repository.path("Assets/desktop/curbside.desktop")

    private func entryValue(_ key: String) throws -> String {
        let lines = try String(contentsOfFile: entry, encoding: .utf8).split(separator: "\n")
        return String(try #require(lines.first { $0.hasPrefix(key + "=") }).dropFirst(key.count + 1))
    }

    @Test func itSaysWhatItNeedsUntilDroppedFilesMakeAScene() throws {
        _ = try KerbScene.write(in: scratch)
        let rider = try scratch.write("my ride é.csv", KerbScene.log(metresNorth: 0))
        let window = try OpenWindow(["play"], isEmpty: true)
        #expect(window.state?.message == "Still needed: a video, the rider's log and a driver's log.")

        try window.drop(scratch.write("notes.txt", "shopping list"), rider)
        try window.wait("the refusal") { $0.problem?.contains("notes.txt") == true }
        try window.click(rider + " rider")
        try window.drop(scratch.path("video.mp4"))
        try window.wait("the video") { $0.message == "Still needed: a driver's log." }
        try window.drop(scratch.path("red.csv"))
        try window.wait("the player") { $0.frame != nil }
        try window.press("ctrl+s", "q")
        #expect(try window.program.wait().status == 0)
        let saved = try scratch.text("video.toml")
        #expect(saved.contains("[rider]\nlog = \"my ride é.csv\""))
        #expect(saved.contains("[driver.red]\nlog = \"red.csv\""))
    }

    @Test func theDesktopEntryOpensAWindowOfItsClassThatShowsAFault() throws {
        #expect(try run(["desktop-file-validate", entry]).output.isEmpty)
        let broken = try scratch.write("broken.toml", "[video")
        let words = try entryValue("Exec").split(separator: " ").dropFirst().map { $0 == "%F" ? broken : String($0) }
        let window = try OpenWindow(words, isEmpty: true)
        #expect(window.state?.problem?.contains("broken.toml") == true)
        #expect(try !window.display.xdotool(["search", "--class", "^\(entryValue("StartupWMClass"))$"]).isEmpty)
        #expect(FileManager.default.fileExists(atPath: Repository.path("Assets/desktop/\(try entryValue("Icon")).svg")))
    }

    @Test(arguments: [[], ["a.mp4", "b.gpx"]]) func withNoDisplayItSaysSo(files: [String]) throws {
        let outcome = try curbside(["play"] + files)
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("no display"))
    }

    @Test func aSceneThatIsNamedAloneStillFailsInTheTerminal() throws {
        let outcome = try curbside(["play", scratch.write("broken.toml", "[video")])
        #expect(outcome.errors.contains("broken.toml"))
        #expect(try curbside(["play", "a.toml", "b.gpx", "--set", "hud.show=false"]).status == 2)
    }
}
