import Platform
import Support

extension Log {
    /// Reads a log of any format, told by its content. Errors and notes are led by `path`.
    package static func read(_ path: String, options: LogOptions = LogOptions()) throws(Failure) -> Log {
        let file = try LogFile(path)
        return try file.naming { try read(file, options: options) }
    }

    /// Likewise from memory, such as the text of a video's subtitle track. `name` leads errors and notes.
    package static func read(bytes: [UInt8], name: String, options: LogOptions = LogOptions()) throws(Failure) -> Log {
        let file = LogFile(bytes: bytes, name: name)
        return try file.naming { try read(file, options: options) }
    }

    private static func read(_ file: LogFile, options: LogOptions) throws -> Log {
        let input = try file.open()
        var log =
            ZipArchive.matches(input.head)
            ? try read(ZipArchive(input.whole()), options: options) : try read(input, of: file, options: options)
        log.notes = log.notes.map { $0.about(file.name) }
        return log
    }

    private static func read(_ archive: ZipArchive, options: LogOptions) throws -> Log {
        guard !archive.names.contains(where: { $0.hasPrefix("xl/") || $0 == "mimetype" }) else {
            throw Failure("this is a spreadsheet or a document; save it as CSV")
        }
        let entries = LogFile.likeliestLogs(in: archive)
        guard let entry = entries.first else {
            throw Failure("the archive holds no log; unzip it, and name the log inside")
        }
        let file = LogFile(entry, in: archive)
        var log = try file.naming { try read(file.open(), of: file, options: options) }
        if log.format == KMLFormat.name { log.format = "kmz" }
        if entries.count > 1 {
            log.notes.append(
                .note("it holds \(entries.count) such files, and \(file.name) is read; unzip it to name another"))
        }
        log.remarks.append("Read from: " + file.name)
        return log
    }

    private static func read(_ input: LogInput, of file: LogFile, options: LogOptions) throws -> Log {
        guard let format = LogFormats.format(of: input) else { throw LogFormats.unknown(input) }
        func attempt(_ input: LogInput, order: DateOrder?) throws -> (log: Log, ambiguousDate: String?) {
            let collector = try FixCollector(options: options, file: file)
            if let order { collector.times.order = order }
            try format.read(input, into: collector)
            if let damage = input.damage { collector.report(damage: damage) }
            return (try collector.finish(format: format.name), collector.times.ambiguousDate)
        }
        let (log, ambiguousDate) = try attempt(input, order: nil)
        guard let ambiguousDate else { return log }

        // A later date that only one order can read, or a midnight that only one runs through, settles it.
        let readings = DateOrder.allCases.compactMap { order -> (order: DateOrder, lost: Int, span: TimeSpan)? in
            guard let log = try? attempt(file.open(), order: order).log else { return nil }
            return (
                order, log.dropped[.badTime] + log.dropped[.yearsOff],
                log.fixes[log.fixes.count - 1].time - log.fixes[0].time
            )
        }
        .sorted { ($0.lost, $0.span) < ($1.lost, $1.span) }
        guard let best = readings.first,
            readings.dropFirst().allSatisfy({ $0.lost > best.lost || $0.span > best.span + .day })
        else {
            throw Failure.ambiguous(date: ambiguousDate, options: options)
        }
        return try attempt(file.open(), order: best.order).log
    }
}
