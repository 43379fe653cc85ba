extension Instant {
    /// Parses a time such as `2024-05-01T12:00:00.5+02:00`, from a scene file or a video's tag. A space may replace the
    /// `T`, the seconds are optional, and a time with no zone is in UTC. Times in logs have a more lenient parser.
    package init?(iso8601 text: String) {
        let spelling =
            #/
            (?<year>\d{4}) - (?<month>\d\d) - (?<day>\d\d) [Tt\x20]
            (?<hour>[01]\d|2[0-3]) : (?<minute>[0-5]\d) (?::(?<second>[0-5]\d|60) (?:[.,](?<fraction>\d*))?)?
            (?:(?<sign>[+\-]) (?<zoneHour>[01]\d|2[0-3]) :? (?<zoneMinute>[0-5]\d)? | [Zz])?
            /#
        guard let parts = text.wholeMatch(of: spelling.asciiOnlyDigits())?.output else { return nil }
        func number(_ digits: Substring?) -> Int { Int(digits ?? "") ?? 0 }
        let clock: Int = number(parts.hour) * 3600 + number(parts.minute) * 60 + number(parts.second)
        let zone: Int = number(parts.zoneHour) * 3600 + number(parts.zoneMinute) * 60
        let whole: Int = parts.sign == "-" ? clock + zone : clock - zone
        let fraction: Double = Double("0." + String(parts.fraction ?? "")) ?? 0
        let (year, month, day) = (number(parts.year), number(parts.month), number(parts.day))
        self.init(year: year, month: month, day: day, timeOfDay: .seconds(Double(whole) + fraction))
    }
}
