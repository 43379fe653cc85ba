import Support

/// Which columns of a table give the time, and how to read them. This is decided from the table's first rows.
struct TableClock {
    /// How the time is read from the column at `index` and from the columns in `leading`.
    private enum Source {
        /// The column holds a date or time as text, or else a number, which is multiplied by `unit` to give seconds.
        case column(unit: Double)
        /// The column holds a time of day, and the single column in `leading` holds the date.
        case dateAndClock
        /// A spreadsheet's serial date: the number of days since 30 December 1899.
        case serialDays
        /// A counter in steps of `unit` seconds, which starts at the instant `zero`.
        case counter(unit: Double, zero: Instant)
        /// The column holds only the seconds. The leading columns hold the year, month, day, hour and minute.
        case parts
        /// The column holds GPS time, in units of `unit` seconds. If `leading` has a column of week numbers, the time
        /// is measured from the start of that week. Otherwise it is measured from the GPS epoch in 1980.
        case gps(unit: Double)
    }

    private var source: Source
    /// The index of the main time column. If the time is split over several columns, this is the column with the
    /// smallest unit. Its text is quoted in the message when a time cannot be read.
    private(set) var index: Int
    private var leading: [Int] = []
    private let decimalMark: UInt8
    /// The index of a separate column of milliseconds, which are added to times in whole seconds.
    private var fraction: Int?
    /// The other columns that hold a time but were not chosen.
    private var rivals: [Int] = []
    /// Whether the numbers could be either `hhmmss` or seconds. That can be decided only after the whole log is read.
    private(set) var mayBePacked = false
    /// The inferred unit in seconds, if the column names no unit and its steps are too large to be seconds.
    private var guessedUnit: Double?
    /// Whether a zero means that the clock was not yet set. This is true for a column of dates.
    private var isZeroUnset = false

    /// Chooses the table's time columns. Returns nil if no column contains a time.
    init?(_ table: Table, decimalMark: UInt8, times: TimeReader) throws {
        self.decimalMark = decimalMark
        func candidates(_ columns: [Table.Column]) -> [Candidate] {
            columns.map { Candidate($0, in: table, decimalMark: decimalMark) }
        }
        var columns = candidates((table.candidates[.time] ?? []) + (table.candidates[.date] ?? []))
        let chosen = columns.filter { $0.column.meaning.rank < 0 && $0.column.meaning.field == .time }
        let others = chosen.isEmpty ? candidates(table.otherClocks).filter(\.rises) : []
        if chosen.isEmpty {
            columns = (columns + others.filter { $0.kind == .dated }).withoutFalseDates
            // If the columns with known names provide a date, ignore the columns whose names only suggest a time.
            let known = columns.filter { candidate in !others.contains { $0.column.index == candidate.column.index } }
            let kinds = Set(known.map(\.kind))
            if !kinds.isDisjoint(with: [.dated, .serialDays]) || kinds.isSuperset(of: [.date, .clock]) {
                columns = known
            }
            if columns.allSatisfy(\.numbers.isEmpty) { columns += others }
        }
        let clocks = columns.filter { [.dated, .clock].contains($0.kind) && $0.column.meaning.field == .time }
        if chosen.isEmpty, let gps = Self.gpsTime(in: table, decimalMark: decimalMark) {
            (source, index, leading) = (.gps(unit: gps.unit), gps.seconds, gps.week)
            rivals = clocks.map(\.column.index).filter { $0 != gps.seconds }
            return
        }
        // The receiver's clock is preferred, because the positions were measured by it. The device's own clock may be
        // minutes off.
        let received = columns.filter(\.column.name.saysReceiver)
        let hasDate = columns.contains { $0.kind == .date }
        if chosen.isEmpty,
            received.contains(where: { $0.kind == .dated || (hasDate && [.clock, .packedClock].contains($0.kind)) })
        {
            columns = received + columns.filter { !$0.column.name.saysReceiver && [.date, .counter].contains($0.kind) }
        }
        func candidate(_ kinds: [Kind]) -> Candidate? {
            (chosen.isEmpty ? columns : chosen).first { kinds.contains($0.kind) }
        }
        func first(_ kinds: Kind...) -> Table.Column? { candidate(kinds)?.column }
        let date = columns.first { $0.column.meaning.field == .date && [.date, .dated].contains($0.kind) }?.column
        let counter = columns.first { $0.kind == .counter && $0.column.meaning.field == .time }?.column
        // Prefer a time-of-day column whose name mentions UTC. Any other column that looks like `hhmmss` could be a
        // count of milliseconds.
        let timeOfDay =
            chosen.isEmpty
            ? (columns + others).first {
                [.clock, .packedClock].contains($0.kind) && $0.column.name.saysUTC && $0.column.meaning.field == .time
            }?.column
            : nil

        let main: Table.Column
        if let dated = first(.dated), dated.meaning.field == .time || first(.clock) == nil {
            let alike = chosen.isEmpty ? (clocks + columns + others).filter { $0.kind == .dated }.map(\.column) : []
            main = alike.first { Self.column($0, givesZoneOf: dated, in: table) } ?? dated
            isZeroUnset = true
            source = .column(unit: main.meaning.factor ?? 1)
        } else if chosen.isEmpty, let parts = Self.parts(in: table) {
            let meaning = FieldName.Meaning(field: .time, rank: 0, factor: nil)
            main = Table.Column(index: parts[5], name: table.names[parts[3]], meaning: meaning)
            (source, leading) = (.parts, Array(parts.prefix(5)))
        } else if let date, let clock = timeOfDay ?? first(.clock, .packedClock) {
            (main, source, leading) = (clock, .dateAndClock, [date.index])
        } else if let days = first(.serialDays) {
            (main, source) = (days, .serialDays)
        } else if var stopwatch = candidate([.clock]) ?? candidate([.counter, .packedClock]) {
            if chosen.isEmpty { stopwatch = Self.runningOn(beside: stopwatch, among: columns + others) ?? stopwatch }
            main = stopwatch.column
            let unit = main.meaning.factor ?? (stopwatch.kind == .clock ? 1 : table.unit(ofCounter: stopwatch))
            source = unit < 1 && stopwatch.kind != .clock ? .counter(unit: unit, zero: .epoch) : .column(unit: unit)
            mayBePacked = stopwatch.kind == .packedClock && unit == 1
            if main.meaning.factor == nil, unit < 1 { guessedUnit = unit }
        } else if let other = table[.time] ?? table[.date] {
            (main, source) = (other, .column(unit: other.meaning.factor ?? 1))
        } else {
            return nil
        }
        index = main.index
        times.isUTC = main.name.saysUTC || date?.name.saysUTC == true
        times.isGPSTime = main.name.saysGPSTime
        if chosen.isEmpty { rivals = clocks.map(\.column.index).filter { $0 != main.index } }
        fraction = table.names.firstIndex { ["ms", "millisecond", "milliseconds", "msec"].contains($0.stem) }
        if let index = fraction, !table.sample.allSatisfy({ $0[cell: index].digits ?? 0 < 1000 }) { fraction = nil }
        if let counter, counter.index != main.index, chosen.isEmpty, fraction == nil {
            try refine(with: counter, in: table, times: times)
        }
    }

    /// Returns a note for the user if the unit of the time had to be inferred, or if another time column disagrees with
    /// the chosen one.
    func choice(in table: Table, options: LogOptions) -> Note? {
        if let guessedUnit {
            let name = guessedUnit > 1e-4 ? "milli" : guessedUnit > 1e-7 ? "micro" : "nano"
            let example = "\(table.names[index].title.prefix(60)) (s)".printable.quoted
            return .note(
                "its times name no unit, and their steps are those of \(name)seconds; "
                    + "if that is wrong, name the unit in \(options.key("columns.time")), as in \(example)")
        }
        guard let times = try? TimeReader(options: LogOptions()) else { return nil }
        let rivals = rivals.filter { rival in
            table.sample.suffix(20).contains { row in
                guard let ours = try? instant(in: row, times: times) else { return false }
                return (try? times.instant(row[cell: rival])).map { abs(($0 - ours).seconds) > 0.002 } ?? true
            }
        }
        guard !rivals.isEmpty else { return nil }
        let names = ([index] + rivals.prefix(3)).map { String(table.names[$0].written.prefix(60)).printable.quoted }
        return .note(
            "its times are those of \(names[0]), not \(names.dropFirst().joined(separator: " or ")); "
                + "\(options.key("columns.time")) chooses another column")
    }

    /// The row's time as written, for a message.
    func excerpt(of row: [Bytes]) -> String {
        guard case .dateAndClock = source else { return row[cell: index].excerpt }
        return row[cell: leading[0]].excerpt + " " + row[cell: index].excerpt
    }

    /// Updates the column indices after a repeated header. `place` maps an old index to the new index. Returns false if
    /// a column that is needed is gone.
    mutating func move(_ place: (Int) -> Int?) -> Bool {
        let places = leading.compactMap(place)
        guard let moved = place(index), places.count == leading.count else { return false }
        (index, leading, fraction) = (moved, places, fraction.flatMap(place))
        return true
    }

    /// Whether the row has no time at all, as opposed to a time that cannot be read.
    func isMissing(in row: [Bytes]) -> Bool {
        let cell = row[cell: index]
        return cell.isMissing || (isZeroUnset && cell[0] == UInt8(ascii: "0") && cell.number == 0)
    }

    func instant(in row: [Bytes], times: TimeReader) throws -> Instant? {
        guard let time = try wholeInstant(in: row, times: times) else { return nil }
        guard let fraction, time.microseconds.isMultiple(of: 1_000_000) else { return time }
        return time + .seconds(Double(row[cell: fraction].digits ?? 0) / 1000)
    }

    private func wholeInstant(in row: [Bytes], times: TimeReader) throws -> Instant? {
        switch source {
        case .column(let unit):
            let text = row[cell: index]
            // Try a plain number first. In a time column a comma is a decimal mark, so `1,250` means 1.25 and never
            // 1250.
            if let time = try times.instant(text, unit: unit) { return time }
            return text.number(decimalMark: decimalMark).flatMap { TimeReader.instant(number: $0, unit: unit) }
        case .dateAndClock:
            let text = row[cell: index]
            guard var stamp = times.stamp(row[cell: leading[0]]), stamp.midnight != nil else { return nil }
            if let packed = TimeSpan(packedClock: text) {
                stamp.clock = packed
            } else {
                guard let written = WrittenTime(text), !written.lacksHour, written.clock ?? .day <= .day else {
                    return nil
                }
                (stamp.clock, stamp.zone) = (written.clock, written.zone ?? stamp.zone)
            }
            return try times.instant(stamp)
        case .serialDays:
            guard let days = row[cell: index].number(decimalMark: decimalMark), Kind.serialRange.contains(days) else {
                return nil
            }
            let milliseconds = ((days - Kind.serialRange.lowerBound) * 86_400_000).rounded()
            return try times.instant(WrittenTime(date: .epoch, clock: .seconds(milliseconds / 1000)))
        case .parts:
            let whole = leading.compactMap { row[cell: $0].digits }
            guard whole.count == 5, whole[3] < 24, whole[4] < 60, let second = row[cell: index].number,
                (0..<61).contains(second), let date = Instant(shortYear: whole[0], month: whole[1], day: whole[2])
            else { return nil }
            return try times.instant(
                WrittenTime(date: date, clock: .seconds(Double(whole[3] * 3600 + whole[4] * 60) + second)))
        case .gps(let unit):
            guard let weeks = leading.first.map({ row[cell: $0].number }) ?? 0,
                let count = row[cell: index].number(decimalMark: decimalMark)
            else { return nil }
            return GPSTime.utc(week: weeks, seconds: count * unit)
        case .counter(let unit, let zero):
            let count = row[cell: index].wholeCount(decimalMark: decimalMark)
            return count.flatMap { abs($0 * unit) < 1e9 ? zero + .seconds($0 * unit) : nil }
        }
    }

    /// Finds a column whose time runs through the whole session, to replace a `stopwatch` column that may restart with
    /// each lap. The sample rows may cover only the first lap, and so contain no restart. In that case a column is
    /// accepted if its name suggests a session time and its sample values agree with `stopwatch`.
    private static func runningOn(beside stopwatch: Candidate, among all: [Candidate]) -> Candidate? {
        let words = ["absolute", "session", "total", "elapsed", "running"]
        return all.first { other in
            guard other.column.index != stopwatch.column.index, [.counter, .packedClock, .clock].contains(other.kind),
                other.numbers.count == stopwatch.numbers.count, !other.goesBack, let step = other.step,
                let own = stopwatch.step
            else { return false }
            let ratio = step * (other.column.meaning.factor ?? 1) / (own * (stopwatch.column.meaning.factor ?? 1))
            let stem = other.column.name.stem
            let isNamed = words.contains(where: stem.contains) && !stem.contains("lap")
            let startsAlike = abs(other.numbers[0] / step - stopwatch.numbers[0] / own) < 0.5
            return abs(ratio - 1) < 0.1
                && (stopwatch.startsAgain || (isNamed && startsAlike && stopwatch.kind != .clock))
        }
    }

    /// Finds the columns of a GPS time: either a week number and a time of week, or a `GPST` column of seconds since
    /// 1980.
    private static func gpsTime(in table: Table, decimalMark: UInt8) -> (week: [Int], seconds: Int, unit: Double)? {
        func usual(_ index: Int) -> Double {
            table.sample.compactMap { $0[cell: index].number(decimalMark: decimalMark) }.filter { $0 > 0 }.median ?? 0
        }
        func column(_ words: [String], holding range: Range<Double>) -> Int? {
            let spellings = words.flatMap { [$0, "gps" + $0, "gnss" + $0] }
            return table.names.indices.first { spellings.contains(table.names[$0].stem) && range.contains(usual($0)) }
        }
        let week = column(["week", "weeknumber", "wn", "wnc", "gwk"], holding: 1024..<6000)
        let milliseconds = ["itow", "towms", "gms", "msofweek"]
        let seconds = ["tow", "sow", "timeofweek", "secondsofweek", "weekseconds", "gpsseconds", "gpstime", "gpst"]
        if let week, let index = column(milliseconds + seconds, holding: 0..<6.05e8) {
            let name = table.names[index]
            let isFine = milliseconds.contains(where: name.stem.hasSuffix) || usual(index) > 604_800
            return (week: [week], seconds: index, unit: name.factor(for: .time) ?? (isFine ? 0.001 : 1))
        }
        return column(["gpst"], holding: 6e8..<4e9).map { (week: [], seconds: $0, unit: 1) }
    }

    private static func parts(in table: Table) -> [Int]? {
        let indices = [["year"], ["month"], ["day"], ["hour"], ["minute", "min"], ["second", "sec"]].compactMap {
            words in
            let spellings = words.flatMap { [$0, $0 + "s", "gps" + $0, "utc" + $0] }
            return table.names.firstIndex { spellings.contains($0.stem) }
        }
        return indices.count == 6 ? indices : nil
    }

    /// Whether `column` has a known time zone and holds the same instants as `local`, which has no zone.
    private static func column(_ column: Table.Column, givesZoneOf local: Table.Column, in table: Table) -> Bool {
        func hasZone(_ column: Table.Column) -> Bool {
            column.name.saysUTC
                || table.values(in: column).contains { $0.number != nil || WrittenTime($0)?.zone != nil }
        }
        guard !hasZone(local), hasZone(column), let reader = try? TimeReader(options: LogOptions()) else {
            return false
        }
        let shifts = table.sample.prefix(50).compactMap { row -> Double? in
            guard let ours = try? reader.instant(row[cell: column.index]),
                let theirs = try? reader.instant(row[cell: local.index])
            else { return nil }
            return abs((ours - theirs).seconds.remainder(dividingBy: 900))
        }
        return shifts.max().map { $0 < 0.02 } ?? false
    }

    /// Switches to the `counter` column if the time column has only whole seconds. Drone logs repeat each second over
    /// many rows, and also have a counter in fractions of a second. The offset between the two columns is measured at
    /// the rows where the second changes.
    private mutating func refine(with counter: Table.Column, in table: Table, times: TimeReader) throws {
        guard let unit = counter.meaning.factor, unit < 1 else { return }
        let pairs = try table.sample.compactMap { row -> (time: Instant, zero: Instant)? in
            guard let time = try wholeInstant(in: row, times: times), let count = row[cell: counter.index].number else {
                return nil
            }
            return (time, time - .seconds(count * unit))
        }
        let zeros = pairs.map(\.zero)
        guard pairs.allSatisfy({ $0.time.microseconds.isMultiple(of: 1_000_000) && $0.time >= TimeReader.firstDate }),
            let usual = zeros.median, let zero = zeros.filter({ $0 - usual < .seconds(1) }).max(),
            zeros.count(where: { zero - $0 < .seconds(1.5) && $0 <= zero }) * 2 > zeros.count
        else { return }
        (source, index, leading) = (.counter(unit: unit, zero: zero), counter.index, [])
    }
}
