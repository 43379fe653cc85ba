import Platform
import Support
import Tracks

extension Telemetry {
    /// Reads a file of any format, which is detected from the content. Errors and notes start with `path`.
    package static func read(_ path: String, options: LogOptions = LogOptions()) throws(Failure) -> Telemetry {
        var telemetry = try read(LogFile(path), options: options)
        if case .failure = telemetry.log, options.columns["latitude"] == nil, MotionLog.recognises(path) {
            telemetry.motion = try MotionLog.read(path, options: options)
        }
        return telemetry
    }

    /// Reads the separate logs that a camera wrote for the clips of a video, and joins them into one. `span` is the
    /// video time that a clip covers. Returns nil if `clips` is empty.
    package static func read(clips: [(path: String, span: Range<TimeSpan>)], options: LogOptions) throws(Failure)
        -> Telemetry?
    {
        var files: [LogFile] = []
        for (path, span) in clips {
            files.append(try LogFile(path))
            files[files.count - 1].clip = span
        }
        guard var first = files.first else { return nil }
        first.later = Array(files.dropFirst())
        return read(first, options: options)
    }

    /// The tags of the video tracks that can be read, with the most informative first.
    package static var trackTags: [String] { LogFormats.all.compactMap { $0.trackTag } }

    /// Reads a track of the video `name`. Returns nil if the track holds no telemetry, as with ordinary captions.
    package init?(_ track: DataTrack, name: String, options: LogOptions = LogOptions()) {
        guard let format = LogFormats.all.first(where: { $0.trackTag == track.tag && $0.matches(track) }) else {
            return nil
        }
        let file = LogFile(track, name: name)
        self = Self.naming(file) { try Self.read(file.open(), of: file, as: format, options: options) }
    }

    fileprivate static func read(_ file: LogFile, options: LogOptions) -> Telemetry {
        naming(file) {
            let input = try file.open()
            return ZipArchive.matches(input.head)
                ? try read(ZipArchive(input.whole()), options: options) : try read(input, of: file, options: options)
        }
    }

    /// Runs `work`, and puts the file's name at the start of each note and of any failure's message.
    fileprivate static func naming(_ file: LogFile, _ work: () throws -> Telemetry) -> Telemetry {
        var telemetry: Telemetry
        do { telemetry = try work() } catch { telemetry = Telemetry(log: .failure(Failure("\(error)"))) }
        telemetry.log = telemetry.log.mapError { Failure(file.name, $0.message) }
        telemetry.editLog { $0.notes = $0.notes.map { $0.about(file.name) } }
        return telemetry
    }

    private mutating func editLog(_ edit: (inout Log) -> Void) {
        guard case .success(var edited) = log else { return }
        edit(&edited)
        log = .success(edited)
    }

    private static func read(_ archive: ZipArchive, options: LogOptions) throws -> Telemetry {
        guard !archive.names.contains(where: { $0.hasPrefix("xl/") || $0 == "mimetype" }) else {
            throw Failure("this is a spreadsheet or a document; save it as CSV")
        }
        let entries = LogFile.likeliestLogs(in: archive)
        guard let entry = entries.first else {
            throw Failure("the archive holds no log; unzip it, and name the log inside")
        }
        let file = LogFile(entry, in: archive)
        var telemetry = try file.naming { try read(file.open(), of: file, options: options) }
        telemetry.log = telemetry.log.mapError { Failure(file.name, $0.message) }
        telemetry.editLog { log in
            if log.format == KMLFormat.name { log.format = "kmz" }
            if entries.count > 1 {
                log.notes.append(
                    .note("it holds \(entries.count) such files, and \(file.name) is read; unzip it to name another"))
            }
            log.remarks.append("Read from: " + file.name)
        }
        return telemetry
    }

    private static func read(
        _ input: LogInput, of file: LogFile, as known: (any LogFormat.Type)? = nil, options: LogOptions
    ) throws -> Telemetry {
        guard let format = known ?? LogFormats.format(of: input) else { throw LogFormats.unknown(input) }
        func attempt(_ input: LogInput, order: DateOrder?) throws -> (telemetry: Telemetry, ambiguousDate: String?) {
            let collector = try FixCollector(options: options, file: file)
            if let order { collector.times.order = order }
            let log = Result {
                try format.read(input, then: file.later, into: collector)
                if let damage = input.damage { collector.report(damage: damage) }
                return try collector.finish(format: format.name)
            }
            let telemetry = Telemetry(
                log: log.mapError { Failure("\($0)") }, motion: collector.motion,
                receiverClock: collector.receiverClock,
                camera: collector.camera)
            return (telemetry, collector.times.ambiguousDate)
        }
        let (telemetry, ambiguousDate) = try attempt(input, order: nil)
        guard let ambiguousDate, case .success = telemetry.log else { return telemetry }

        // The order of day and month is ambiguous, so read the log once with each order. Choose the order that loses
        // the fewest rows to invalid dates. If several orders tie, choose the one with the shortest total duration,
        // because a wrong order makes the time jump by a month or more at midnight.
        let readings = DateOrder.allCases.compactMap { order -> (order: DateOrder, lost: Int, span: TimeSpan)? in
            guard let log = try? attempt(file.open(), order: order).telemetry.log.get() else { return nil }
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
        return try attempt(file.open(), order: best.order).telemetry
    }
}

extension Log {
    /// Reads only the positions in a file.
    package static func read(_ path: String, options: LogOptions = LogOptions()) throws(Failure) -> Log {
        try Telemetry.read(LogFile(path), options: options).log.get()
    }

    /// Reads only the positions in a log that is in memory. Errors and notes start with `name`.
    package static func read(bytes: [UInt8], name: String, options: LogOptions = LogOptions()) throws(Failure) -> Log {
        try Telemetry.read(LogFile(bytes: bytes, name: name), options: options).log.get()
    }

    /// Makes a log of fixes that are in memory. They are sorted and checked as those of a file are. Errors and notes
    /// start with `name`.
    package static func read(fixes: [Fix], name: String) throws(Failure) -> Log {
        let file = LogFile(bytes: [], name: name)
        return try Telemetry.naming(file) {
            let collector = try FixCollector(options: LogOptions(), file: file)
            collector.adviceWhenEmpty = "give at least one"
            for fix in fixes { try collector.add(Reading(fix)) }
            return Telemetry(log: .success(try collector.finish(format: "memory")))
        }.log.get()
    }
}
