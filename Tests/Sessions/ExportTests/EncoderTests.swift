import Export
import Support
import TestSupport
import Testing
import Video

struct EncoderTests {
    /// Every software encoder that the help or the manual names. The source's clock has 90,000 ticks a second.
    @Test(arguments: [
        ("libx264", "mp4"), ("libx265", "mp4"), ("hevc", "mov"), ("libvpx-vp9", "webm"), ("libvpx", "webm"),
        ("libaom-av1", "mkv"), ("libsvtav1", "mp4"), ("mjpeg", "mov"), ("mpeg4", "mp4"), ("prores_ks", "mov"),
        ("dnxhd", "mov"), ("dnxhd", "mkv"), ("utvideo", "mkv"), ("ffv1", "mkv"),
    ])
    func eachNamedEncoderGivesEveryFrame(codec: String, suffix: String) throws {
        let studio = try Studio(frames: 4, filter: "pad=320:180")
        let (source, output) = (studio.scratch.path("fine.mov"), "out." + suffix)
        try ffmpeg("-i", studio.scratch.path("video.mp4"), "-c", "copy", "-video_track_timescale", "90000", source)
        try studio.export(output, settings: ["video.file=" + source]) {
            $0.encoding = Encoding(codec: codec, crf: 8, preset: "ultrafast")
        }
        #expect(try studio.frames(in: output) == [0, 1, 2, 3])
    }

    /// MPEG-1 and MPEG-2 know neither this rate nor uneven times.
    @Test(arguments: [
        ("mpeg2video", "mov"), ("mpeg2video", "mp4"), ("mpeg2video", "mkv"), ("mpeg1video", "mkv"), ("mpeg4", "mp4"),
    ])
    func anEncoderWithFixedRatesKeepsEachFramesTime(codec: String, suffix: String) throws {
        let studio = try Studio(frames: 5, filter: "settb=1/1000,setpts=130*N+4*N*N")
        try studio.export("out." + suffix) { $0.encoding = Encoding(codec: codec, crf: 8) }
        #expect(try studio.frames(in: "out." + suffix) == [0, 1, 2, 3, 4])
        let times = try frameTimes(of: studio.scratch.path("out." + suffix))
        #expect(times.map { ($0 * 1000).rounded() } == [0, 134, 276, 426, 584])
    }

    @Test(arguments: [
        ("libx264", []), ("libvpx-vp9", []), ("libsvtav1", []), ("mpeg2video", ["--preset"]),
        ("ffv1", ["--crf", "--preset"]),
        ("dnxhd", ["--crf", "--preset"]),
    ])
    func aValueThatAnEncoderCannotUseGetsAWarning(codec: String, flags: [String]) {
        let warnings = Encoding(codec: codec, crf: 8, preset: "fast").warnings(for: .mkv)
        #expect(warnings.map { String($0.text.prefix { $0 != " " }) } == flags)
    }

    @Test func aContainerIsAdvisedOnlyIfItHoldsTheCodec() throws {
        let message = refusal { try Encoding(codec: "utvideo").check(for: .webm) }
        #expect(message.hasSuffix("cannot hold utvideo; write .mkv instead"))
    }
}
