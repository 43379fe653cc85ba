import Export
import Foundation
import Platform
import Support
import TestSupport
import Testing

/// The source fails after the scene has loaded. Nothing that stands in for it may be kept.
struct FailingSourceTests {
    /// Noise makes the file much longer than what the decoder reads ahead.
    private let studio: Studio

    init() throws { studio = try Studio(frames: 90, filter: "noise=c1s=60:c1f=t:c2s=60:c2f=t") }

    /// Returns the error of an export during which `accident` happens, after the first frame.
    private func export(_ options: ExportOptions, settings: [String] = [], accident: @escaping @Sendable () -> Void)
        -> String
    {
        let isDue = Locked(true)
        let monitor = Monitor(progress: { _, _ in if isDue.withLock({ exchange(&$0, with: false) }) { accident() } })
        return refusal { try Export(studio.project(settings), options).run(monitor: monitor) }
    }

    @Test(arguments: ["out.mkv", "out/"])
    func framesOfASourceThatWasCutShortAreNotKept(name: String) throws {
        let (source, whole) = (studio.scratch.path("video.mp4"), try studio.scratch.bytes("video.mp4"))
        var options = ExportOptions(output: studio.scratch.path(name))
        options.encoding.codec = name == "out/" ? nil : "mjpeg"
        #expect(export(options) { truncate(source, whole.count / 2) }.contains("video.mp4: the file changed"))

        try studio.scratch.write("video.mp4", bytes: whole)
        try studio.export(name) { ($0.resumes, $0.encoding) = (true, options.encoding) }
        guard name == "out/" else { return #expect(try studio.frames(in: name) == Array(0..<90)) }
        try studio.export("clean/")
        for frame in (0..<90).map({ $0.padded(to: 6) + ".png" }) {
            #expect(try studio.scratch.bytes("out/" + frame) == studio.scratch.bytes("clean/" + frame), "\(frame)")
        }
    }

    @Test func aSourceThatIsReplacedLendsNoAudio() throws {
        let (source, other) = (studio.scratch.path("video.mp4"), studio.scratch.path("other.mp4"))
        try ffmpeg("-i", source, "-c:v", "copy", "-af", "volume=0", other)
        let options = ExportOptions(output: studio.scratch.path("out.mp4"))
        #expect(export(options) { rename(other, source) }.contains("video.mp4: the file changed"))
        #expect(!studio.scratch.exists("out.mp4"))
    }

    @Test func aPictureThatGoesAwayIsNoDamage() throws {
        try ffmpeg("-i", studio.scratch.path("video.mp4"), "-frames:v", "30", studio.scratch.path("%02d.png"))
        let (last, settings) = (studio.scratch.path("30.png"), ["video.file=" + studio.scratch.path("%02d.png")])
        let options = ExportOptions(output: studio.scratch.path("out.mp4"))
        #expect(export(options, settings: settings) { unlink(last) }.contains("30.png: the file changed or went away"))
    }
}
