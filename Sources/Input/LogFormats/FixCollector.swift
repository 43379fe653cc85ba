import Support
import Tracks

/// Collects the readings of a log in any format, and applies the rules that all formats share. It drops invalid
/// readings, repeated times and wrong dates, and sorts the rest.
final class FixCollector {
    let options: LogOptions
    let times: TimeReader
    let file: LogFile
    var fixes: [Fix] = []
    var dropped = DropTally()
    var notes: [Note] = []
    var remarks: [String] = []
    /// Whether the log's times are measured from the video's first frame.
    var isVideoTime = false
    var videoStart: Instant?
    var videoPace: [ClockPiece] = []
    /// `wallStart` and `tiedTimes` are copied to the properties of the same names in `Log`, and are described there.
    var wallStart: Instant?
    var tiedTimes: [TimeSpan] = []
    /// Whether the clock in the subtitles comes from a GPS receiver.
    var showsReceiverClock = false
    var groundAltitude: Double?
    /// A format's reader may set `datum` and `geoidHeight` for the whole log. If it does not, each is copied from the
    /// first reading that has a value for it.
    var datum: HeightDatum?
    var geoidHeight: Double?
    /// `motion`, `receiverClock` and `camera` are the file's data other than positions. They are passed on to
    /// `Telemetry` even if the file has no valid fix.
    var motion: MotionLog?
    var receiverClock: [ClockPiece] = []
    var camera: CameraRecord?
    /// The log's extra numeric columns, and the lap information that a lap timer wrote.
    var channels: ChannelCollector
    var timerNotes = TimerNotes()
    /// The seconds between positions, for a log that has no times at all.
    var interval: Double?
    /// Whether the log names no unit for its speeds. If so, the unit is inferred from the positions.
    var isSpeedUnitAssumed = false
    /// Whether the heading column is named "yaw" and has no unit. Such a column may really contain a gyroscope's rate
    /// of turn.
    var mayHoldRatesOfTurn = false
    /// Whether readings with the same time are merged into one fix, as NMEA sentences must be.
    var mergesRepeats = false
    /// The advice that is added to the error if the log has no valid fix.
    var adviceWhenEmpty: String?
    var recordings: [ClosedRange<Instant>] = []
    /// The index of the first fix of each of the file's tracks.
    var trackStarts: [Int] = []
    /// The fixes that have no time yet. Each fix temporarily stores its reading's index in `time.microseconds`. All
    /// readings are numbered, including the readings without a GPS lock.
    private var untimed: [Fix] = []
    private var readingCount: Int64 = 0
    /// The time of the first reading, if that reading had no position.
    private var timeBeforeLock: Instant?
    /// The number of out-of-range readings that would be in range if latitude and longitude were swapped.
    private var swappable = 0
    private var damages: [String] = []
    private var arrivals: [Instant: Instant] = [:]

    init(options: LogOptions, file: LogFile) throws {
        (self.options, self.file, interval) = (options, file, options.interval)
        times = try TimeReader(options: options)
        channels = ChannelCollector(keepsAll: options.keepsChannels)
    }

    /// Adds a reading, or records that it was dropped. `place` is the reading's location in the file, such as `line 7`,
    /// and is used in messages.
    func add(_ reading: Reading, place: @autoclosure () -> String? = nil) throws {
        defer { readingCount += 1 }
        guard let fix = reading.fix(at: reading.time ?? Instant(microseconds: readingCount)) else {
            let flaw = reading.flaw ?? .outOfRange
            if fixes.isEmpty, timeBeforeLock == nil { timeBeforeLock = reading.time }
            if flaw == .outOfRange, abs(reading.latitude) <= 180, abs(reading.longitude) <= 90 { swappable += 1 }
            let position = "\(reading.latitude), \(reading.longitude)"
            dropped.add(flaw, example: flaw == .outOfRange ? (place().map { $0 + ": " } ?? "") + position : place())
            return
        }
        guard fixes.count + untimed.count < LogLimits.samples else { throw LogLimits.tooMany }
        if datum == nil { datum = reading.datum }
        if geoidHeight == nil { geoidHeight = reading.geoidHeight }
        if reading.time != nil {
            fixes.append(fix)
            if let arrival = reading.arrival, arrivals[fix.time] == nil { arrivals[fix.time] = arrival }
        } else if fixes.isEmpty {
            untimed.append(fix)
        } else {
            dropped.add(.noTime, example: untimed.isEmpty ? place() : nil)
        }
    }

    /// Parses `text` as the reading's time, and adds the reading. If `text` is empty, the reading's time is left
    /// unchanged.
    func add(_ reading: Reading, time text: Bytes, unit: Double = 1, place: @autoclosure () -> String? = nil) throws {
        var reading = reading
        guard try text.isEmpty || setTime(of: &reading, { try $0.instant(text, unit: unit) }) else {
            return dropped.add(.badTime, example: (place().map { $0 + ": " } ?? "") + text.excerpt)
        }
        try add(reading, place: place())
    }

    /// Sets the reading's time to the result of `read`. Returns false if the reading has a position but its time cannot
    /// be read.
    func setTime(of reading: inout Reading, _ read: (TimeReader) throws -> Instant?) throws -> Bool {
        guard reading.flaw != nil else {
            reading.time = try read(times)
            return reading.time != nil
        }
        // A reading without a GPS lock may have a wrong time. Its time is parsed by a separate `TimeReader`, so that it
        // cannot affect how the other times are read.
        if fixes.isEmpty, timeBeforeLock == nil { reading.time = try? read(TimeReader(options: LogOptions())) }
        return true
    }

    /// Marks the start of a new track in the file. Tracks that do not overlap in time are later joined into one.
    func beginTrack() {
        if trackStarts.last != fixes.count { trackStarts.append(fixes.count) }
    }

    /// Notes that a part of the file is lost.
    func report(damage: String) { damages.append(damage) }

    func reportCut(atLine line: Int) { report(damage: "the file is cut short at line \(line)") }

    func finish(format: String) throws -> Log {
        try timeUntimed()
        guard !fixes.isEmpty else { throw emptiness }
        if trackStarts.count <= 1, fixes[0].time < TimeReader.firstDate {
            if !isVideoTime { joinLapClocks() }
            findOtherTracks()
        }
        dropRivalTracks()
        let zero = fixes[0].time < TimeReader.firstDate ? Instant.epoch : origin
        let timerMarks = timerNotes.marks(for: fixes, laps: channels.lapNumbers(of: fixes), zero: zero)
        sortAndDropRepeats()
        dropWrongDates()
        if mayHoldRatesOfTurn, let note = fixes.forgetRatesOfTurn() { notes.append(note) }
        fixes.forgetUnknownValues()
        if isSpeedUnitAssumed, let note = fixes.correctSpeedUnit() { notes.append(note) }
        if let note = fixes.coarseness { notes.append(note) }
        let kept = channels.channels(taking: &fixes)
        if channels.isFull { notes.append(.warning("its channels are cut short at \(LogLimits.channelValues) values")) }
        let isDated = fixes[fixes.count / 2].time >= TimeReader.firstDate
        let warnings = damages.map { Note.warning($0 + "; what could be read is kept") } + dropped.warnings
        return Log(
            format: format, fixes: fixes, clock: isVideoTime ? .video : isDated ? .utc : .own,
            origin: origin, namesNoZone: times.lacksZone,
            assumesUTC: times.assumedUTC || (wallStart != nil && !isVideoTime && options.timezone == nil),
            recordings: recordings,
            notes: warnings + times.notes + notes, videoStart: videoStart, videoPace: videoPace,
            wallStart: wallStart, mayKeepUTC: !receiverClock.isEmpty || showsReceiverClock, tiedTimes: tiedTimes,
            groundAltitude: groundAltitude, datum: datum, geoidHeight: geoidHeight.flatMap { abs($0) < 120 ? $0 : nil },
            dropped: dropped, remarks: [camera?.summary].compactMap(\.self) + remarks,
            channels: kept, timerMarks: timerMarks, arrivals: arrivals)
    }

    /// The time at which the log begins. A phone's first fixes can have negative times, because they were cached before
    /// recording started. Such a log begins at zero.
    private var origin: Instant {
        let first = fixes[0].time
        if first < .epoch, fixes[fixes.count - 1].time >= .epoch { return .epoch }
        return timeBeforeLock.flatMap { (.zero ... .seconds(3600)).contains(first - $0) ? $0 : nil } ?? first
    }

    private func timeUntimed() throws {
        defer { untimed = [] }
        guard fixes.isEmpty, !untimed.isEmpty, dropped[.badTime] == 0 else {
            return dropped.add(.noTime, count: untimed.count)
        }
        let key = options.key("interval")
        guard let step = interval ?? (untimed.count == 1 && damages.isEmpty ? 1 : nil) else {
            throw Failure(
                (damages.map { $0 + "; " }.first ?? "") + "it holds \(untimed.count.counted("position")) but no times; "
                    + (adviceWhenEmpty ?? "export it with times") + ", or give the seconds between them as \(key)")
        }
        guard step >= 0.001, step <= 86400 else { throw Failure("\(key) must be from 0.001 to 86400 seconds") }
        swap(&fixes, &untimed)
        for index in fixes.indices {
            fixes[index].time = Instant(unixSeconds: Double(fixes[index].time.microseconds) * step)
        }
        timeBeforeLock = .epoch
        if fixes.count > 1 {
            notes.append(
                .note("it has no times, so its positions are taken as \(step.trimmed()) s apart; \(key) sets that"))
        }
    }

    private var emptiness: Failure {
        let causes =
            damages + (dropped.explanations.isEmpty ? [] : ["it has " + dropped.explanations.joined(separator: ", ")])
        let hadNoLock = dropped[.void] + dropped[.zero] > 0 && dropped[.outOfRange] + dropped[.badTime] == 0
        let advice =
            if hadNoLock {
                "the receiver never had a GPS lock, so use another log"
            } else if swappable * 2 > dropped[.outOfRange] {
                "latitude and longitude seem to be swapped; " + (adviceWhenEmpty ?? "swap them back")
            } else {
                damages.isEmpty ? adviceWhenEmpty ?? "record or export it again" : "copy or export it again"
            }
        return Failure((["the log holds no valid fix"] + causes + [advice]).joined(separator: "; "))
    }
}
