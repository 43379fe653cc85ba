import Support
import TestSupport
import Testing

/// The Laps page, on the circuit demo. Its footage has 25 frames a second, and holds lap 2 from frame 31 and lap 3 from
/// frame 839 to frame 1628.
@Suite(.serialized) struct WindowLapsTests {
    private let scratch = Scratch()

    init() throws { try #require(try curbside(["demo", "circuit", "--unpack", scratch.folder]).status == 0) }

    @Test func aClickGoesToALapOrACornerOrMakesALapTheGhost() throws {
        let scene = "video.file = \"onboard.mp4\"\nrider.log = \"day.vbo\"\ncamera.attitude = \"course\"\n"
        let window = try OpenWindow(["play", try scratch.write("plain.toml", scene)])
        try window.pause()
        try window.click("lap 3")
        try window.wait("the third lap") { $0.laps == [3, 4] && abs($0.wanted - 839) <= 1 }
        try window.click("speed chart", across: 0.99)
        try window.wait("the lap's end") { (1600...1628).contains($0.wanted) }
        try window.click("corner 2")
        try window.wait("the second corner") { (860..<1200).contains($0.wanted) && $0.laps == [3, 4] }

        try window.click("compare lap 2")
        try window.wait("the ghost") { $0.laps == [3, 2] && $0.revision > 0 }
        try window.click("compare lap 1")
        try window.wait("another ghost") { $0.laps == [3, 1] }
        try window.click("lap 5")
        try window.wait("a lap that was not filmed") { $0.message == "Lap 5 is not in the video" && $0.laps == [5, 1] }
        try window.press("ctrl+s")
        try window.wait("the save") { $0.message?.hasPrefix("Saved") == true }
        let saved = try scratch.text("plain.toml")
        #expect(saved.contains("lap = 1") && saved.contains("\"Lap 1\"") && !saved.contains("ghost-2"), "\(saved)")
    }

    @Test func aLogAloneOpensOnItsLapsAndTakesAFriendsLog() throws {
        let window = try OpenWindow(["play", scratch.path("day.vbo")], isEmpty: true)
        try window.wait("the two best laps") { $0.laps == [3, 4] }
        try window.click("lap 2")
        try window.click("compare lap 1")
        try window.click("time lost chart", across: 0.99)
        try window.wait("the end of lap 2") { $0.laps == [2, 1] && abs(($0.cursor ?? 0) - 32.1) < 0.3 }

        try window.drop(scratch.write("friend.vbo", bytes: scratch.bytes("day.vbo")))
        try window.click("friend lap 2")
        try window.wait("the friend's lap") { $0.laps == [4, 2] }
        try window.press("q")
        #expect(try window.program.wait().status == 0)
    }
}
