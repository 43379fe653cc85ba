/// A moment in UTC, in whole microseconds since 1970.
package struct Instant: Hashable, Comparable, Sendable, CustomStringConvertible {
    package let sinceEpoch: TimeSpan

    package init(sinceEpoch: TimeSpan) { self.sinceEpoch = sinceEpoch }
    package init(microseconds: Int64) { sinceEpoch = TimeSpan(microseconds: microseconds) }
    package init(unixSeconds: Double) { sinceEpoch = .seconds(unixSeconds) }

    /// Midnight UTC of a Gregorian date, plus a time of day. Nil for a date that does not exist.
    package init?(year: Int, month: Int, day: Int, timeOfDay: TimeSpan = .zero) {
        guard (1...9999).contains(year), (1...12).contains(month), day >= 1,
            day <= Self.days(inMonth: month, year: year)
        else { return nil }
        let days = Self.daysBefore(year: year) + (1..<month).reduce(day - 1) { $0 + Self.days(inMonth: $1, year: year) }
        sinceEpoch = TimeSpan(microseconds: Int64(days) * Self.dayLength) + timeOfDay
    }

    package static let epoch = Instant(microseconds: 0)

    package var microseconds: Int64 { sinceEpoch.microseconds }
    package var unixSeconds: Double { sinceEpoch.seconds }

    package static func < (a: Instant, b: Instant) -> Bool { a.microseconds < b.microseconds }
    package static func + (a: Instant, b: TimeSpan) -> Instant { Instant(sinceEpoch: a.sinceEpoch + b) }
    package static func - (a: Instant, b: TimeSpan) -> Instant { Instant(sinceEpoch: a.sinceEpoch - b) }
    package static func - (a: Instant, b: Instant) -> TimeSpan { a.sinceEpoch - b.sinceEpoch }

    /// The time since midnight UTC.
    package var timeOfDay: TimeSpan {
        TimeSpan(microseconds: (microseconds % Self.dayLength + Self.dayLength) % Self.dayLength)
    }

    /// The Gregorian date in UTC.
    package var date: (year: Int, month: Int, day: Int) {
        var days = Int((microseconds - timeOfDay.microseconds) / Self.dayLength)
        var year = 1971 + Int((Double(days) / 365.2425).rounded(.down))
        while Self.daysBefore(year: year) > days { year -= 1 }
        days -= Self.daysBefore(year: year)
        var month = 1
        while month < 12, days >= Self.days(inMonth: month, year: year) {
            days -= Self.days(inMonth: month, year: year)
            month += 1
        }
        return (year, month, days + 1)
    }

    /// The instant as ISO 8601 text in UTC. The seconds have three decimals, or six if three would lose precision.
    package var description: String {
        let (year, month, day) = date
        let (second, micro) = Int(timeOfDay.microseconds).quotientAndRemainder(dividingBy: 1_000_000)
        let clock = [second / 3600, second / 60 % 60, second % 60].map { $0.padded(to: 2) }.joined(separator: ":")
        let fraction = micro.isMultiple(of: 1000) ? (micro / 1000).padded(to: 3) : micro.padded(to: 6)
        return "\(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))T\(clock).\(fraction)Z"
    }

    private static let dayLength: Int64 = 86_400_000_000

    private static func days(inMonth month: Int, year: Int) -> Int {
        switch month {
        case 2: year.isMultiple(of: 4) && (!year.isMultiple(of: 100) || year.isMultiple(of: 400)) ? 29 : 28
        case 4, 6, 9, 11: 30
        default: 31
        }
    }

    /// Days from 1970 to the year's first day.
    private static func daysBefore(year: Int) -> Int {
        let past = year - 1
        return past * 365 + past / 4 - past / 100 + past / 400 - 719_162
    }
}
