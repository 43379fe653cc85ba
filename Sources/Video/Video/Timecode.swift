import CFFmpeg
import Support

/// The timecode of a file's first frame. Editing programs use it to align clips.
struct Timecode: Sendable {
    /// The timecode as text, such as `14:00:00:00`. A semicolon marks a drop-frame timecode.
    let text: String
    /// The timecode's frame rate, which can be lower than the video's frame rate. It is zero if the file has none.
    private let rate: AVRational

    init?(in demuxer: Demuxer, video: Stream) {
        let tags = ([video] + demuxer.streams).map { FFmpeg.entries(of: $0.pointee.metadata) } + [demuxer.metadata]
        guard let text = tags.lazy.compactMap({ $0["timecode"] }).first else { return nil }
        self.text = text
        rate = demuxer.streams.first { $0.trackTag == "tmcd" }?.pointee.avg_frame_rate ?? AVRational()
    }

    /// Returns the timecode at `time` after the first frame. Its frame number is counted at the video's `frameRate`.
    func text(after time: TimeSpan, frameRate: Double) -> String? {
        let own = rate.isPositive ? av_q2d(rate) : frameRate
        var (start, result) = (AVTimecode(), AVTimecode())
        guard (0.5...1000).contains(own), (0.5...1000).contains(frameRate),
            av_timecode_init_from_string(&start, av_d2q(own, 60000), text, nil) >= 0
        else { return nil }
        let first = Double(start.start) * frameRate.rounded() / own.rounded()
        var flags = Int32(AV_TIMECODE_FLAG_24HOURSMAX.rawValue)
        if Int(frameRate.rounded()).isMultiple(of: 30) {
            flags |= Int32(start.flags & AV_TIMECODE_FLAG_DROPFRAME.rawValue)
        }
        guard av_timecode_init(&result, av_d2q(frameRate, 60000), flags, 0, nil) >= 0 else { return nil }
        var label = [CChar](repeating: 0, count: Int(AV_TIMECODE_STR_SIZE))
        av_timecode_make_string(&result, &label, Int32((first + time.seconds * frameRate).integer(in: 0...1 << 30)))
        return String(decoding: label.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}

extension VideoSource {
    /// The timecode of the frame at a time. Nil for footage that has none.
    package func timecode(at time: TimeSpan) -> String? {
        chapters.last { $0.start <= time && $0.timecode != nil }.flatMap {
            $0.timecode?.text(after: time - $0.start, frameRate: frameRate)
        }
    }
}
