import Foundation
import Geometry
import Planning
import Platform
import Projects
import SceneFile
import Settings
import Support
import TestSupport
import Testing

@testable import Viewer

/// Commands, with no window.
struct PlayerTests {
    private let scratch = Scratch()
    private let player: Player

    init() throws { player = try Player(OpenedScene(SceneDocument(path: try KerbScene.write(in: scratch)))) }

    private var car: PlacedCar? { player.placement.drivers.first?.car }

    private func press(_ keys: Keystroke...) {
        for key in keys {
            KeyMap.command(for: key).map(player.perform)
            player.editor.endStep()
        }
    }

    /// Runs the player's loop until it is idle and the condition holds.
    private func settles(_ condition: () -> Bool = { true }) -> Bool {
        eventually {
            player.update(at: .uptime)
            return !player.loading.isBusy && player.jobs.isEmpty && condition()
        }
    }

    @Test func keysStepAndSkipAndStopAtTheEnds() {
        #expect(player.playback.isPlaying)
        press(Keystroke(.right), Keystroke(.right), Keystroke(.left))
        #expect(!player.playback.isPlaying)
        #expect(player.playback.frame == 1)
        press(Keystroke(.right, shift: true))
        #expect(player.playback.frame == 51)
        press(Keystroke(.right, shift: true), Keystroke(.right))
        #expect(player.playback.frame == 79)
        press(Keystroke(.home), Keystroke(.left), ">", ">", ">")
        #expect(player.playback.frame == 0)
        #expect(player.playback.speed == 4)
    }

    @Test func aNudgeIsSavedAsOneNewLineAndCanBeUndoneAfterwards() throws {
        press("]", "[")
        #expect(!player.editor.document.hasUnsavedChanges)
        press("]", "]", .control("s"))
        #expect(try scratch.text("scene.toml") == KerbScene.text.replacing("00Z\n", with: "00Z\noffset = 0.2\n"))
        press(.control("z"))
        #expect(player.editor.document.hasUnsavedChanges)
        #expect(settles { player.project.scene.clock.offset == .seconds(0.1) })
    }

    @Test func syncedFramesKeepTheirTimesAndTheClockRunsStraightBetweenThem() {
        let start = player.project.scene.clock.start
        func seconds(at time: Double) -> Double {
            (player.project.scene.clock.instant(at: .seconds(time)) - start).seconds
        }
        for (frame, offset) in [(10, 0.5), (50, 0.4)] {
            player.perform(.step(frames: 1))
            player.perform(.seek(frame: frame))
            player.perform(.set("video.offset", .number(offset)))
            #expect(settles())
            player.perform(.addSyncPoint)
            #expect(settles())
        }
        #expect(player.editor.settings.video.offset == 0)
        #expect([1, 3, 5].map(seconds) == [1.5, 3.7, 5.9])
    }

    @Test func aConstantSelectsItsRuleInOneStep() {
        player.perform(.set("scale.rule", .text("life")))
        player.editor.endStep()
        player.perform(.set("scale.min", .number(5)))
        #expect(settles { car?.scale == 5 })
        #expect(player.editor.settings.scale.rule == .distance)
        #expect(player.editor.settings.scale.max == 5)
        press(.control("z"))
        #expect(player.editor.settings.scale.rule == .life)
        #expect(player.editor.settings.scale.max == 3)
    }

    @Test func resetGoesToTheSavedValueAndThenToTheDefault() {
        player.perform(.set("camera.fov", .number(90)))
        player.perform(.reset("camera.fov"))
        #expect(!player.editor.document.hasUnsavedChanges)
        player.perform(.reset("camera.fov"))
        #expect(player.editor.settings.camera.fov == nil)
    }

    @Test func aBadValueIsRefusedByName() {
        player.perform(.set("camera.height", .text("tall")))
        #expect(player.message?.isError == true)
        #expect(player.message?.text.contains("camera.height") == true)
        #expect(!player.editor.document.hasUnsavedChanges)
        #expect(!player.editor.canUndo)
    }

    @Test func quittingWithChangesAsksAndAFailedSaveDoesNotQuit() throws {
        press("]", "q", "q", "]")
        #expect(player.question != nil)
        #expect(!player.isFinished)
        #expect(player.editor.settings.video.offset == 0.1)
        try scratch.write("scene.toml", "[video")
        press(Keystroke(.enter))
        #expect(!player.isFinished)
        #expect(player.message?.isError == true)
        press("q", "n")
        #expect(player.isFinished)
        #expect(try scratch.text("scene.toml") == "[video")
    }

    @Test func editsOnDiskShowAndBrokenOnesKeepTheLastGoodScene() throws {
        player.perform(.set("camera.yaw", .number(3)))
        player.perform(.set("camera.fov", .number(70)))
        try scratch.write("red.csv", KerbScene.log(metresNorth: 50))
        #expect(settles { abs((car?.distance ?? 0) - 50) < 0.01 })

        try scratch.write("scene.toml", KerbScene.text.replacing("fov", with: "fvo"))
        #expect(settles { player.problem?.contains("camera.fvo") == true })
        try scratch.write("scene.toml", KerbScene.text.replacing("fov = 60", with: "fov = 40"))
        #expect(settles { player.problem == nil && player.project.settings.camera.fov == .degrees(40) })
        #expect(player.project.settings.camera.mounting.heading == .degrees(3))

        try scratch.write("red.csv", "nonsense")
        #expect(settles { player.problem?.contains("red.csv") == true })
        #expect(abs((car?.distance ?? 0) - 50) < 0.01)
    }

    @Test func droppedFilesAreOpenedAsWhatTheyAre() throws {
        player.perform(.open(path: try scratch.write("notes.txt", "shopping list")))
        #expect(settles { player.message?.isError == true })
        #expect(!player.editor.document.hasUnsavedChanges)

        try ffmpeg("-f", "lavfi", "-i", "color=s=64x64:r=5:d=1", scratch.path("other.mp4"))
        let log = try scratch.write("more/red.csv", KerbScene.log(metresNorth: 70))
        for path in [log, Repository.path("Assets/models/van.dae"), scratch.path("other.mp4")] {
            player.perform(.open(path: path))
        }
        #expect(settles { player.question == .whoseLog(path: log) })
        press(Keystroke(.enter))
        #expect(settles { player.playback.lastFrame == 4 })
        #expect(
            player.project.settings.drivers.map { "\($0.name) \(Paths.name(of: $0.model))" } == [
                "red sedan", "red-2 van.dae",
            ])

        player.perform(.open(path: try scratch.write("next.toml", KerbScene.text)))
        #expect(settles { player.question != nil })
        player.perform(.alternative)
        #expect(settles { player.name == "next.toml" && player.playback.lastFrame == 79 })
    }

    @Test func aMarkTurnsTheCameraUntilTheCarStandsOnIt() {
        player.perform(.addMark(Vector2(10, 10)))
        player.perform(.addMark(Vector2(100, 60)))
        #expect(player.marks.count == 1)
        #expect(!player.playback.isPlaying)
        player.perform(.fitMarks)
        #expect(settles { car?.pixel.map { ($0 - Vector2(100, 60)).length < 3 } == true })
        press(.control("z"))
        #expect(!player.editor.document.hasUnsavedChanges)
    }

    @Test func aDraggedCarIsMarkedAndUndoLetsItGo() throws {
        let (target, driver) = (try #require(car?.pixel) + Vector2(12, 1), try #require(player.chosenDriver).name)
        player.perform(.setSavedMark(driver: driver, at: target))
        #expect(settles { car?.pixel.map { ($0 - target).length < 0.3 } == true })
        #expect(player.editor.document.editedKeys == [.driver(driver, "marks")])
        press(.control("z"))
        #expect(!player.editor.document.hasUnsavedChanges)
    }

    @Test func theMarkedRangeIsExportedAndReplacingAsksFirst() throws {
        for command in [.seek(frame: 33), .markIn(), .seek(frame: 37), .markOut(), .export] as [PlayerCommand] {
            player.perform(command)
        }
        #expect(settles())
        let luma = try ffmpeg(
            "-i", scratch.path("scene-export.mp4"), "-vf", "crop=2:2:0:0,extractplanes=y", "-f", "rawvideo", "-")
        #expect(luma.count == 5 * 4)
        #expect(abs(Int(luma[0]) - 93) <= 1)
        player.perform(.export)
        #expect(player.question == .replace(path: scratch.path("scene-export.mp4")))
        #expect(player.jobs.isEmpty)

        press(Keystroke(.escape), "s")
        #expect(settles())
        press("s")
        #expect(settles { scratch.exists("scene-000037.png") && scratch.exists("scene-000037-2.png") })
    }

    @Test func theTuningIsSavedWithUnsavedChanges() throws {
        for command in [.set("scale.pixels", .number(77)), .saveTuning] as [PlayerCommand] { player.perform(command) }
        #expect(settles { scratch.exists("scene-tuning.json") })
        #expect(try scratch.text("scene-tuning.json").contains(#""scale.pixels": 77"#))
    }

    @Test func theCommandLineHoldsTheRangeAndUnsavedChanges() {
        let commands: [PlayerCommand] = [
            .markIn(frame: 10), .markOut(frame: 19), .set("driver.red.label", .text("Jo's car")),
            .setExportPath("-a.mp4"),
        ]
        commands.forEach(player.perform)
        let typed = player.rangeExport.commandLine(scene: player.editor.document).joined(separator: " ")
        // The shell says what the words are.
        let words = try? run(["sh", "-c", "printf '%s\\n' " + typed]).output.split(separator: "\n").map(String.init)
        #expect(words?.prefix(4) == ["curbside", "export", scratch.path("scene.toml"), "--set"])
        #expect(words?.suffix(6) == ["--from", "1", "--to", "2", "-o", "./-a.mp4"])
        #expect(words.flatMap { try? Assignment(parsing: $0[4]) }?.value == .text("Jo's car"))
    }

    @Test func aCancelledExportLeavesNoVideoAndQuittingDuringOneAsks() {
        player.perform(.export)
        player.perform(.cancelJob(.export))
        press("q")
        #expect(player.question == .stopExport)
        #expect(settles { player.message?.text == "Exporting was stopped" })
        #expect(!scratch.exists("scene-export.mp4"))
    }

    @Test func theDefaultHeightIsKeptAsItOverrulesThePicture() {
        player.perform(.set("camera.height", .number(1.5)))
        player.perform(.set("light.shadow", .number(0.5)))
        #expect(player.editor.document.editedKeys == ["camera.height"])
    }

    @Test func theTimelineShowsAGap() throws {
        let rows = [0, 1, 2, 6, 7, 8].map { "2024-05-01T12:00:0\($0)Z,\(50.001 + Double($0) * 1e-4),8\n" }
        try scratch.write("red.csv", "time,latitude,longitude\n" + rows.joined())
        player.perform(.set("filter.gap", .number(3)))
        #expect(settles { player.project.driverLogs[0].log.fixes.count == 6 })
        let lane = Coverage.all(in: player.project)[1]
        #expect(
            lane.stretches.flatMap { [$0.lowerBound, $0.upperBound] }.map { ($0 * 80).rounded() } == [0, 20, 60, 80])
        #expect(lane.fixes == [0, 0.125, 0.25, 0.75, 0.875, 1])
    }
}
