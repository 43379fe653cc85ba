import Support

/// The satellites' own clock. It began on 6 January 1980 and has no leap seconds, so it runs ahead of UTC.
enum GPSTime {
    static let epoch = Instant(unixSeconds: 315_964_800)

    /// Converts a time in the GPS time scale to UTC.
    static func utc(of clock: Instant) -> Instant {
        var lead = leaps.count
        while lead > 0, clock - .seconds(Double(lead)) < leaps[lead - 1] { lead -= 1 }
        return clock - .seconds(Double(lead))
    }

    /// Converts a GPS week and the seconds into that week to UTC. Returns nil if the numbers are out of range.
    static func utc(week: Double = 0, seconds: Double) -> Instant? {
        let total = week * 604_800 + seconds
        return week >= 0 && seconds >= 0 && total < 4e9
            ? utc(of: epoch + .seconds(week * 604_800) + .seconds(seconds)) : nil
    }

    /// The first moment after each leap second. None has been added since 2016.
    private static let leaps: [Instant] = {
        let julys = [1981, 1982, 1983, 1985, 1992, 1993, 1994, 1997, 2012, 2015].map { ($0, 7) }
        let januaries = [1988, 1990, 1991, 1996, 1999, 2006, 2009, 2017].map { ($0, 1) }
        return (julys + januaries).compactMap { Instant(year: $0, month: $1, day: 1) }.sorted()
    }()
}
