import CFFmpeg
import Platform
import Support

/// Reads a source's frames in order, or any frame by its number. Use it from one thread at a time.
///
/// It returns a frame for every time in `frameTimes`. If a frame is lost to damage, the previous picture is repeated.
/// It throws if a file cannot be read, or has changed since the source was opened.
package final class VideoReader {
    package enum Quality: Sendable {
        case exact
        /// Skips the codec's deblocking filter. This is quicker, and good enough to measure motion in a reduced
        /// picture.
        case draft
        /// Like `draft`, for keyframes that lie far apart. It decodes as few of the frames after each as it can.
        case keyframes
    }

    /// The number of the frame that `next` will return. Setting it does no work until `next` is called.
    package var position: Int

    /// Set this for fast playback. `next` then skips non-reference frames without decoding them.
    package var hurries = false

    private let source: VideoSource
    private let quality: Quality
    private var open: (number: Int, reader: ChapterReader)?
    private var last: VideoFrame?
    private var damage: [(path: String, times: ClosedRange<TimeSpan>)] = []

    init(source: VideoSource, position: Int, quality: Quality) {
        (self.source, self.position, self.quality) = (source, position, quality)
    }

    /// Returns the next frame, or nil after the last. It also returns nil if `isAbandoned` returns true during a seek.
    package func next(isAbandoned: () -> Bool = { false }) throws(Failure) -> VideoFrame? {
        while source.frameTimes.indices.contains(position) {
            let number = position
            let frame = try own(at: number, isAbandoned: isAbandoned)
            if frame == nil, isAbandoned() { break }
            position += 1
            if frame != nil || !hurries { return frame ?? standIn(at: number) }
        }
        return nil
    }

    /// Seeks so that `next` returns the frame that is on screen at `time`.
    package func seek(to time: TimeSpan) { position = source.frameIndex(at: time) }

    /// Returns the frame with this number, which must be an index of `frameTimes`. `next` continues after that frame.
    package func frame(at number: Int) throws(Failure) -> VideoFrame {
        position = number + 1
        return try own(at: number) { false } ?? standIn(at: number)
    }

    /// A warning for each damaged stretch that has been read so far.
    package var notes: [Note] {
        let listed = damage.prefix(10).map { path, times in
            let (from, to) = (times.lowerBound.seconds.trimmed(places: 2), times.upperBound.seconds.trimmed(places: 2))
            let place = from == to ? "at \(from) s" : "from \(from) s to \(to) s"
            return Note.warning("the video is damaged \(place); the picture there is patched or held").about(path)
        }
        let rest = damage.count - listed.count
        return listed + (rest > 0 ? [.warning("the video is damaged in \(rest.counted("more place"))")] : [])
    }

    /// Decodes the frame with this number. Returns nil if its picture is lost.
    private func own(at number: Int, isAbandoned: () -> Bool) throws(Failure) -> VideoFrame? {
        if let last, last.index == number { return last }
        if let last, source.kind == .photograph { return remember(last.picture, last.orientation, at: number) }
        guard !source.chapters.isEmpty else {
            let version = source.versions[source.kind == .photograph ? 0 : number]
            let file = try SteadyFile(version)
            let bytes = file.size <= StillPicture.sizeLimit ? try file.bytes(at: 0, count: file.size) : []
            let still = try? StillPicture(bytes: bytes, name: version.path)
            if still == nil { recordDamage(in: version.path, at: number) }
            return still.map { remember($0.picture, $0.orientation, at: number) }
        }
        let chapterNumber = source.chapterNumber(ofFrame: number)
        let chapter = source.chapters[chapterNumber]
        let reader: ChapterReader
        if let open, open.number == chapterNumber {
            reader = open.reader
        } else {
            let pace: Decoder.Pace = quality == .keyframes ? .latency : .throughput
            reader = try ChapterReader(chapter.file, index: chapter.index, pace: pace, quality: quality)
            open = (chapterNumber, reader)
        }
        reader.hurries = hurries
        let picture = try reader.picture(at: number - chapter.firstFrame, isAbandoned: isAbandoned)
        if picture?.isDamaged ?? (reader.hasMetErrors && !hurries && !isAbandoned()) {
            recordDamage(in: chapter.path, at: number)
        }
        return picture.map { remember($0, source.shape.orientation, at: number) }
    }

    /// Returns a substitute for a frame that was lost to damage. This is normally the previous frame's picture. Just
    /// after a seek there is no previous picture, so the following picture is used, or black if there is none.
    private func standIn(at number: Int) -> VideoFrame {
        if let last, last.index == number - 1 { return remember(last.picture, last.orientation, at: number) }
        let black = RGBAImage(size: PixelSize(width: 2, height: 2), bytes: (0..<16).map { $0 % 4 == 3 ? 255 : 0 })
        return remember(open?.reader.early ?? RawFrame(black), source.shape.orientation, at: number)
    }

    private func remember(_ picture: RawFrame, _ orientation: Orientation, at number: Int) -> VideoFrame {
        let time = source.frameTimes[number]
        let frame = VideoFrame(index: number, time: time, size: source.size, picture: picture, orientation: orientation)
        last = frame
        return frame
    }

    private func recordDamage(in path: String, at number: Int) {
        let time = source.frameTimes[number]
        if let (lastPath, times) = damage.last, lastPath == path, time >= times.lowerBound,
            time <= times.upperBound + .seconds(1)
        {
            damage[damage.count - 1].times = times.lowerBound...max(time, times.upperBound)
        } else {
            damage.append((path, time...time))
        }
    }
}
