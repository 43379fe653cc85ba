import Platform
import Support

/// The subtitles in which DJI's drones and some dashcams write their position. A fix's time is the start of its cue.
enum SRTFormat: LogFormat {
    static let name = "srt"
    static let trackTag: String? = DataTrack.subtitlesTag

    /// Whether the subtitles contain telemetry. They are ordinary captions unless they contain one of `words`.
    static func matches(_ track: DataTrack) -> Bool {
        let words: [StaticString] = ["GPS", "RTK", "atitude", "RMC,", "focal_len"]
        return track.packets.contains { $0.bytes.withBytes { words.contains(where: $0.contains) } }
    }

    static func matches(_ head: Bytes) -> Bool {
        let start = head.trimmed.prefix(300)
        guard let arrow = start.index(of: "-->") else { return false }
        return start.prefix(arrow).trimmed.last.isDigit && start.from(arrow + 3).trimmed[0].isDigit
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        try read(input, then: [], into: collector)
    }

    static func read(_ input: LogInput, then later: [LogFile], into collector: FixCollector) throws {
        collector.isVideoTime = true
        collector.adviceWhenEmpty = "these subtitles hold no GPS position, so use another log"
        var cues = Cues()
        try read(input, of: collector.file.clip, into: &cues, collector)
        for file in later { try file.naming { try read(file.open(), of: file.clip, into: &cues, collector) } }
        try cues.handOver(to: collector)
    }

    /// Reads the cues of one subtitle file. If the video has several clips, `clip` is the span of video time that this
    /// file covers.
    private static func read(
        _ input: LogInput, of clip: Range<TimeSpan>?, into cues: inout Cues, _ collector: FixCollector
    ) throws {
        var cue: (start: TimeSpan?, line: Int)?
        var text: [UInt8] = []
        // The offset that converts this file's cue times to video times.
        var shift: TimeSpan?
        func finishCue() throws {
            defer { text.removeAll(keepingCapacity: true) }
            guard let cue else { return }
            guard var start = cue.start else { return collector.dropped.add(.badTime, example: "line \(cue.line)") }
            if let clip {
                // Cue times are normally measured from the start of their own clip, and need an offset. But some
                // cameras continue the times from the previous clip. In that case the first cue's time is close to the
                // clip's start in the whole video, and no offset is needed.
                let goesOn = start > .seconds(1.5) && abs((start - clip.lowerBound).seconds) <= 1.5
                shift = shift ?? (goesOn ? .zero : clip.lowerBound)
                start += shift ?? .zero
                guard start < clip.upperBound else { return }
            }
            try text.withBytes { try cues.add($0, at: start) }
        }
        try input.forEachLine { line in
            if let arrow = line.text.index(of: "-->") {
                try finishCue()
                let stamp = WrittenTime(line.text.prefix(arrow).trimmed)
                cue = (stamp?.midnight == nil ? stamp?.clock : nil, line.number)
            } else if text.count < 4096 {
                text += line.text.prefix(4096).buffer
                text.append(.lineFeed)
            }
        }
        let count = cues.readings.count
        try finishCue()
        if let line = cue?.line, count > 0, !cues.isDashcam, cues.readings.last?.flaw == .noPosition,
            cues.readings[count - 1].flaw == nil
        {
            collector.reportCut(atLine: line)
        }
    }
}
