import Support

/// Logs with one JSON object for each fix, such as saved Pusher events, a live recording, gpsd's reports or an app's
/// own format. The objects are either one to a line, or in an array of a JSON document.
enum JSONLinesFormat: LogFormat {
    static let name = "jsonl"

    static func matches(_ head: Bytes) -> Bool {
        let text = head.trimmed
        if hasPrefixes(text) { return true }
        if text.starts(with: "[") { return text.from(1).trimmed.starts(with: "{") }
        // gpsd sends a greeting in JSON before it forwards a receiver's NMEA sentences. Such a file is NMEA.
        if let line = text.index(of: "\n$"), NMEAFormat.matches(text.from(line)) { return false }
        // A recording may start in the middle of a line, so the second line is checked too.
        let second = text.from(text.index(of: .lineFeed).map { $0 + 1 } ?? text.count)
        return text.starts(with: "{") || second.starts(with: "{\"")
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        collector.interval = collector.interval ?? 2
        var reader = try Reader(collector)
        let hasPrefixes = input.head.withBytes { Self.hasPrefixes($0.trimmed) }
        if !hasPrefixes, isDocument(input) {
            try input.whole().withBytes { text in
                for document in try JSON.documents(in: text, reportingTo: collector) {
                    for record in records(in: document) where record.isComplete { try reader.add(record, place: nil) }
                }
            }
        } else {
            try input.forEachLine { line in
                var text = line.text.trimmed
                // In RFC 7464, each record starts with the separator byte 0x1E.
                text = text.from(text.skipping(from: 0) { $0 == 0x1E })
                if text.last == .comma { text = text.prefix(text.count - 1) }
                guard !text.isEmpty, !text.starts(with: "#") else { return }
                var prefix = Bytes.empty
                if hasPrefixes {
                    // The program that wrote the log may have put lines of its own between the objects.
                    guard let brace = text.index(of: "{") else { return }
                    (prefix, text) = (text.prefix(brace), text.from(brace))
                }
                if try JSON.fault(in: text) == nil {
                    try reader.add(JSON(text), prefix: prefix, place: "line \(line.number)")
                } else if line.isEnded {
                    collector.dropped.add(.damaged, example: "line \(line.number): \(text.excerpt)")
                } else {
                    collector.reportCut(atLine: line.number)
                }
            }
        }
        try reader.picker.handOver(to: collector)
    }

    /// Whether at least a third of the first lines have a prefix before their object, such as a time, a topic or
    /// `data:`.
    private static func hasPrefixes(_ head: Bytes) -> Bool {
        var lines: [Bytes] = []
        head.prefix(1 << 15).split(at: head.index(of: .lineFeed) == nil ? .carriageReturn : .lineFeed, into: &lines)
        let first = lines.lazy.map(\.trimmed).filter { !$0.isEmpty && !$0.starts(with: "#") }.prefix(20)
        let prefixed = first.count { line in
            guard let brace = line.index(of: "{"), line.last == UInt8(ascii: "}") else { return false }
            // The text before the brace is not accepted as a prefix in two cases. A quotation mark suggests a key in a
            // JSON document. Several commas suggest a table with JSON in its last column.
            let prefix = line.prefix(brace)
            return prefix.buffer.contains { $0.isLetter || $0.isDigit } && !prefix.contains("\"")
                && prefix.buffer.count { $0 == .comma } < 3 && JSON(line.from(brace)).isComplete
        }
        return prefixed > 0 && prefixed * 3 >= first.count
    }

    /// Returns the text of the time in a line's prefix, such as `[2024-05-18 12:00:00.1] INFO` or
    /// `1716033600.1: gps/car`.
    private static func time(inPrefix prefix: Bytes) -> Bytes? {
        let text = prefix.prefix(120).from(prefix.skipping(from: 0) { !$0.isDigit })
        for end in (0...min(text.count, 40)).reversed() where end >= 10 && !text[end].isDigit && !text[end].isLetter {
            let written = text.prefix(end)
            guard written.last.isDigit || written.last == UInt8(ascii: "Z") else { continue }
            if let stamp = WrittenTime(written), stamp.midnight != nil, stamp.clock != nil { return written }
            if let number = written.number, number > 1e9 { return written }
        }
        return nil
    }

    private static func isDocument(_ input: LogInput) -> Bool {
        if input.head.withBytes({ $0.trimmed.starts(with: "[") }) { return true }
        return input.withFirstLines(20) { lines in
            let lines = lines.filter { !$0.trimmed.isEmpty }
            // If the first three lines are the valid beginning of one unfinished object, the file is a single JSON
            // document. This is true even if each later line contains one record.
            if lines.count > 2, lines[0].starts(with: "{"), !JSON(lines[0]).isComplete {
                let opening = Array(lines.prefix(3).flatMap { $0.buffer + [.lineFeed] })
                if opening.withBytes({ (try? JSON.fault(in: $0)) ?? $0.count }) == opening.count { return true }
            }
            let objects = lines.count { $0.starts(with: "{") && JSON($0).isComplete }
            return objects == 0 || (lines.count == 1 && JSON(lines[0]).members.contains { $0.value.isArray })
        }
    }

    /// Returns the elements of the document's longest list of objects. If there is no such list, the document itself is
    /// the only record.
    private static func records(in document: JSON) -> AnySequence<JSON> {
        let lists =
            document.isArray
            ? [document] : document.members.map(\.value).filter { $0.isArray && $0.firstChild?.isObject == true }
        return lists.max { $0.text.count < $1.text.count }.map { AnySequence($0.children) } ?? AnySequence([document])
    }

    private struct Reader {
        let collector: FixCollector
        var picker = TrackPicker()
        private var names: FieldNames
        private var hasAdvice = false
        /// Reads a recording's arrival times. It is separate, so that they cannot affect how the fixes' times are read.
        private let arrivalTimes: TimeReader

        init(_ collector: FixCollector) throws {
            (self.collector, names) = (collector, FieldNames(columns: collector.options.columns))
            arrivalTimes = try TimeReader(options: LogOptions())
        }

        mutating func add(_ object: JSON, prefix: Bytes = .empty, place: @autoclosure () -> String?) throws {
            guard !JSONRecord.isProtocolEvent(object) else { return }
            let record = try JSONRecord(object, names: &names)
            guard record.hasPositionKeys else {
                if object["event"] != nil {
                    collector.dropped.add(record.isDamaged ? .damaged : .noPosition, example: place())
                }
                return try note(other: object)
            }
            var reading = record.reading
            if object["class"] != nil, let mode = object["mode"]?.scalar.number, mode < 2 { reading.isVoid = true }
            collector.isSpeedUnitAssumed = !record.statesSpeedUnit
            if let (text, unit) = record.time ?? JSONLinesFormat.time(inPrefix: prefix).map({ (Array($0.buffer), 1) }),
                try !collector.setTime(
                    of: &reading, { times in try text.withBytes { try times.instant($0, unit: unit) } })
            {
                return collector.dropped.add(
                    .badTime, example: (place().map { $0 + ": " } ?? "") + text.withBytes(\.excerpt))
            }
            if record.role != nil, let received = object["received"] {
                let arrival = try arrivalTimes.instant(received.scalar)
                reading.arrival = arrival.flatMap { $0 >= TimeReader.firstDate ? $0 : nil }
            }
            try picker.add(reading, of: TrackPicker.Owner(role: record.role, driver: record.driver))
        }

        private mutating func note(other object: JSON) throws {
            if let version = object["format"]?.scalar.number {
                guard version <= 1 else {
                    throw Failure(
                        "it is a recording of format \(version.trimmed()), and this version reads format 1; update Curbside"
                    )
                }
            } else if !hasAdvice {
                hasAdvice = true
                let keys = object.members.prefix(30).map(\.key.excerpt).joined(separator: ", ")
                collector.adviceWhenEmpty =
                    "its keys are \(keys); name the position's as \(collector.options.keys(["columns.latitude", "columns.longitude"]))"
            }
        }
    }
}

extension JSON {
    /// Returns the consecutive JSON values in `text`. If the text is truncated or damaged, the last value is
    /// incomplete.
    static func documents(in text: Bytes, reportingTo collector: FixCollector) throws -> [JSON] {
        var (documents, start) = ([JSON](), 0)
        while start < text.count {
            let document = JSON(text.from(start))
            if let fault = try fault(in: document.text) {
                let line = text.prefix(document.text.base - text.base + fault).buffer.count { $0 == .lineFeed } + 1
                collector.report(
                    damage: fault < document.text.count
                        ? "the JSON is damaged at line \(line)" : "the file is cut short at line \(line)")
                return documents + [JSON(document.text.prefix(fault))]
            }
            documents.append(document)
            start = text.skipping(from: document.text.base - text.base + document.text.count) {
                $0.isBlank || $0 == .comma || $0 == 0x1E
            }
        }
        return documents
    }
}
