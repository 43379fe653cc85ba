import Platform
import Projects
import SceneFile
import Settings
import Support
import TestSupport
import Testing

@testable import Viewer

/// The empty window's work, with no window.
struct GatheringTests {
    private let scratch = Scratch()
    private let gathering = Gathering()
    private let scene: String

    init() throws { scene = try KerbScene.write(in: scratch) }

    private func drop(_ paths: String...) throws {
        gathering.take(paths)
        try #require(
            eventually {
                gathering.update()
                return !gathering.isBusy
            })
    }

    @Test func theSettingsThatCameWithTheLogsAreKept() throws {
        let (rider, red) = (try scratch.write("me.csv", KerbScene.log(metresNorth: 0)), scratch.path("red.csv"))
        var parts = SceneParts()
        parts.keys = [
            Assignment("hud.units", .text("imperial")), Assignment(.driver("jo", "log"), .text(red)),
            Assignment(.driver("jo", "label"), .text("Jo")), Assignment(.driver("gone", "log"), .text("gone.csv")),
        ]
        for path in [rider, red] { parts.add(try SceneParts.Part(reading: path)) }
        let settings = try parts.withRider.document.settings()
        #expect(settings.hud.units == .imperial && settings.drivers.map(\.label) == ["Jo"])
    }

    @Test func filesInAnyOrderMakeASceneThatIsSavedBesideTheVideo() throws {
        let rider = try scratch.write("logs/me.csv", KerbScene.log(metresNorth: 0))
        let twin = try scratch.write("logs/red.csv", KerbScene.log(metresNorth: 60))
        try drop(Repository.path("Assets/models/van.dae"), scratch.path("red.csv"), rider)
        try drop(rider, twin, scratch.path("video.mp4"))
        #expect(gathering.parts.undecided.count == 3)
        #expect(!gathering.parts.canPlay)
        gathering.change { $0.give(rider, to: .rider) }
        try drop()

        let player = try #require(gathering.player)
        #expect(player.placement.drivers.map { $0.car?.distance.rounded() } == [30, 60])
        player.perform(.quit)
        #expect(!player.isFinished)
        player.perform(.confirm)
        #expect(player.isFinished)
        let saved = try SceneDocument(path: scratch.path("video.toml")).settings()
        #expect(saved.drivers.map { "\($0.name) \(Paths.name(of: $0.model))" } == ["red van.dae", "red-2 sedan"])
        #expect(saved.rider.source.log == rider)
    }

    @Test func clipsGoInTheOrderOfTheirNumbersAndATaggedOneNeedsNoRider() throws {
        for name in ["clip9.mp4", "clip10.mp4"] {
            let tag = "location=+50.0000+008.0000/"
            try ffmpeg("-i", scratch.path("video.mp4"), "-c", "copy", "-metadata", tag, scratch.path(name))
        }
        try drop(scratch.path("clip10.mp4"), scratch.path("clip9.mp4"), scratch.path("red.csv"))
        #expect(gathering.player == nil)
        gathering.play()
        try drop()
        #expect(gathering.player?.project.video.files.map(Paths.name(of:)) == ["clip9.mp4", "clip10.mp4"])
        #expect(gathering.player?.project.settings.drivers.map(\.name) == ["red"])
    }

    @Test func eachFileThatCannotBeUsedIsNamedAndThenASceneOpens() throws {
        let bad = [
            ("cut.mp4", "not a video"), ("notes.txt", "shopping list"), ("car.glb", "glTF but no more"),
            ("broken.toml", "[video"),
        ]
        for (name, text) in bad {
            try drop(scratch.write(name, text))
            #expect(gathering.problems.map { $0.contains(name) } == [true], "\(gathering.problems)")
        }
        try drop(scratch.write("moved.toml", KerbScene.text.replacing("video.mp4", with: "gone.mp4")))
        #expect(gathering.problems.first?.contains("gone.mp4") == true)
        #expect(gathering.parts.all.isEmpty)

        try drop(scratch.path("video.mp4"), scratch.path("notes.txt"), scene)
        #expect(gathering.player?.name == "scene.toml")
        #expect(gathering.player?.message?.text.contains("notes.txt") == true)
    }
}
