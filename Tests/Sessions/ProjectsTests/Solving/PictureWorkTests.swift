import Geometry
import Planning
import Platform
import Settings
import Support
import Synchronization
import TestSupport
import Testing

@testable import Projects

/// The loader as the window uses it, on a still picture that is panned across by 4 pixels a frame.
struct PictureWorkTests {
    private let scratch = Scratch()
    private let loader = ProjectLoader()

    init() throws {
        try film("pan.mp4", "trim=end_frame=1,loop=25:1,setpts=N/25/TB,crop=320:180:200+4*n:250")
        loader.picture.state.withLock { $0.cacheFolder = scratch.path("cache") }
        loader.waitsForPicture = false
    }

    private func film(_ name: String, _ filter: String, _ crf: String = "23") throws {
        try ffmpeg(
            "-i", Repository.path("Assets/demo/video.mp4"), "-vf", filter, "-r", "25", "-frames:v", "26", "-preset",
            "ultrafast", "-crf", crf, scratch.path(name))
    }

    private func load(_ video: String = "pan.mp4", focal: Double = 5000, method: String = "auto") throws -> Project {
        try loader.load(
            SceneSettings([
                Assignment("video.file", .text(scratch.path(video))), Assignment("camera.fx", .number(focal)),
                Assignment("rider.position", .list([.number(48), .number(11)])),
                Assignment("camera.heading", .number(0)), Assignment("camera.attitude", .text(method)),
            ]))
    }

    /// How far the camera has turned after a second, in pixels at that focal length.
    private func turn(of project: Project, focal: Double = 5000) -> Double {
        project.scene.placement(at: .seconds(1)).camera.attitude.heading.signed.radians * focal
    }

    private func awaitAnalysis() throws { try #require(eventually { loader.pictureProgress == nil }) }

    @Test func aLoadReturnsAtOnceAndThePictureFollows() throws {
        let first = try load()
        #expect(turn(of: first) == 0)
        #expect(first.notes.contains { $0.text.contains("until the picture is analysed") })
        try awaitAnalysis()
        #expect(loader.pictureRevision == 1)
        #expect(abs(turn(of: try load()) - 100) < 1)
        #expect(loader.pictureProgress == nil)
        #expect(loader.pictureRevision == 1)
    }

    @Test func aFailedReadLeavesNothingInTheCache() throws {
        loader.waitsForPicture = true
        try film(
            "pan.mp4", "trim=end_frame=1,loop=25:1,setpts=N/25/TB,crop=320:180:200+4*n:250,noise=alls=12:allf=t", "1")
        let (project, whole) = (try load(method: "fixed"), try scratch.bytes("pan.mp4"))
        let request = project.sources.pictureRequest(during: project.timeRange, prior: nil)
        let path = scratch.path("pan.mp4")
        let cutting = Monitor(progress: { _, _ in _ = try? run(["truncate", "-s", "\(whole.count / 2)", path]) })
        #expect(throws: Failure.self) { try loader.picture.motion(for: request, monitor: cutting) }
        #expect(scratch.names(in: "cache") == [])

        try scratch.write("pan.mp4", bytes: whole)
        #expect(abs(turn(of: try load()) - 100) < 1)
    }

    @Test func theLastAnswerStandsInWhileAnotherLensIsSolved() throws {
        _ = try load()
        try awaitAnalysis()
        #expect(abs(turn(of: try load(focal: 8000)) - 100) < 1)
        try awaitAnalysis()
        #expect(abs(turn(of: try load(focal: 8000), focal: 8000) - 100) < 1)
    }

    @Test func anotherVideosAnswerNeverStandsIn() throws {
        _ = try load()
        try awaitAnalysis()
        try film("blank.mp4", "scale=320:180,drawbox=t=fill:c=gray")
        #expect(turn(of: try load("blank.mp4")) == 0)
        try awaitAnalysis()
        let warning = try load("blank.mp4", method: "picture").notes.first { $0.level == .warning }
        #expect(warning?.text.contains("too few corners can be followed") == true)
    }

    @Test func workThatWasStoppedStartsAgain() throws {
        _ = try load()
        loader.stopPictureWork()
        #expect(loader.pictureProgress == nil)
        _ = try load()
        try awaitAnalysis()
        #expect(abs(turn(of: try load()) - 100) < 1)
    }

    @Test func otherMethodsAnalyseNothing() throws {
        #expect(turn(of: try load(method: "fixed")) == 0)
        #expect(loader.pictureProgress == nil)
        #expect(!scratch.exists("cache"))
    }
}
