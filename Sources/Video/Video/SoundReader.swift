import CFFmpeg
import Support

/// Reads a source's audio as pairs of left and right samples, on the same clock as its frames. Gaps in the audio are
/// filled with silence. Sequential reads are cheap. Use it from one thread at a time.
package final class SoundReader {
    /// The sample rate, in stereo pairs per second.
    package static let rate = 48000

    private let chapters: [Chapter]
    private var open: (number: Int, sound: ChapterSound)?

    /// Nil when none of the source's files has an audio track.
    package init?(_ source: VideoSource) {
        guard source.chapters.contains(where: { !$0.audioCodecNames.isEmpty }) else { return nil }
        chapters = source.chapters
    }

    /// The index of the sample pair that plays at a time in the video.
    package static func position(at time: TimeSpan) -> Int {
        Int(av_rescale(time.microseconds, Int64(rate), 1_000_000))
    }

    /// The left and right samples for each position in `range`. A file's audio is cut to the length of its video.
    package func samples(in range: Range<Int>) throws(Failure) -> [Int16] {
        var samples = [Int16](repeating: 0, count: 2 * range.count)
        for (number, chapter) in chapters.enumerated() where !chapter.audioCodecNames.isEmpty {
            let start = Self.position(at: chapter.start)
            let part = range.clamped(to: start..<max(start, Self.position(at: chapter.end)))
            guard !part.isEmpty else { continue }
            if open?.number != number { open = (number, try ChapterSound(chapter)) }
            for piece in try open?.sound.pieces(covering: part) ?? [] {
                let shared = piece.range.clamped(to: part)
                guard !shared.isEmpty else { continue }
                let (from, to) = (2 * (shared.lowerBound - piece.start), 2 * (shared.lowerBound - range.lowerBound))
                samples[to..<to + 2 * shared.count] = piece.samples[from..<from + 2 * shared.count]
            }
        }
        return samples
    }
}

/// Reads the first decodable audio track of one file.
private final class ChapterSound {
    struct Piece {
        let start: Int
        let samples: [Int16]

        var range: Range<Int> { start..<start + samples.count / 2 }
    }

    /// Containers round timestamps. So a piece that starts within this many sample pairs of the previous piece's end is
    /// treated as continuous with it.
    private static let slack = SoundReader.rate / 50
    /// Decoding starts this much earlier than the first requested sample, so that the decoder's output has settled.
    private static let runIn = TimeSpan.seconds(0.2)

    private let chapter: Chapter
    private var demuxer: Demuxer
    private var clock: GluedClock
    private let track: Int
    private let decoder: Decoder
    private var resampler = swr_alloc()
    private var kept: [Piece] = []
    /// The position at which the last request ended. `decoded` is where the last decoded piece ended.
    private var asked: Int?
    private var decoded: Int?
    private var isAtEnd = false

    private var stream: Stream { demuxer.streams[track] }

    init(_ chapter: Chapter) throws(Failure) {
        let demuxer = try Demuxer(chapter.file)
        let usable = demuxer.streams(of: AVMEDIA_TYPE_AUDIO).first {
            $0.pointee.time_base.isPositive && avcodec_find_decoder($0.parameters.codec_id) != nil
        }
        guard let usable else { throw Failure(chapter.path, "this FFmpeg has no decoder for its audio") }
        decoder = try Decoder(stream: usable, name: chapter.path, pace: .latency)
        (self.chapter, self.demuxer, clock, track) = (chapter, demuxer, GluedClock(chapter.index), usable.number)
    }

    deinit { swr_free(&resampler) }

    func pieces(covering wanted: Range<Int>) throws(Failure) -> [Piece] {
        let time = TimeSpan.seconds(Double(wanted.lowerBound) / Double(SoundReader.rate))
        let isReadingOn = asked.map { ($0...$0 + SoundReader.rate).contains(wanted.lowerBound) } ?? false
        if !isReadingOn { try go(to: time, isBack: wanted.lowerBound < asked ?? .min) }
        asked = wanted.upperBound
        kept.removeAll { $0.range.upperBound <= wanted.lowerBound }
        while !isAtEnd, (decoded ?? .min) < wanted.upperBound {
            let packet = try demuxer.read()
            if let packet { clock.restamp(packet, in: stream.pointee.time_base) }
            if let packet, decoded == nil, let end = end(of: packet), end < time - Self.runIn { continue }
            decoder.send(packet)
            while let frame = decoder.receive() { keep(frame) }
            isAtEnd = packet == nil
        }
        return kept
    }

    /// Moves the read position to shortly before `time`. The seek uses the video stream, because most containers index
    /// only that stream. It aims a second early, because audio can be stored far from the matching video. If the file
    /// is not seekable, a forward move just keeps reading, and a backward move reopens the file.
    private func go(to time: TimeSpan, isBack: Bool) throws(Failure) {
        let early = time - chapter.start - .seconds(1)
        var hasSought = false
        if early > .zero, !chapter.index.hasClockJump {
            let picture = try demuxer.videoStream()
            demuxer.keepOnly([picture, stream])
            hasSought = demuxer.seek(picture, to: chapter.index.stamps[0] + chapter.index.timeBase.ticks(early))
        }
        if !hasSought, isBack {
            let fresh = try Demuxer(chapter.file)
            guard track < fresh.streams.count else { throw Failure(chapter.path, "its audio cannot be read again") }
            (demuxer, clock) = (fresh, GluedClock(chapter.index))
        }
        demuxer.keepOnly([stream])
        decoder.reset()
        swr_close(resampler)
        (kept, decoded, isAtEnd) = ([], nil, false)
    }

    private func end(of packet: Packet) -> TimeSpan? {
        let (timeBase, length) = (stream.pointee.time_base, packet.pointer.pointee.duration)
        guard let stamp = packet.shown, length > 0 else { return nil }
        return chapter.time(of: stamp, in: timeBase) + timeBase.span(length)
    }

    private func keep(_ frame: RawFrame) {
        let source = frame.pointer
        if source.pointee.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC {
            av_channel_layout_default(&source.pointee.ch_layout, source.pointee.ch_layout.nb_channels)
        }
        // Try the conversion twice. If the track's format has changed, the first attempt fails and resets the
        // resampler, so that the second attempt can succeed.
        guard let samples = converted(frame) ?? converted(frame) else { return }
        var start = decoded ?? SoundReader.position(at: chapter.start)
        if source.pointee.pts != CFF_NO_TIME {
            let stated = SoundReader.position(at: chapter.time(of: source.pointee.pts, in: stream.pointee.time_base))
            if decoded == nil || abs(stated - start) > Self.slack { start = stated }
        }
        let piece = Piece(start: start, samples: samples)
        kept.append(piece)
        decoded = piece.range.upperBound
    }

    private func converted(_ frame: RawFrame) -> [Int16]? {
        let result = RawFrame()
        defer { withExtendedLifetime(result) {} }
        result.pointer.pointee.format = AV_SAMPLE_FMT_S16.rawValue
        result.pointer.pointee.sample_rate = Int32(SoundReader.rate)
        av_channel_layout_default(&result.pointer.pointee.ch_layout, 2)
        guard swr_convert_frame(resampler, result.pointer, frame.pointer) >= 0 else {
            swr_close(resampler)
            return nil
        }
        let first = UnsafeRawPointer(result.pointer.pointee.data.0)?.assumingMemoryBound(to: Int16.self)
        return Array(UnsafeBufferPointer(start: first, count: 2 * Int(result.pointer.pointee.nb_samples)))
    }
}
