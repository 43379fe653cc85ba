import CFFmpeg
import Support

/// Writes one audio track of a recording to an output. The track is copied if the output's container supports its
/// codec, and is otherwise re-encoded.
final class AudioCarrier {
    private let muxer: Muxer
    private let track: Int
    /// The part of the recording to write, in the recording's time. Its start becomes time zero in the output.
    private let span: Range<TimeSpan>
    private let output: Int
    private let timeBase: AVRational
    private let codec: AVCodecID
    private let transcoder: AudioTranscoder?

    private var chapters: ArraySlice<Chapter>
    private var open: (chapter: Chapter, demuxer: Demuxer, stream: Stream)?
    private var clock: GluedClock?
    /// The last packet's start and end in the output's time. `seam` is where the previous chapter's audio ended.
    private var last: (stamp: Int64, end: TimeSpan)?
    private var seam: TimeSpan?
    private var reached = TimeSpan(microseconds: .min)

    /// Makes a carrier for each audio track that can be copied or re-encoded.
    static func carriers(from chapters: [Chapter], span: Range<TimeSpan>, into muxer: Muxer, note: (Note) -> Void)
        throws(Failure) -> [AudioCarrier]
    {
        let wanted = chapters.filter { $0.end > span.lowerBound && $0.start < span.upperBound }
        guard let first = wanted.first, !first.audioCodecNames.isEmpty else { return [] }
        let demuxer = try Demuxer(first.file, probesStreams: true)
        defer { withExtendedLifetime(demuxer) {} }
        var carriers: [AudioCarrier] = []
        for (track, stream) in demuxer.streams(of: AVMEDIA_TYPE_AUDIO).enumerated() {
            var transcoder: AudioTranscoder?
            if !muxer.container.holds(audio: stream.parameters.codec_id) || stream.parameters.sample_rate <= 0 {
                transcoder = try? AudioTranscoder(stream: stream, name: first.path, container: muxer.container)
                guard let transcoder else {
                    note(.warning("audio track \(track + 1) cannot be decoded, and is left out").about(first.path))
                    continue
                }
                let change = "cannot hold \(stream.codecName) audio, so it is encoded again as \(transcoder.codecName)"
                note(.note("a .\(muxer.container.rawValue) file \(change)"))
            }
            carriers.append(
                try AudioCarrier(
                    track: track, stream: stream, transcoder: transcoder, of: wanted, span: span, into: muxer))
        }
        return carriers
    }

    private init(
        track: Int, stream: Stream, transcoder: AudioTranscoder?, of chapters: [Chapter], span: Range<TimeSpan>,
        into muxer: Muxer
    ) throws(Failure) {
        (self.track, self.transcoder, self.chapters, self.span, self.muxer) = (
            track, transcoder, chapters[...], span, muxer
        )
        (timeBase, codec) = (stream.pointee.time_base, stream.parameters.codec_id)
        if let transcoder {
            output = try muxer.addStream(from: transcoder.encoder.pointer)
        } else {
            output = try muxer.addStream(copying: stream)
        }
    }

    /// Writes the audio up to this time in the output.
    func advance(to time: TimeSpan) throws(Failure) {
        while reached < time, let packet = try nextPacket() {
            for ready in try transcoder?.convert(packet) ?? [packet] { try muxer.write(ready, to: output) }
        }
    }

    func finish() throws(Failure) {
        try advance(to: TimeSpan(microseconds: .max))
        for packet in try transcoder?.convert(nil) ?? [] { try muxer.write(packet, to: output) }
    }

    /// The next packet that the output needs, with its timestamps converted to the output's time.
    private func nextPacket() throws(Failure) -> Packet? {
        while let (chapter, demuxer, stream) = try openChapter() {
            guard let packet = try demuxer.read() else {
                open = nil
                continue
            }
            clock?.restamp(packet, in: stream.pointee.time_base)
            guard let stamp = packet.shown ?? packet.decoded else { continue }
            let time = chapter.time(of: stamp, in: stream.pointee.time_base) - span.lowerBound
            let length = stream.pointee.time_base.span(packet.pointer.pointee.duration)
            guard time + span.lowerBound < span.upperBound else {
                open = nil
                continue
            }
            // A chapter's audio can outlast its video. Drop the overlap from the next chapter, to stay in sync.
            if let seam, time + length * 0.5 < seam { continue }
            let moved = timeBase.ticks(time)
            guard time >= earliest(in: stream), last.map({ moved > $0.stamp }) ?? true else { continue }
            (packet.pointer.pointee.pts, packet.pointer.pointee.dts) = (moved, moved)
            packet.pointer.pointee.duration = max(0, timeBase.ticks(length))
            (last, reached) = ((moved, time + length), time)
            return packet
        }
        return nil
    }

    /// The earliest output time at which a packet is kept. A decoder needs some pre-roll audio before time zero. MP4
    /// can hide the pre-roll with an edit list, but Matroska can hide only the codec's own padding.
    private func earliest(in stream: Stream) -> TimeSpan {
        guard muxer.container.isMatroska, transcoder == nil else { return .seconds(-0.1) }
        let padding = codec == AV_CODEC_ID_OPUS ? Double(stream.parameters.initial_padding) / 48000 + 0.0005 : 0
        return .seconds(-padding)
    }

    /// Returns the chapter that is being read. If none is open, it opens the next chapter that has this audio track.
    private func openChapter() throws(Failure) -> (Chapter, Demuxer, Stream)? {
        if let open { return open }
        while let chapter = chapters.popFirst() {
            let demuxer = try Demuxer(chapter.file)
            let stream = demuxer.streams(of: AVMEDIA_TYPE_AUDIO).dropFirst(track).first
            guard let stream, stream.parameters.codec_id == codec, stream.pointee.time_base.isPositive else { continue }
            demuxer.keepOnly([stream])
            let skipped = span.lowerBound - chapter.time(of: 0, in: stream.pointee.time_base) - .seconds(2)
            if span.lowerBound - chapter.start > .seconds(2), !chapter.index.hasClockJump {
                demuxer.seek(stream, to: stream.pointee.time_base.ticks(skipped))
            }
            (open, seam, clock) = ((chapter, demuxer, stream), last?.end, GluedClock(chapter.index))
            return open
        }
        return nil
    }
}
