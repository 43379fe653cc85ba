import Export
import Planning
import Projects
import Renderer
import Support
import TestSupport
import Testing
import Video

/// An export blends patches into the decoded frame. The window draws over the whole of it.
struct TwoPathsTests {
    @Test func patchesAndTheWholeFrameGiveOnePicture() throws {
        let studio = try Studio(frames: 12, filter: "scale=640:360,lutyuv=y=70+val/2:u=110:v=150")
        let settings = ["arrow.show=true", "hud.show=true", "hud.map=true", "hud.color=true", "driver.red.trail=2"]
        let project = try studio.project(settings)
        let footage = DecodedFootage(project.video)
        let plan = project.scene.plan(
            at: project.video.frameTimes[11],
            observations: try footage.observations(ofFrame: 11, by: [FrameObserver(project)], size: project.video.size)[
                0])
        let background = try footage.frame(at: 11).rgba(size: project.video.size)
        let renderer = try Renderer()
        renderer.models = project.models
        let window = try renderer.picture(of: plan, over: background)
        #expect(zip(window.bytes, background.bytes).count { $0 != $1 } > 10_000)

        let still = try project.picture(at: project.video.frameTimes[11])
        #expect(largestDifference(still.bytes.map(Int.init), window.bytes.map(Int.init)) <= 2)

        // Video has colour at half the resolution, so FFmpeg takes the window's picture there, and planes are compared.
        try studio.export("a.mkv", settings: settings) { ($0.from, $0.encoding.codec) = (.seconds(0.35), "ffv1") }
        let planes = try ffmpeg("-i", studio.scratch.path("a.mkv"), "-f", "rawvideo", "-")
        let expected = try ffmpeg(
            "-i", studio.scratch.write("window.png", bytes: window.png(keepsAlpha: false)), "-sws_flags",
            "area+accurate_rnd+full_chroma_inp", "-pix_fmt", "yuv420p", "-f", "rawvideo", "-")
        #expect(largestDifference(planes.map(Int.init), expected.map(Int.init)) <= 3)
    }
}
