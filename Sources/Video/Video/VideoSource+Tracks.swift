import CFFmpeg
import Platform
import Support

extension VideoSource {
    /// The first track with this tag, joined across all chapters. Nil if there is no such track.
    package func dataTrack(tagged tag: String) throws(Failure) -> DataTrack? {
        var (packets, cuts) = ([DataTrack.Packet](), [TimeSpan]())
        for chapter in chapters {
            if chapter.start > .zero { cuts.append(chapter.start) }
            packets += try chapter.packets(tagged: tag, cuts: &cuts) + chapter.dashcamPackets(tagged: tag)
        }
        guard !packets.isEmpty || chapters.contains(where: { $0.trackTags.contains(tag) }) else { return nil }
        guard tag != DataTrack.subtitlesTag else {
            let file = DataTrack.Packet(bytes: Array(Self.subRip(packets).utf8), start: .zero, duration: duration)
            return DataTrack(tag: tag, packets: [file], cuts: cuts)
        }
        let file = try Box(FileInput(chapters[0].file))
        let boxes =
            try tag == DataTrack.novatekTag ? file.boxes(at: "frea", "ver ") : file.boxes(at: "moov", "udta", "GPMF")
        let header = try boxes.first?.bytes()
        return DataTrack(tag: tag, packets: packets, header: header ?? [], cuts: cuts, creationTime: tags.creationTime)
    }

    private static func subRip(_ packets: [DataTrack.Packet]) -> String {
        var cues: [String] = []
        // SubRip has no negative times, so a cue that began well before the first frame is left out.
        for payload in packets where payload.start > .seconds(-0.1) {
            let lines = String(decoding: payload.bytes, as: UTF8.self).split(whereSeparator: \.isNewline)
            guard !lines.isEmpty else { continue }
            let times = "\(Self.cueTime(payload.start)) --> \(Self.cueTime(payload.start + payload.duration))"
            cues.append("\(cues.count + 1)\n\(times)\n\(lines.joined(separator: "\n"))\n\n")
        }
        return cues.joined()
    }

    private static func cueTime(_ time: TimeSpan) -> String {
        let (seconds, milliseconds) = Int(max(0, time.microseconds + 500) / 1000).quotientAndRemainder(dividingBy: 1000)
        let clock = [seconds / 3600, seconds / 60 % 60, seconds % 60].map { $0.padded(to: 2) }
        return clock.joined(separator: ":") + "," + milliseconds.padded(to: 3)
    }
}

extension Chapter {
    /// The packets of the chapter's first stream with this tag. A subtitle packet is reduced to its plain text.
    fileprivate func packets(tagged tag: String, cuts: inout [TimeSpan]) throws(Failure) -> [DataTrack.Packet] {
        guard let number = trackTags.firstIndex(of: tag) else { return [] }
        let edits = try EditList(track: number, in: FileInput(file))
        let demuxer = try Demuxer(file, ignoresEdits: edits != nil)
        guard let stream = demuxer.streams.first(where: { $0.trackTag == tag }) else { return [] }
        demuxer.keepOnly([stream])
        let (timeBase, zero) = (stream.pointee.time_base, time(of: 0, in: index.timeBase))
        cuts += (edits?.cuts ?? []).map { zero + $0 }
        var packets: [DataTrack.Packet] = []
        while let packet = try demuxer.read() {
            guard let stamp = (packet.shown ?? packet.decoded).map(timeBase.span),
                let shown = edits.map({ $0.movieTime(of: stamp) }) ?? stamp
            else { continue }
            // Skip packets that were trimmed off the start, because they would overlap the previous clip.
            guard start == .zero || zero + shown > start - .seconds(0.001) else { continue }
            var bytes = Array(packet.bytes)
            // An MP4 subtitle is a 16-bit length, then the text, and then its styles.
            if stream.parameters.codec_id == AV_CODEC_ID_MOV_TEXT {
                bytes = Array(bytes.dropFirst(2).prefix(bytes.number(at: 0, size: 2)))
            }
            let length = timeBase.span(packet.pointer.pointee.duration)
            if edits == nil || zero + shown < end + .seconds(1) {
                packets.append(DataTrack.Packet(bytes: bytes, start: zero + shown, duration: length))
            }
        }
        return edits == nil ? packets : packets.sorted { $0.start < $1.start }
    }
}

extension Stream {
    /// The stream's tag, in the form that `DataTrack.tag` uses.
    var trackTag: String {
        let plainText = [AV_CODEC_ID_MOV_TEXT, AV_CODEC_ID_SUBRIP, AV_CODEC_ID_TEXT, AV_CODEC_ID_WEBVTT]
        if plainText.contains(parameters.codec_id) { return DataTrack.subtitlesTag }
        return withUnsafeBytes(of: parameters.codec_tag.littleEndian) { String(decoding: $0, as: UTF8.self) }
    }
}
