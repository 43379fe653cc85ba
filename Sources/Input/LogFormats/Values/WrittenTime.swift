import Support

/// The order of the day, month and year, for dates whose format does not show it.
enum DateOrder: String, CaseIterable {
    case dmy, mdy, ymd
}

/// The parsed parts of a time in a log: a date, a time of day or both, and perhaps a time zone.
struct WrittenTime {
    enum Zone {
        /// Seconds east of UTC.
        case offset(Int)
        case abbreviation(String)
    }

    /// The start of the date, as if it were in UTC.
    var midnight: Instant?
    var clock: TimeSpan?
    var zone: Zone?
    /// Whether the time has only minutes and seconds, such as `04:32.3`. Spreadsheets shorten times in this way.
    var lacksHour = false
    /// Whether the numbers would give a different valid date in another order.
    var isAmbiguous = false
    /// Whether the date was written as six digits with no separators, and their order is unknown. Such a date is read
    /// as `yymmdd` if that is valid, and otherwise as `ddmmyy`.
    var isPacked = false

    init(date: Instant? = nil, clock: TimeSpan? = nil) { (midnight, self.clock) = (date, clock) }

    /// Parses ISO 8601, and the date formats of spreadsheets, Java and e-mail. Returns nil for a date that does not
    /// exist.
    init?(_ text: Bytes, order: DateOrder? = nil) {
        guard text.count <= 80 else { return nil }
        var scanner = WrittenTimeScanner(text)
        guard let stamp = scanner.scan(order: order) else { return nil }
        self = stamp
    }
}

extension TimeSpan {
    static let day = TimeSpan(microseconds: 86_400_000_000)

    /// Parses a time of day in the form `hhmmss.sss`. Leading zeros may be missing.
    init?(packedClock text: Bytes) {
        guard let value = text.number else { return nil }
        self.init(packedClock: value)
    }

    init?(packedClock value: Double) {
        guard value >= 0, value < 240_000 else { return nil }
        let (hour, minute) = (Int(value) / 10000, Int(value) / 100 % 100)
        let second = value - Double(hour * 10000 + minute * 100)
        guard minute < 60, second < 61 else { return nil }
        self = .seconds(Double(hour * 3600 + minute * 60) + second)
    }
}

extension Instant {
    /// Returns the instant nearest to this one at which a clock shows `clock`. The clock restarts from zero after each
    /// `period`.
    func nearest(withClock clock: TimeSpan, period: TimeSpan = .day) -> Instant {
        let length = period.microseconds
        let ahead = ((clock.microseconds - microseconds) % length + length) % length
        return self + TimeSpan(microseconds: ahead > length / 2 ? ahead - length : ahead)
    }

    /// Accepts a year of two digits, which is taken to be from 1980 to 2079 because GPS began in 1980.
    init?(shortYear year: Int, month: Int, day: Int) {
        self.init(year: year >= 100 ? year : year + (year < 80 ? 2000 : 1900), month: month, day: day)
    }
}
