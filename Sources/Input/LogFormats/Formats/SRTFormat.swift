import Platform
import Support

/// The subtitles in which DJI's drones and some dashcams write their position. A fix's time is the start of its cue.
enum SRTFormat: LogFormat {
    static let name = "srt"
    static let trackTag: String? = DataTrack.subtitlesTag

    /// Subtitles with none of these words are speech.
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
        collector.isVideoTime = true
        collector.adviceWhenEmpty = "these subtitles hold no GPS position, so use another log"
        var cue: (start: TimeSpan?, line: Int)?
        var text: [UInt8] = []
        var cues = Cues()
        func finishCue() throws {
            defer { text.removeAll(keepingCapacity: true) }
            guard let cue else { return }
            guard let start = cue.start else { return collector.dropped.add(.badTime, example: "line \(cue.line)") }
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
        try cues.handOver(to: collector)
    }
}
