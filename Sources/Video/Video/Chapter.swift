import CFFmpeg
import Platform
import Support

/// One file of a recording.
struct Chapter: Sendable {
    /// The file as it was when it was opened. A later read fails if the file has changed.
    let file: FileVersion
    let index: FrameIndex
    let shape: PictureShape
    let codecName: String
    let audioCodecNames: [String]
    /// The tags of the container and of the video stream. Where both have a key, the container's value is used.
    let metadata: [String: String]
    let trackTags: [String]
    let timecode: Timecode?
    let sphere: Sphere?
    /// The time of this file's first frame within the whole recording. `firstFrame` is that frame's number.
    var start = TimeSpan.zero
    var firstFrame = 0

    init(path: String) throws(Failure) {
        file = FileVersion(path)
        let demuxer = try Demuxer(file)
        let stream = try demuxer.videoStream()
        let stated = PixelSize(width: Int(stream.parameters.width), height: Int(stream.parameters.height))
        if stated.width > 0, stated.height > 0 { try PictureLimits.require(stated, of: path) }
        codecName = stream.codecName
        audioCodecNames = demuxer.streams(of: AVMEDIA_TYPE_AUDIO).map(\.codecName)
        metadata = FFmpeg.entries(of: stream.pointee.metadata).merging(demuxer.metadata) { $1 }
        trackTags = demuxer.streams.map(\.trackTag)
        (timecode, sphere) = (Timecode(in: demuxer, video: stream), Sphere(stream))

        var index = try FrameIndex(scanning: demuxer, stream: stream)
        let first = try ChapterReader(file, index: index, pace: .latency, quality: .exact)
        guard !index.stamps.isEmpty, let picture = try first.nextPicture() else {
            throw Failure(path, "no frame can be decoded: the video is damaged or cut short; copy it again")
        }
        // If the file begins with frames whose keyframe was cut off, time zero moves to the first decodable frame. If
        // the file begins with a keyframe, time zero does not move, even if that keyframe is damaged.
        let startsWithKeyframe = index.keyframes.first?.shown == index.stamps[0]
        if !startsWithKeyframe, !index.isCounted { index.start(at: picture.pointer.pointee.pts) }
        if index.isCounted {
            let reader = try ChapterReader(file, index: index, pace: .latency, quality: .draft)
            index.start(at: index.stamps[min(try reader.undecodableCount(), index.stamps.count - 1)])
        }
        self.index = index
        shape = PictureShape(of: picture, in: stream)
        withExtendedLifetime(demuxer) {}
        try PictureLimits.require(shape.storedSize, of: path)
        try PictureLimits.require(shape.size, of: path)
    }

    var path: String { file.path }
    var end: TimeSpan { start + index.duration }

    /// Converts a timestamp in any of this file's streams to a time in the recording.
    func time(of stamp: Int64, in timeBase: AVRational) -> TimeSpan {
        start + timeBase.span(stamp) - index.timeBase.span(index.stamps[0])
    }

    var notes: [Note] {
        var texts: [String] = []
        if index.isCutShort {
            texts.append("the file is cut short; its first \(index.duration.spoken) can be read")
        } else if let first = index.breaks.first, !index.hasClockJump {
            let more = index.breaks.count > 1 ? ", and in \((index.breaks.count - 1).counted("more place"))" : ""
            let time = time(of: first, in: index.timeBase).seconds.trimmed(places: 2)
            texts.append("the file is damaged near \(time) s\(more); frames may be missing there")
        }
        // The two fields of an interlaced frame may be stored separately with the same timestamp, which is not a fault.
        if index.repeatedCount > 0, shape.fieldOrder == nil {
            texts.append("it repeats a frame's time, so \(index.repeatedCount.counted("frame")) cannot be shown")
        }
        if index.hasClockJump { texts.append("its clock runs backwards, so its frames are taken as evenly spaced") }
        return texts.map { Note.warning($0).about(path) }
    }
}
