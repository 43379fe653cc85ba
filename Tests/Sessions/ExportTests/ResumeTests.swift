import Export
import Platform
import Support
import TestSupport
import Testing

struct ResumeTests {
    @Test func aStoppedVideoCarriesOnFromItsLastKeyframe() throws {
        // x264 puts a keyframe at least every 250 frames. With no car in view, the frames are quick to draw.
        let (studio, away) = (try Studio(frames: 330), ["camera.heading=180"])
        #expect(throws: Monitor.Cancelled.self) { try studio.export("a.mp4", settings: away, stopsAt: 0.95) }
        #expect(!studio.scratch.exists("a.mp4"))

        let log = try studio.scratch.text("red.csv")
        try studio.scratch.write("red.csv", log.replacing("50.00027", with: "50.00028"))
        #expect(refusal { try studio.export("a.mp4", settings: away) { $0.resumes = true } }.contains("has changed"))
        try studio.scratch.write("red.csv", log)
        #expect(refusal { try studio.export("a.mp4") { $0.resumes = true } }.contains("has changed"))

        #expect(try studio.export("a.mp4", settings: away) { $0.resumes = true }.contains("resuming with"))
        #expect(try studio.frames(in: "a.mp4") == Array(0..<330))
        #expect(try frameTimes(of: studio.scratch.path("a.mp4")) == frameTimes(of: studio.scratch.path("video.mp4")))
        #expect(try studio.sound(of: "a.mp4") == studio.sound(of: "video.mp4"))
        #expect(studio.scratch.names() == ["a.mp4", "red.csv", "scene.toml", "video.mp4"])
        #expect(try studio.export("a.mp4", settings: away) { $0.resumes = true }.contains("resuming") == false)
    }

    @Test func onlyFramesThatAreMissingOrTornAreDrawnAgain() throws {
        let studio = try Studio(frames: 16)
        try studio.export("frames/")
        let whole = try studio.scratch.files(in: "frames")
        try studio.scratch.write("frames/000004.png", bytes: Array(try #require(whole["000004.png"]).dropLast(9)))
        try run(["rm", studio.scratch.path("frames/000011.png")])

        let changed = refusal { try studio.export("frames/", settings: ["camera.fov=50"]) { $0.resumes = true } }
        #expect(changed.contains("has changed"))
        #expect(try studio.export("frames/") { $0.resumes = true }.contains("14 of 16"))
        #expect(try studio.scratch.files(in: "frames") == whole)
    }

    @Test func framesOfAnEarlierSceneAreNotKept() throws {
        let (studio, blue) = (try Studio(frames: 16), ["driver.red.color=blue"])
        try studio.export("frames/")
        #expect(throws: Monitor.Cancelled.self) {
            try studio.export("frames/", settings: blue, stopsAt: 0.1) { $0.replaces = true }
        }
        // As when both were written within one tick of the file system's clock.
        try run(["sh", "-c", #"touch -r "$0"/.curbside-* "$0"/000015.png"#, studio.scratch.path("frames")])
        try studio.export("frames/", settings: blue) { $0.resumes = true }
        try studio.export("blue/", settings: blue)
        #expect(try studio.scratch.files(in: "frames") == studio.scratch.files(in: "blue"))
    }
}
