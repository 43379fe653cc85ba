import Export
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

    @Test func aContainerIsAdvisedOnlyIfItHoldsTheCodec() throws {
        let message = refusal { try Encoding(codec: "utvideo").check(for: .webm) }
        #expect(message.hasSuffix("cannot hold utvideo; write .mkv instead"))
    }
}
