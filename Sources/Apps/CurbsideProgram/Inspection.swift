import Geometry
import LogFormats
import Models
import Projects
import Settings
import Support
import Tracks
import Video

/// The report that `inspect` gives about a file, both as text and as JSON.
struct Inspection {
    var lines: [String] = []
    var notes: [Note] = []
    /// The members of the JSON report. Each value is already encoded as JSON.
    var fields: [(key: String, value: String)] = []

    var json: String {
        let warnings = notes.filter { $0.level == .warning }.map(\.text.quoted)
        let others = notes.filter { $0.level == .note }.map(\.text.quoted)
        return Self.object(fields + [("warnings", Self.list(warnings)), ("notes", Self.list(others))])
    }

    static func object(_ fields: [(String, String)]) -> String {
        "{" + fields.map { "\($0.quoted): \($1)" }.joined(separator: ", ") + "}"
    }

    static func list(_ values: [String]) -> String { "[" + values.joined(separator: ", ") + "]" }
}

extension Inspection {
    init(log: Log, settings: SceneSettings) {
        self.init(lines: log.summary, notes: log.notes, fields: Self.fields(of: log))
        do {
            let track = try Track(log.freshFixes, filter: settings.filter)
            notes += track.notes
            guard settings.lapLine != nil || !log.timerMarks.isEmpty else { return }
            let laps = LapFinder(track, marks: log.timerMarks, settings: settings).laps()
            lines += Self.lines(of: laps)
            fields.append(("laps", Self.json(of: laps)))
        } catch {
            notes.append(.warning(error.message))
        }
    }

    init(video: VideoSource, track: Telemetry?, settings: SceneSettings) {
        switch track?.log {
        case .success(let log): self.init(log: log, settings: settings)
        case .failure(let failure): self.init(notes: [.warning(failure.message)])
        case nil: self.init()
        }
        if fields.isEmpty { fields = [("format", "\"video\""), ("fixes", "0"), ("first", "null"), ("last", "null")] }
        let inside =
            lines.isEmpty
            ? [track?.camera?.summary, Telemetry.companion(of: video).map { "Log beside it: " + $0 }].compactMap {
                $0
            }
            : ["The track inside:"] + lines.map { "  " + $0 }
        lines = Self.lines(of: video)
        if let track, let start = track.start { lines.append("Starts: \(start), by \(track.clockName)") }
        if let pieces = track?.receiverClock, pieces.count > 1 {
            lines += pieces.prefix(20).map {
                "From \($0.videoTime.spoken): \($0.instant), at \($0.rate.trimmed(places: 2)) s in each second of video"
            }
            if pieces.count > 20 { lines.append("And \((pieces.count - 20).counted("more change")) of its clock") }
        } else if let rate = track?.rate, rate != 1 {
            lines.append("Pace: \(rate.trimmed(places: 4)) s in each second of video")
        }
        lines += inside
        notes = video.notes + notes
        let start = track?.start ?? video.tags.creationTime.map { video.tags.clock == .end ? $0 - video.duration : $0 }
        fields +=
            Self.fields(of: video) + [
                ("start", start.map { "\"\($0)\"" } ?? "null")
            ]
    }

    init(model: Model) {
        let size = [("length", model.shape.length), ("width", model.shape.width), ("height", model.shape.height)]
        self.init(
            lines: model.summary, notes: model.notes,
            fields: [("format", "\"model\"")] + size.map { ($0, $1.trimmed(places: 3)) })
    }

    init(motion: MotionLog, settings: SceneSettings) {
        let orientation = DeviceOrientation(motion.samples)
        var filter = GravityFilter(weight: settings.filter.gravity)
        let squares = motion.samples.map { filter.split($0).motion }.reduce(0) { $0 + $1.dot($1) }
        let shaking = (squares / Double(motion.samples.count)).squareRoot()
        self.init(
            lines: motion.summary + [
                "Held: \(orientation.rawValue), so rider.axes is \"\(orientation.axes)\"",
                "Motion besides gravity: \(shaking.trimmed(places: 2)) m/s² rms",
            ], notes: motion.notes,
            fields: [
                ("format", "\"motion\""), ("samples", "\(motion.samples.count)"),
                ("orientation", orientation.rawValue.quoted), ("axes", "\"\(orientation.axes)\""),
            ])
    }

    static func fields(of log: Log) -> [(key: String, value: String)] {
        func json(_ fix: Fix?) -> String {
            guard let fix else { return "null" }
            return object([
                ("time", log.isDated ? "\"\(fix.time)\"" : fix.time.unixSeconds.trimmed()),
                ("latitude", fix.coordinate.latitude.trimmed(places: 9)),
                ("longitude", fix.coordinate.longitude.trimmed(places: 9)),
            ])
        }
        let channels = log.channels.map { object([("name", $0.name.quoted), ("unit", $0.unit.quoted)]) }
        return [
            ("format", log.format.quoted), ("fixes", "\(log.fixes.count)"), ("first", json(log.fixes.first)),
            ("last", json(log.fixes.last)),
        ] + (channels.isEmpty ? [] : [("channels", list(channels))])
    }

    static func fields(of video: VideoSource) -> [(key: String, value: String)] {
        [
            ("width", "\(video.size.width)"), ("height", "\(video.size.height)"),
            ("frames", "\(video.frameTimes.count)"),
            ("duration", video.duration.seconds.trimmed()),
        ]
    }

    static func lines(of video: VideoSource) -> [String] {
        video.summary.map { line in
            // Capitalise the first letter of the line, or the whole first word if that word is a codec's name.
            let lead =
                line.split(separator: " ").dropFirst().first?.hasPrefix("video") == true
                ? line.prefix { $0 != " " } : line.prefix(1)
            return lead.uppercased() + line.dropFirst(lead.count)
        }
    }

    static func lines(of laps: Laps?) -> [String] {
        guard let laps, !laps.whole.isEmpty else {
            let line = laps == nil || laps?.source == .stated ? "laps.line" : "the start line"
            return ["No whole lap: \(line) is crossed \((laps?.crossings.count ?? 0).counted("time"))"]
        }
        let best = [false, true].map(laps.best(isReversed:))
        return laps.whole.map { lap in
            let own = lap.isClean ? best[lap.isReversed ? 1 : 0] : nil
            let gap = own.map { lap == best[0] ? "best" : (lap.duration - $0.duration).signed(places: 3) }
            let remarks = ([gap].compactMap { $0 } + lap.remarks).joined(separator: ", ")
            return "Lap \(lap.number): \(lap.duration.lapTime) (\(remarks))"
        }
    }

    static func json(of laps: Laps?) -> String {
        list(laps?.whole.map { $0.duration.seconds.trimmed(places: 3) } ?? [])
    }
}
