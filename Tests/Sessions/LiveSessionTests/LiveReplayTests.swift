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
import Tracks
import Video

@testable import Live
@testable import LiveSession

struct LiveReplayTests {
    let scratch = Scratch()

    /// Runs a session's feeds and scenes on the real clock, and then replays its recording.
    @Test func liveMotionPlacesARecordedSessionsCarsWhereTheSessionDid() throws {
        let footage = scratch.path("clean.mp4")
        try ffmpeg("-f", "lavfi", "-i", "color=gray:s=64x48:r=1:d=2", footage)
        let frame = try VideoSource(files: [footage]).reader().frame(at: 0)
        let text = "rider.feed = '-'\ndriver.car.feed = '-'\ncamera = { fov = 70, heading = 5 }\nfilter.age = 600\n"
        let project = try LiveProject(
            SceneDocument(path: scratch.write("live.toml", text)), source: CaptureSource(files: ["/dev/video99"]),
            loader: ProjectLoader(), monitor: Monitor())
        let (pipe, clock, recorder) = (Pipe(), LiveClock(), try Recorder(path: scratch.path("drive.jsonl")))
        var plan = try LiveFeeds.Plan(project.settings, secret: nil)
        plan.input = pipe.fileHandleForReading.fileDescriptor
        let feeds = LiveFeeds(plan, clock: clock, recorder: recorder) { _ in }
        defer { feeds.stop() }

        let (lens, start) = (project.settings.camera.lens(for: frame.size), clock.now)
        var (builder, shown, random) = (LiveSceneBuilder(start: start), [Placement](), SeededRandom(seed: 3))
        for step in 0..<40 {
            // Every fix is late by a different time, so some arrive out of order. One is stale, and one is wild.
            let time = clock.now - .seconds(step == 9 ? 900 : 0.2 + abs(random.normal(0.08)))
            let north = 15 * (time - start).seconds + (step == 21 ? 5000 : 0) + random.normal(0.3)
            let members =
                step.isMultiple(of: 2)
                ? "\"role\": \"rider\", \"latitude\": \(49 + north / 111_200), \"heading\": \(step)"
                : "\"driver\": \"car\", \"latitude\": \(49.0003 + north / 111_200), \"speed\": 15, \"course\": \(step)"
            pipe.fileHandleForWriting.write(Data("{\"time\": \"\(time)\", \"longitude\": 8, \(members)}\n".utf8))
            func handled() -> Int { feeds.tallies.reduce(0) { $1.tally.dropped.values.reduce($0 + $1.tally.used, +) } }
            try #require(eventually { handled() > step })
            usleep(15_000)
            let (tracks, now) = (try feeds.snapshot().tracks, clock.now)
            let scene = builder.scene(of: project, lens: lens, over: frame, tracks: tracks, at: now)
            shown.append(scene.placement(at: now - start))
        }
        try recorder.finish()
        try ReplayScene(
            of: project, footage: footage, recording: recorder.path, recorded: recorder.subjects, start: start,
            lens: lens, width: 64, foundHeading: builder.foundHeading
        ).write(to: scratch.path("replay.toml"))

        /// The farthest that a replay puts the car from where the session did, in metres and in pixels.
        func worstMiss(_ motion: String) throws -> Double {
            let changes = [Assignment("placement.motion", .text(motion))]
            let document = try SceneDocument(path: scratch.path("replay.toml"), overrides: changes)
            let scene = try ProjectLoader().loadFromLogs(document.settings(), overlap: .optional).scene
            return shown.reduce(0) { worst, live in
                let replayed = scene.placement(at: live.videoTime)
                guard let car = live.drivers[0].car, let again = replayed.drivers[0].car else {
                    return live.status == replayed.status ? worst : .infinity
                }
                let corner = Vector3(2, 1, 0)
                let pixels = ((car.pixel ?? .zero) - (again.pixel ?? .zero)).length
                return max(worst, (car.worldFromModel * corner - again.worldFromModel * corner).length, pixels)
            }
        }
        #expect(shown.count { $0.status == .tracking } == 39)
        #expect(try worstMiss("live") < 0.002)
        #expect(try worstMiss("smooth") > 0.1)
    }
}
