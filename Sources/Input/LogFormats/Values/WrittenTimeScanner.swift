import Support

/// Splits a written time into a time of day, a zone, a month's name and the date's numbers, which may come in any
/// order.
struct WrittenTimeScanner {
    private typealias Number = (value: Int, length: Int)

    private let text: Bytes
    private var position = 0
    private var stamp = WrittenTime()
    private var numbers: (Number, Number, Number) = ((0, 0), (0, 0), (0, 0))
    private var numberCount = 0
    /// The byte that follows the date's first number.
    private var separator: UInt8 = 0
    private var month: Int?
    private var isAfternoon: Bool?
    /// Whether a plus or minus sign at this point starts a zone's offset, instead of being part of the date.
    private var mayTakeOffset = false

    init(_ text: Bytes) { self.text = text }

    mutating func scan(order: DateOrder?) -> WrittenTime? {
        while position < text.count {
            let byte = text[position]
            if byte.isDigit {
                guard scanDigits() else { return nil }
            } else if mayTakeOffset, byte == .plus || byte == .minus {
                guard scanOffset() else { return nil }
            } else if byte.isLetter || byte >= 0x80 {
                guard scanWord() else { return nil }
            } else if byte == UInt8(ascii: "[") || byte == UInt8(ascii: "("), stamp.zone != nil {
                break  // The rest is the name of the zone, whose offset is already known.
            } else {
                guard byte == .minus || byte == .colon || " /.,_@()\t".utf8.contains(byte) else { return nil }
                position += 1
            }
        }
        if let isAfternoon {
            guard let clock = stamp.clock, clock < .seconds(13 * 3600) else { return nil }
            let halfDay = TimeSpan.day.microseconds / 2
            stamp.clock = TimeSpan(microseconds: clock.microseconds % halfDay + (isAfternoon ? halfDay : 0))
        }
        guard numberCount > 0 || month != nil else { return stamp.clock == nil ? nil : stamp }
        guard resolveDate(order: order), !stamp.lacksHour, stamp.clock ?? .zero <= .day + .seconds(1) else {
            return nil
        }
        return stamp
    }

    /// Parses an offset from UTC, such as `+02:00`, `-0600` or `+2`, and returns it in seconds. Returns nil if `text`
    /// contains anything else.
    static func offset(_ text: Bytes) -> Int? {
        var scanner = WrittenTimeScanner(text)
        guard text[0] == .plus || text[0] == .minus, scanner.scanOffset(), scanner.position == text.count,
            case .offset(let seconds) = scanner.stamp.zone
        else { return nil }
        return seconds
    }

    private mutating func takeDigits() -> Bytes {
        let start = position
        position = text.skipping(from: start) { $0.isDigit }
        return text.slice(start, position)
    }

    /// Skips `mark` and returns true, if `mark` is the next byte and a digit follows it.
    private mutating func take(_ mark: UInt8) -> Bool {
        guard text[position] == mark, text[position + 1].isDigit else { return false }
        position += 1
        return true
    }

    private var hasDate: Bool { numberCount == (month == nil ? 3 : 2) || (numberCount == 1 && numbers.0.length >= 6) }

    private mutating func scanDigits() -> Bool {
        let run = takeDigits()
        guard let value = run.digits else { return false }
        if stamp.clock == nil {
            if run.count <= 2, hasDate || (text[position] == .colon && numbers.0.length != 4) {
                return scanClock(hour: value)
            }
            if hasDate, run.count == 4 || run.count == 6 {
                return scanPackedClock(run.count == 4 ? value * 100 : value)
            }
            if numberCount == 0, run.count == 14 {
                (numbers.0, numberCount) = ((value / 1_000_000, 8), 1)
                return scanPackedClock(value % 1_000_000)
            }
        }
        switch numberCount {
        case 0: (numbers.0, separator) = ((value, run.count), text[position])
        case 1: numbers.1 = (value, run.count)
        case 2: numbers.2 = (value, run.count)
        default: return false
        }
        numberCount += 1
        mayTakeOffset = false
        return true
    }

    private mutating func scanClock(hour: Int) -> Bool {
        let mark = text[position]
        guard mark == .colon || mark == .point || mark == .minus, take(mark) else { return false }
        let minutes = takeDigits()
        guard minutes.count <= 2, let minute = minutes.digits else { return false }
        if take(mark) {
            let seconds = takeDigits()
            guard seconds.count <= 2, let second = seconds.digits else { return false }
            return setClock(hour, minute, second)
        }
        stamp.lacksHour = text[position] == .point || text[position] == .comma && text[position + 1].isDigit
        return stamp.lacksHour ? setClock(hour / 60, hour % 60, minute) : setClock(hour, minute, 0)
    }

    private mutating func scanPackedClock(_ value: Int) -> Bool {
        setClock(value / 10000, value / 100 % 100, value % 100)
    }

    private mutating func setClock(_ hour: Int, _ minute: Int, _ second: Int) -> Bool {
        var microseconds = (hour * 3600 + minute * 60 + second) * 1_000_000
        if take(.point) || take(.comma) || take(.colon) {
            let fraction = takeDigits()
            var tenths = 0  // The fraction, in tenths of a microsecond.
            for index in 0..<7 { tenths = tenths * 10 + (index < fraction.count ? Int(fraction[index] - 48) : 0) }
            microseconds += (tenths + 5) / 10
        }
        stamp.clock = TimeSpan(microseconds: Int64(microseconds))
        mayTakeOffset = true
        return minute < 60 && second <= 60
    }

    private mutating func scanOffset() -> Bool {
        let sign = text[position] == .minus ? -1 : 1
        position += 1
        let run = takeDigits()
        guard run.count <= 4, let value = run.digits else { return false }
        var (hours, minutes) = run.count > 2 ? (value / 100, value % 100) : (value, 0)
        if take(.colon) { minutes = takeDigits().digits ?? 60 }
        guard hours <= 18, minutes < 60 else { return false }
        stamp.zone = .offset(sign * (hours * 3600 + minutes * 60))
        mayTakeOffset = false
        return true
    }

    private mutating func scanWord() -> Bool {
        let start = position
        position = text.skipping(from: start) { $0.isLetter || $0 >= 0x80 }
        let word = text.slice(start, position)
        if word == "T" { return true }
        if word == "Z" || word == "z" {
            stamp.zone = .offset(0)
            return true
        }
        let lowered = word.string.lowercased().filter { !$0.isWhitespace }
        if ["am", "pm", "a", "p"].contains(lowered), stamp.clock != nil {
            isAfternoon = lowered.hasPrefix("p")
        } else if let half = CalendarWords.halvesOfDay.first(where: { lowered.hasSuffix($0.key) }) {
            isAfternoon = half.value
        } else if month == nil, !hasDate, let found = CalendarWords.month(named: lowered) {
            month = found
        } else if stamp.clock != nil, !["", "m", "uhr"].contains(lowered), !CalendarWords.isWeekday(lowered) {
            guard (2...5).contains(word.count), word.buffer.allSatisfy({ (65...90).contains($0) }) || lowered == "utc"
            else { return false }
            if stamp.zone == nil { stamp.zone = .abbreviation(lowered.uppercased()) }
        }
        return true
    }

    private mutating func resolveDate(order: DateOrder?) -> Bool {
        var (first, second, third) = numbers
        if let month {
            let (year, day) = first.length == 4 || order == .ymd ? (first, second) : (second, first)
            guard numberCount == 2, year.length == 2 || year.length == 4 else { return false }
            stamp.midnight = Instant(shortYear: year.value, month: month, day: day.value)
            return stamp.midnight != nil
        }
        let isPacked = numberCount == 1 && (first.length == 6 || first.length == 8)
        if isPacked {
            let (value, length) = first
            (first, second, third) = ((value / 10000, length - 4), (value / 100 % 100, 2), (value % 100, 2))
        }
        guard isPacked || numberCount == 3 else { return false }
        if first.length == 4 {
            stamp.midnight = Instant(year: first.value, month: second.value, day: third.value)
            return stamp.midnight != nil
        }
        guard first.length <= 2, third.length == 4 || third.length == 2 else { return false }
        func date(_ order: DateOrder) -> Instant? {
            switch order {
            case .dmy: Instant(shortYear: third.value, month: second.value, day: first.value)
            case .mdy: Instant(shortYear: third.value, month: first.value, day: second.value)
            case .ymd: Instant(shortYear: first.value, month: second.value, day: third.value)
            }
        }
        if let order {
            stamp.midnight = date(order)
        } else if isPacked {
            (stamp.midnight, stamp.isPacked) = (date(.ymd) ?? date(.dmy), true)
        } else if separator == .point {
            stamp.midnight = date(.dmy)
        } else {
            let dates = [date(.dmy), date(.mdy), separator == .minus ? date(.ymd) : nil].compactMap(\.self)
            (stamp.midnight, stamp.isAmbiguous) = (dates.first, dates.contains { $0 != dates.first })
        }
        return stamp.midnight != nil
    }
}
