import CFFmpeg
import Platform
import Support

extension VideoSource {
    /// The first track with this tag, through all chapters. Nil when there is none.
    package func dataTrack(tagged tag: String) throws(Failure) -> DataTrack? {
        guard chapters.contains(where: { $0.trackTags.contains(tag) }) else { return nil }
        let found = try packets(tagged: tag)
        guard tag != DataTrack.subtitlesTag else {
            let file = DataTrack.Packet(bytes: Array(Self.subRip(found).utf8), start: .zero, duration: duration)
            return DataTrack(tag: tag, packets: [file])
        }
        let header = try FileInput(chapters[0].file).box(at: ["moov", "udta", "GPMF"])
        return DataTrack(tag: tag, packets: found.map(\.packet), header: header)
    }

    private static func subRip(_ packets: [(packet: DataTrack.Packet, codec: AVCodecID)]) -> String {
        var cues: [String] = []
        for (payload, codec) in packets {
            var text = payload.bytes[...]
            // In MP4 the text follows its 16-bit length, and styles follow the text.
            if codec == AV_CODEC_ID_MOV_TEXT { text = text.dropFirst(2).prefix(Int(bigEndian: Array(text.prefix(2)))) }
            let lines = String(decoding: text, as: UTF8.self).split(whereSeparator: \.isNewline)
            guard !lines.isEmpty else { continue }
            let times = "\(Self.cueTime(payload.start)) --> \(Self.cueTime(payload.start + payload.duration))"
            cues.append("\(cues.count + 1)\n\(times)\n\(lines.joined(separator: "\n"))\n\n")
        }
        return cues.joined()
    }

    private func packets(tagged tag: String) throws(Failure)
        -> [(packet: DataTrack.Packet, codec: AVCodecID)]
    {
        var found: [(DataTrack.Packet, AVCodecID)] = []
        for chapter in chapters {
            let demuxer = try Demuxer(chapter.file)
            guard let stream = demuxer.streams.first(where: { $0.trackTag == tag }) else { continue }
            demuxer.keepOnly([stream])
            let (timeBase, codec) = (stream.pointee.time_base, stream.parameters.codec_id)
            while let packet = try demuxer.read() {
                guard let stamp = packet.shown ?? packet.decoded else { continue }
                let (time, length) = (
                    chapter.time(of: stamp, in: timeBase), timeBase.span(packet.pointer.pointee.duration)
                )
                found.append(
                    (DataTrack.Packet(bytes: Array(packet.bytes), start: time, duration: length), codec))
            }
        }
        return found
    }

    private static func cueTime(_ time: TimeSpan) -> String {
        let (seconds, milliseconds) = Int(max(0, time.microseconds + 500) / 1000).quotientAndRemainder(dividingBy: 1000)
        let clock = [seconds / 3600, seconds / 60 % 60, seconds % 60].map { $0.padded(to: 2) }
        return clock.joined(separator: ":") + "," + milliseconds.padded(to: 3)
    }
}

extension Stream {
    /// The stream's tag, as `DataTrack.tag` has it.
    var trackTag: String {
        let plainText = [AV_CODEC_ID_MOV_TEXT, AV_CODEC_ID_SUBRIP, AV_CODEC_ID_TEXT, AV_CODEC_ID_WEBVTT]
        if plainText.contains(parameters.codec_id) { return DataTrack.subtitlesTag }
        return withUnsafeBytes(of: parameters.codec_tag.littleEndian) { String(decoding: $0, as: UTF8.self) }
    }
}

extension FileInput {
    /// The contents of an MP4 box, up to a megabyte, by the names that lead to it. Empty when there is none.
    fileprivate func box(at names: [String]) throws(Failure) -> [UInt8] {
        var (start, end) = (Int64(0), size)
        var rest = names[...]
        while let name = rest.first {
            let header = try bytes(at: start, count: 16)
            guard header.count >= 8, start < end else { return [] }
            // A length of 1 is followed by the real one, and 0 runs to the end.
            let short = Int64(Int(bigEndian: Array(header[..<4])))
            let length = short == 1 ? Int64(Int(bigEndian: Array(header[8...]))) : short == 0 ? end - start : short
            let headerLength: Int64 = short == 1 ? 16 : 8
            guard length >= headerLength, length <= end - start else { return [] }
            if header[4..<8].elementsEqual(name.utf8) {
                (start, end, rest) = (start + headerLength, start + length, rest.dropFirst())
            } else {
                start += length
            }
        }
        return try bytes(at: start, count: Int(min(end - start, 1 << 20)))
    }
}
