import Foundation
import Geometry
import Live
import Planning
import Platform
import Projects
import SceneFile
import Settings
import Support
import TestSupport
import Testing
import Tracks
import Video

@testable import LiveSession

/// Live scenes at chosen instants, with no thread or clock.
struct LiveSceneBuilderTests {
    let scratch = Scratch()
    let start = Instant(unixSeconds: 1_800_000_000)
    let origin: Coordinate
    let frame: VideoFrame

    init() throws {
        origin = try #require(Coordinate(latitude: 49, longitude: 8))
        try ffmpeg("-f", "lavfi", "-i", "color=gray:s=64x48", "-frames:v", "1", scratch.path("still.png"))
        frame = try VideoSource(files: [scratch.path("still.png")]).reader().frame(at: 0)
    }

    /// Its camera is never opened.
    private func project(_ text: String) throws -> LiveProject {
        try LiveProject(
            SceneDocument(path: scratch.write("live.toml", text)), source: CaptureSource(files: ["/dev/video99"]),
            loader: ProjectLoader(), monitor: Monitor())
    }

    private func track(_ project: LiveProject, _ places: [(seconds: Double, offset: Vector2)]) -> LiveTrack {
        var track = LiveTrack(LiveTrack.Rules(filter: project.settings.filter, placement: project.settings.placement))
        for (seconds, offset) in places {
            let time = start + .seconds(seconds)
            _ = track.add(Fix(time: time, coordinate: origin.moved(by: offset)), at: time)
        }
        return track
    }

    private func placement(
        _ builder: inout LiveSceneBuilder, _ project: LiveProject, _ tracks: [Subject: LiveTrack], at seconds: Double
    )
        -> Placement
    {
        let lens = project.settings.camera.lens(for: frame.size)
        return builder.scene(of: project, lens: lens, over: frame, tracks: tracks, at: start + .seconds(seconds))
            .placement(at: .seconds(seconds))
    }

    @Test func theStatusGoesThroughItsFourStatesAndTheCameraFacesTheFirstDriver() throws {
        let project = try project("rider = { feed = '-', fixed = true }\ndriver.car.feed = '-'\nfilter.gap = 4\n")
        let tracks = [
            Subject.rider: track(project, [(1, .zero)]), .driver("car"): track(project, [(2, Vector2(30, 0))]),
        ]
        var builder = LiveSceneBuilder(start: start)
        let placements = [0.5, 1.5, 2.5, 7].map { placement(&builder, project, tracks, at: $0) }
        #expect(placements.map(\.status) == [.waitingForRider, .waitingForDriver, .tracking, .signalLost])
        #expect(placements.suffix(2).allSatisfy { abs($0.camera.attitude.heading.degrees - 90) < 0.01 })
    }

    @Test func aNegativeOffsetHoldsTheCarsBackForASlowPicture() throws {
        let project = try project("rider.position = [49, 8]\ndriver.car.feed = '-'\nvideo.offset = -2\n")
        let tracks = [Subject.driver("car"): track(project, [(1, Vector2(0, 30))])]
        var builder = LiveSceneBuilder(start: start)
        #expect(
            [2.9, 3.1].map { placement(&builder, project, tracks, at: $0).status } == [.waitingForDriver, .tracking])
        #expect(throws: Failure.self) { try self.project("rider.position = [49, 8]\nvideo.offset = 3600\n") }
    }

    @Test func aMatteIsSaidToHideNothing() throws {
        let project = try project("rider.position = [49, 8]\nocclusion.matte = 'matte.mp4'\n")
        #expect(project.notes.contains { $0.text.contains("only a camera.mask image") })
    }

    /// Anticlockwise round a circle of 100 m from the origin, heading north at first.
    private func circuit(_ laps: Double) -> Vector2 {
        Vector2(100 * cos(2 * .pi * laps) - 100, 100 * sin(2 * .pi * laps))
    }

    private func writeGhost() throws {
        let rows = (0...500).map { step in
            let place = origin.moved(by: circuit(Double(step) / 300 - 0.25))
            return "\(1_600_000_000 + Double(step) / 10),\(place.latitude),\(place.longitude)\n"
        }
        try scratch.write("ghost.csv", "time,latitude,longitude\n" + rows.joined())
    }

    @Test func aLogFromAnotherDayPlaysFromTheFirstPicture() throws {
        try writeGhost()
        let project = try project("rider.position = [49, 8]\ndriver.ghost.log = 'ghost.csv'\n")
        var builder = LiveSceneBuilder(start: start)
        #expect(try #require(placement(&builder, project, [:], at: 7.5).drivers[0].car).distance < 0.5)
    }

    @Test func aLapGhostStartsWhenTheRiderCrossesTheLine() throws {
        try writeGhost()
        let project = try project(
            "rider.feed = '-'\nlaps.line = [49, 8]\ndriver.ghost = { log = 'ghost.csv', lap = 1 }\n")
        // The rider takes 40 s a lap, to the ghost's 30, and crosses the line at 4 s.
        var builder = LiveSceneBuilder(start: start)
        let ghosts = (0...70).map { step in
            let rider = track(project, (0...step).map { (Double($0) / 10, circuit((Double($0) / 10 - 4) / 40)) })
            return placement(&builder, project, [.rider: rider], at: Double(step) / 10).drivers[0].whereabouts
        }
        #expect(ghosts[38] == .waiting)
        #expect(try #require(ghosts[70].pose).coordinate.distance(to: origin.moved(by: circuit(0.1))) < 2)
    }

    @Test func aLapGhostWaitsForTheRidersLaunch() throws {
        try writeGhost()
        let project = try project(
            "rider.feed = '-'\nlaps.line = [49, 8]\ndriver.ghost = { log = 'ghost.csv', lap = 1 }\n")
        // The rider stands 2 m past the line until 5 s, and then accelerates at 4 m/s².
        var builder = LiveSceneBuilder(start: start)
        func place(_ time: Double) -> Vector2 { Vector2(0, 2 + 2 * max(time - 5, 0) * max(time - 5, 0)) }
        let ghosts = (0...80).map { step in
            let rider = track(project, (0...step).map { (Double($0) / 10, place(Double($0) / 10)) })
            return placement(&builder, project, [.rider: rider], at: Double(step) / 10).drivers[0].whereabouts
        }
        #expect(try #require(ghosts[45].pose).coordinate.distance(to: origin) < 1)
        // The ghost does 21 m a second, and a live track shows the launch up to a second late.
        #expect((42...63).contains(try #require(ghosts[80].pose).coordinate.distance(to: origin)))
    }

    @Test func theReplaySceneKeepsTheLookAndNothingSecret() throws {
        let project = try project(
            """
            # The password is hunter2.
            video = { file = "rtsp://me:hunter2@127.0.0.1/road", offset = -0.25 }
            rider.feed = "-"
            driver.van = { feed = "pusher", color = "blue", offset = 1 }
            driver.absent.feed = "pusher"
            driver.car.feed = "pusher"
            map.tiles = "http://127.0.0.1/{z}/{x}/{y}.png?key=hunter2"
            pusher.auth = "http://127.0.0.1/auth?token=hunter2"

            """)
        try ReplayScene(
            of: project, footage: scratch.path("clean.mp4"), recording: scratch.path("drive.jsonl"),
            recorded: [.rider, .driver("car"), .driver("van")], start: start,
            lens: project.settings.camera.lens(for: frame.size), width: 64, foundHeading: .degrees(30)
        ).write(to: scratch.path("replay.toml"))
        #expect(try !scratch.text("replay.toml").contains("hunter2"))
        let replay = try SceneDocument(path: scratch.path("replay.toml")).settings()
        #expect(replay.video.start == .at(start))
        #expect(replay.video.offset == -0.25)
        #expect(replay.camera.heading == .degrees(30))
        #expect(replay.drivers.map(\.name) == ["van", "car"])
        #expect(replay.drivers[0].offset == .seconds(1))
        #expect(replay.subjects.allSatisfy { $0.source.log == scratch.path("drive.jsonl") && $0.source.feed == nil })
    }
}
