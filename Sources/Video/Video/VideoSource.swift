import CFFmpeg
import Platform
import Support

/// Footage: a video, the chapters of one recording, a numbered sequence of pictures, or one photograph.
package struct VideoSource: Equatable, Sendable {
    package enum Kind: Sendable { case video, sequence, photograph }

    package let kind: Kind
    /// Every file that is read. A sequence's pattern or folder is expanded to its files.
    package let files: [String]
    /// The version of each file when the footage was opened. It is used to detect that a file has changed since.
    package let versions: [FileVersion]
    /// When each frame is shown, in ascending order. The first time is zero.
    package private(set) var frameTimes: [TimeSpan]
    /// The time at which the last frame ends.
    package private(set) var duration: TimeSpan
    package let tags: VideoTags
    package let notes: [Note]
    let shape: PictureShape
    /// The video files. Empty for a sequence of pictures or a photograph.
    let chapters: [Chapter]
    /// The names that the source was opened with, before folders and patterns were expanded.
    private var names: [String] = []

    /// `files` holds videos, pictures, a folder of pictures, or a pattern such as `frames/%04d.png`.
    package init(files: [String]) throws(Failure) {
        var paths: [String] = []
        for file in files { paths += try PictureSequence.files(namedBy: file) }
        guard let first = paths.first else { throw Failure("video.file", "no video is named; give a file") }
        if try StillPicture.isPicture(first) {
            try self.init(pictures: paths)
        } else {
            try self.init(chapters: paths)
        }
        names = files
    }

    private init(chapters paths: [String]) throws(Failure) {
        var chapters: [Chapter] = []
        var times: [TimeSpan] = []
        for path in paths {
            var chapter = try Chapter(path: path)
            if let previous = chapters.last {
                guard
                    (chapter.shape.size, chapter.shape.orientation) == (previous.shape.size, previous.shape.orientation)
                else {
                    let shapes = "it is \(chapter.shape.spoken), but \(previous.path) is \(previous.shape.spoken)"
                    throw Failure(path, "\(shapes); list only clips of one size")
                }
                (chapter.start, chapter.firstFrame) = (previous.end, times.count)
            }
            guard chapter.end.seconds < 1e8 else { throw Failure(path, "its frames' times are damaged; copy it again") }
            times += chapter.index.stamps.map { chapter.start + chapter.index.time(of: $0) }
            chapters.append(chapter)
        }
        (kind, files, frameTimes, self.chapters) = (.video, paths, times, chapters)
        versions = chapters.map(\.file)
        (shape, duration) = (chapters[0].shape, chapters[chapters.count - 1].end)
        tags = chapters[0].tags(size: shape.size)
        notes = chapters.flatMap(\.notes)
    }

    private init(pictures paths: [String]) throws(Failure) {
        versions = paths.map(FileVersion.init)
        let first = try StillPicture(path: paths[0])
        let timing = try PictureSequence.timing(of: versions)
        (kind, files, chapters) = (paths.count == 1 ? .photograph : .sequence, paths, [])
        (frameTimes, duration, notes) = (timing.times, timing.duration, timing.notes)
        shape = PictureShape(of: first.picture, orientation: first.orientation)
        tags = VideoTags(exif: first.exif, size: shape.size)
    }

    package static func == (a: VideoSource, b: VideoSource) -> Bool {
        a.versions == b.versions && a.duration == b.duration
    }

    /// Turns a photograph into footage that lasts about `seconds`. Other footage is returned unchanged.
    package func held(for seconds: Double?) -> VideoSource {
        guard kind == .photograph, let seconds else { return self }
        let rate = PictureSequence.assumedRate
        let count = (seconds * rate).integer(in: 1...1 << 24)
        var held = self
        held.frameTimes = (0..<count).map { .seconds(Double($0) / rate) }
        held.duration = .seconds(Double(count) / rate)
        return held
    }

    /// Throws if any of the source's files has changed since the source was opened.
    package func requireCurrent() throws(Failure) {
        for version in versions { try version.requireCurrent() }
    }

    /// Whether a new file at `path` would become one of the source's pictures the next time that the source is opened.
    package func wouldInclude(_ path: String) -> Bool {
        kind != .video && names.contains { PictureSequence.name($0, wouldInclude: path) }
    }

    /// The upright size, in square pixels.
    package var size: PixelSize { shape.size }

    /// The 360° tags, or nil if the video has none.
    package var sphere: Sphere? { chapters.first?.sphere }

    /// Each video file's time span within the footage, with that file's tags. Empty if the source is made of pictures.
    package var clips: [(span: Range<TimeSpan>, tags: VideoTags)] {
        chapters.map { ($0.start..<max($0.start, $0.end), $0.tags(size: size)) }
    }

    package var hasAudio: Bool { chapters.first?.audioCodecNames.isEmpty == false }

    /// The average number of frames per second.
    package var frameRate: Double { Double(frameTimes.count) / max(duration.seconds, 1e-6) }

    /// The frame that is on screen at `time`. A time outside the video gives the first or the last frame.
    package func frameIndex(at time: TimeSpan) -> Int { max(0, frameTimes.partitionPoint { $0 > time } - 1) }

    /// The nearest keyframe at or before this frame. A keyframe is quick to decode, because it needs no other frames.
    package func keyframeIndex(atOrBefore index: Int) -> Int {
        guard !chapters.isEmpty else { return index }
        let chapter = chapters[chapterNumber(ofFrame: index)]
        let frames = chapter.index
        let stamp = frames.keyframe(for: frames.stamps[index - chapter.firstFrame]).map { frames.keyframes[$0].shown }
        return chapter.firstFrame + frames.stamps.partitionPoint { $0 >= stamp ?? .min }
    }

    func chapterNumber(ofFrame index: Int) -> Int { chapters.partitionPoint { $0.firstFrame > index } - 1 }

    /// The time at which a frame ends.
    package func end(ofFrame index: Int) -> TimeSpan { index + 1 < frameTimes.count ? frameTimes[index + 1] : duration }

    /// Makes a reader that starts at the frame that is on screen at `time`. Each reader has its own decoder.
    package func reader(from time: TimeSpan = .zero, quality: VideoReader.Quality = .exact) -> VideoReader {
        VideoReader(source: self, position: frameIndex(at: time), quality: quality)
    }

    /// A few lines that describe the footage to users.
    package var summary: [String] {
        guard kind != .photograph else { return ["photograph: \(shape.spoken)"] + tags.summary }
        let intervals = zip(frameTimes.dropFirst(), frameTimes).map { ($0 - $1).seconds }
        var rate = "\(frameRate.trimmed(places: 2)) a second"
        if let shortest = intervals.min(), let longest = intervals.max(), longest - shortest > 0.0015 {
            rate +=
                " (uneven: \((shortest * 1000).trimmed(places: 1)) to \((longest * 1000).trimmed(places: 1)) ms apart)"
        }
        let form = chapters.first.map { "\($0.codecName) video" } ?? "picture sequence"
        var lines = [
            "\(form)\(chapters.count > 1 ? " in \(chapters.count) chapters" : ""): \(shape.spoken)",
            "\(frameTimes.count.counted("frame")) in \(duration.spoken), \(rate)",
        ]
        if let audio = chapters.first?.audioCodecNames {
            lines.append("audio: \(audio.isEmpty ? "none" : audio.joined(separator: ", "))")
        }
        if let timecode = timecode(at: .zero) { lines.append("timecode: \(timecode)") }
        if let sphere { lines.append("sphere: \(sphere.spoken)") }
        return lines + tags.summary
    }
}
