import CFFmpeg
import Support

/// A GoPro's telemetry, as it is stored.
package struct EmbeddedTelemetry: Sendable {
    /// About a second of GPMF.
    package struct Payload: Sendable {
        /// In video time.
        package let time: TimeSpan
        package let duration: TimeSpan
        package let bytes: [UInt8]
    }

    package let payloads: [Payload]
    /// The contents of the first file's `udta/GPMF` box, which describes the lens and stabilisation. It may be empty.
    package let header: [UInt8]
}

extension VideoSource {
    package var hasTelemetry: Bool { chapters.contains(where: \.hasTelemetry) }
    package var hasSubtitles: Bool { chapters.contains(where: \.hasSubtitles) }

    /// The `gpmd` track of all chapters; nil when there is none.
    package func telemetry() throws(Failure) -> EmbeddedTelemetry? {
        guard hasTelemetry else { return nil }
        let header = try FileInput(path: files[0]).box(at: ["moov", "udta", "GPMF"])
        return EmbeddedTelemetry(payloads: try payloads(of: \.telemetryStream).map(\.payload), header: header)
    }

    /// The first text subtitle track as a SubRip file, in video time; nil when there is none.
    package func subtitles() throws(Failure) -> String? {
        guard hasSubtitles else { return nil }
        var cues: [String] = []
        for (payload, codec) in try payloads(of: \.subtitleStream) {
            var text = payload.bytes[...]
            // In MP4 the text follows its 16-bit length, and styles follow the text.
            if codec == AV_CODEC_ID_MOV_TEXT { text = text.dropFirst(2).prefix(Int(bigEndian: Array(text.prefix(2)))) }
            let lines = String(decoding: text, as: UTF8.self).split(whereSeparator: \.isNewline)
            guard !lines.isEmpty else { continue }
            let times = "\(Self.cueTime(payload.time)) --> \(Self.cueTime(payload.time + payload.duration))"
            cues.append("\(cues.count + 1)\n\(times)\n\(lines.joined(separator: "\n"))\n\n")
        }
        return cues.joined()
    }

    private func payloads(of track: (Demuxer) -> Stream?) throws(Failure)
        -> [(payload: EmbeddedTelemetry.Payload, codec: AVCodecID)]
    {
        var found: [(EmbeddedTelemetry.Payload, AVCodecID)] = []
        for chapter in chapters {
            let demuxer = try Demuxer(path: chapter.path)
            guard let stream = track(demuxer) else { continue }
            demuxer.keepOnly([stream])
            let (timeBase, codec) = (stream.pointee.time_base, stream.parameters.codec_id)
            while let packet = try demuxer.read() {
                guard let stamp = packet.shown ?? packet.decoded else { continue }
                let (time, length) = (
                    chapter.time(of: stamp, in: timeBase), timeBase.span(packet.pointer.pointee.duration)
                )
                found.append(
                    (EmbeddedTelemetry.Payload(time: time, duration: length, bytes: Array(packet.bytes)), codec))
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

extension Demuxer {
    var telemetryStream: Stream? {
        streams.first { Int($0.parameters.codec_tag) == Int(bigEndian: "gpmd".utf8.reversed()) }
    }

    var subtitleStream: Stream? {
        let plainText = [AV_CODEC_ID_MOV_TEXT, AV_CODEC_ID_SUBRIP, AV_CODEC_ID_TEXT, AV_CODEC_ID_WEBVTT]
        return streams.first { plainText.contains($0.parameters.codec_id) }
    }
}

extension FileInput {
    /// The contents of an MP4 box, up to a megabyte, by the names that lead to it. Empty when there is none.
    fileprivate func box(at names: [String]) -> [UInt8] {
        var (start, end) = (Int64(0), size)
        var rest = names[...]
        while let name = rest.first {
            let header = bytes(at: start, count: 16)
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
        return bytes(at: start, count: Int(min(end - start, 1 << 20)))
    }
}
