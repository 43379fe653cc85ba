import Support
import TestSupport
import Testing
import Video

struct TimingTests {
    let scratch = Scratch()

    @Test(arguments: [
        ("b-frames.mp4", "-g 12 -bf 3"), ("open-gop.mp4", "-g 12 -x264-params open-gop=1:b-adapt=0"),
        ("a.mkv", "-g 12 -bf 3"), ("a.ts", "-c:v libx264 -g 12"), ("no-stamps.avi", "-c:v libx264 -g 12"),
        ("dashcam.avi", "-c:v libx264 -g 12 -bf 0"), ("bare.h264", "-g 12"),
        ("fragments.mp4", "-g 12 -movflags frag_keyframe+empty_moov"), ("a.webm", "-g 12 -b:v 0"),
    ])
    func everyFrameIsFoundFromAnywhere(name: String, options: String) throws {
        let video = try VideoSource(files: [
            scratch.clip(name, countingGraph, "-crf 4 -sc_threshold 0 -b_strategy 0 " + options)
        ])
        #expect(video.frameTimes == (0..<60).map { .seconds(Double($0) / 20) })
        #expect(video.duration == .seconds(3))
        #expect(try video.allFrames().map(\.count) == Array(0..<60))
        let reader = video.reader()
        for number in [59, 0, 23, 24, 22, 47, 11, 12, 13, 36, 35] {
            #expect(try reader.frame(at: number).count == number)
        }
        #expect(try video.reader(from: .seconds(1.07)).next()?.count == 21)
        #expect(reader.notes.isEmpty)
        #expect(video.notes.isEmpty)
    }

    /// These formats give only some frames a time of showing, or none.
    @Test(arguments: [
        ("a.mpg", "mpeg2video -bf 2"), ("a.vob", "mpeg2video -bf 0"), ("first.mpg", "mpeg1video -bf 2"),
        ("avc.mpg", "libx264 -crf 4"), ("a.m2v", "mpeg2video -bf 2"), ("a.ts", "mpeg2video -bf 2"),
        ("a.avi", "mpeg4 -bf 2"), ("second.avi", "mpeg2video -bf 2"), ("a.asf", "libx264 -crf 4"),
    ])
    func framesWithNoTimeAreAllShownInTheirTurn(name: String, codec: String) throws {
        let graph = countingGraph + ",settb=1/25,setpts=N"
        let video = try VideoSource(files: [scratch.clip(name, graph, "-r 25 -q:v 1 -g 12 -c:v " + codec)])
        #expect(video.frameTimes == (0..<60).map { .seconds(Double($0) / 25) })
        #expect(try video.allFrames().map(\.count) == Array(0..<60))
        let reader = video.reader()
        for number in [59, 23, 24, 11] { #expect(try reader.frame(at: number).count == number) }
        #expect(reader.notes.isEmpty && video.notes.isEmpty)
    }

    @Test func aStreamThatStartsBetweenKeyframesShowsEachDecodableFrameOnce() throws {
        let whole = try scratch.clip("whole.m2v", countingGraph, "-q:v 1 -g 12 -bf 2")
        let cut = scratch.path("cut.mpg")
        try ffmpeg("-fflags", "+genpts", "-i", whole, "-c:v", "copy", "-bsf:v", "noise=drop=lt(n\\,4)", cut)
        let video = try VideoSource(files: [cut])
        #expect(try video.allFrames().map(\.count) == Array(12..<60))
    }

    @Test func aFrameThatSharesAnothersTimeIsReported() throws {
        let graph = countingGraph + ",settb=1/1000,setpts=50*(N-eq(N\\,30))"
        let path = try scratch.clip("a.mkv", graph, "-fps_mode passthrough -enc_time_base 1:1000 -c:v ffv1")
        #expect(try VideoSource(files: [path]).notes.contains { $0.text.contains("1 frame cannot be shown") })
    }

    @Test func unevenFramesKeepTheirOwnTimes() throws {
        let graph = countingGraph + ",settb=1/1000,setpts=7000+50*N+N*N"
        let video = try VideoSource(files: [scratch.clip("a.mkv", graph, "-fps_mode passthrough -enc_time_base 1:1000")]
        )
        #expect(video.frameTimes == (0..<60).map { TimeSpan(microseconds: 1000 * (50 * $0 + $0 * $0)) })
    }

    @Test func zeroIsTheFirstFrameThatAnEditListShows() throws {
        let whole = try scratch.clip("whole.mp4", countingGraph, "-crf 4 -g 30 -sc_threshold 0")
        try ffmpeg("-ss", "0.5", "-i", whole, "-c", "copy", scratch.path("cut.mp4"))
        let frames = try VideoSource(files: [scratch.path("cut.mp4")]).allFrames()
        #expect(frames.map(\.count) == Array(10..<60))
        #expect(frames.map(\.time) == (0..<50).map { .seconds(Double($0) / 20) })
    }

    @Test func chaptersFollowOneAnother() throws {
        let first = try scratch.clip("1.mp4", countingGraph + ",trim=end_frame=25", "-crf 4")
        let second = try scratch.clip("2.mp4", countingGraph + ",trim=start_frame=25,setpts=PTS-STARTPTS", "-crf 4")
        let video = try VideoSource(files: [first, second])
        #expect(video.frameTimes == (0..<60).map { .seconds(Double($0) / 20) })
        #expect(try video.allFrames().map(\.count) == Array(0..<60))
        #expect(video.keyframeIndex(atOrBefore: 40) == 25)
        let other = try scratch.clip("3.mp4", "color=s=48x32:d=0.1")
        #expect(refusal { try VideoSource(files: [first, other]) }.contains("clips of one size"))
    }

    @Test func picturesPlayInTheOrderOfTheirNumbers() throws {
        _ = try scratch.clip("f%d.png", countingGraph + ",trim=end_frame=12,extractplanes=y")
        for name in [scratch.path("f%d.png"), scratch.folder] {
            let video = try VideoSource(files: [name])
            #expect(try video.allFrames().map(\.count) == Array(0..<12))
            #expect(video.frameTimes[5] == .seconds(0.2))
            #expect(video.notes.count == 1)
        }
        #expect(refusal { try VideoSource(files: [scratch.path("f%03d.png")]) }.contains("f001.png"))
    }

    @Test func aHurriedOrAbandonedReaderStaysExact() throws {
        let path = try scratch.clip("a.mp4", countingGraph, "-crf 4 -g 30 -x264-params b-adapt=0:scenecut=0")
        let reader = try VideoSource(files: [path]).reader(from: .seconds(1.2))
        #expect(try reader.next { true } == nil)
        #expect(try reader.next()?.count == 24)
        reader.hurries = true
        let hurried = try (0..<12).compactMap { _ in try reader.next() }
        #expect(hurried.map(\.index) == hurried.map(\.count))
        #expect(hurried[11].index > 36)
        reader.hurries = false
        #expect(try (0..<6).map { _ in try reader.next()?.count } == (1...6).map { hurried[11].index + $0 })
    }
}
