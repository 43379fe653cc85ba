import Planning
import Projects
import SceneFile
import Settings
import Support
import TestSupport
import Testing

@testable import Viewer

struct ComparisonTests {
    private let scratch = Scratch()
    private let scene: String

    init() throws { scene = try KerbScene.write(in: scratch) }

    private func settles(_ player: Player, _ condition: () -> Bool = { true }) -> Bool {
        eventually {
            player.update(at: .uptime)
            return !player.loading.isBusy && player.jobs.isEmpty && player.comparison?.isSettled != false && condition()
        }
    }

    private func heldCar(_ player: Player) -> PlacedCar? {
        player.comparison?.project.scene.placement(at: .zero).drivers.first?.car
    }

    @Test func aIsWhatWasHeldEvenBeforeItLoadedAndGoingBackCanBeUndone() throws {
        let player = try Player(OpenedScene(SceneDocument(path: scene)))
        let commands: [PlayerCommand] = [
            .set("scale.min", .number(2.5)), .holdAsA, .set("scale.min", .number(5)), .unset("camera.fov"),
        ]
        commands.forEach(player.perform)
        #expect(settles(player))
        #expect(heldCar(player)?.scale == 3)
        #expect(player.placement.drivers.first?.car?.scale == 5)
        #expect(player.differences == ["camera.fov", "scale.max", "scale.min"])

        player.perform(.returnToA)
        #expect(player.editor.settings.scale.min == 2.5)
        #expect(player.differences.isEmpty)
        player.perform(.undo)
        #expect(player.differences == ["camera.fov", "scale.max", "scale.min"])
        player.perform(.dropA)
        #expect(player.comparison == nil)
    }

    @Test func aFollowsItsFilesAndGoesWithItsFootage() throws {
        let player = try Player(OpenedScene(SceneDocument(path: scene)))
        player.perform(.holdAsA)
        player.perform(.set("driver.red.log", .text(try scratch.write("far.csv", KerbScene.log(metresNorth: 90)))))
        #expect(settles(player))
        try scratch.write("red.csv", KerbScene.log(metresNorth: 50))
        #expect(settles(player) { abs((heldCar(player)?.distance ?? 0) - 50) < 0.01 })

        try ffmpeg("-f", "lavfi", "-i", "color=s=64x64:r=5:d=1", scratch.path("other.mp4"))
        player.perform(.open(path: scratch.path("other.mp4")))
        #expect(settles(player) { player.playback.lastFrame == 4 })
        #expect(player.comparison == nil)
    }

    @Test func aOutlastsASaveThatMovesTheScene() throws {
        let kept = Scratch()
        let player = try Player(OpenedScene(SceneDocument(path: scene)), keepAs: kept.path("copy"))
        for command in [.holdAsA, .set("camera.fov", .number(40)), .save] as [PlayerCommand] { player.perform(command) }
        #expect(settles(player))
        #expect(player.differences == ["camera.fov"])
        player.perform(.returnToA)
        #expect(player.editor.settings.video.files == [kept.path("copy/video.mp4")])
    }
}
