import Foundation
import Support

/// Converts the times written in one log to instants. It also records its assumptions, such as a missing time zone, so
/// that they can be reported.
final class TimeReader {
    /// The earliest time that is treated as a real date. It is in 1973. Earlier times are treated as seconds on a log's
    /// own clock.
    static let firstDate = Instant(unixSeconds: 1e8)

    var order: DateOrder?
    /// Whether the log says that its times are UTC, for example in a column's name.
    var isUTC = false
    /// Whether the log says that its times are in the GPS time scale, for example in a column's name.
    var isGPSTime = false
    /// The first date that could be read in two ways.
    private(set) var ambiguousDate: String?
    private let options: LogOptions
    private let zone: TimeZone?
    private var previous: Instant?
    /// Whether any time that was read had no time zone.
    private(set) var lacksZone = false
    private var packedDate: Instant?
    private var sharedZone: String?
    private var cachedOffsets: (quarterHour: Int64, values: [TimeSpan]) = (.min, [])

    init(options: LogOptions) throws {
        self.options = options
        zone = try options.timezone.map { name in
            guard let zone = Self.zone(named: name) else {
                throw Failure(
                    "\(options.key("timezone")) is \(name.quoted), which is no time zone; "
                        + "give a name such as \"Europe/Berlin\", or an offset such as \"+02:00\"")
            }
            return zone
        }
        order = try options.columns[LogOptions.dateOrderKey].map { name in
            guard let order = DateOrder(rawValue: name.lowercased()) else {
                throw Failure("\(options.key("date_order")) must be \"dmy\", \"mdy\" or \"ymd\"")
            }
            return order
        }
    }

    /// Reads a time that is written as text or as a number. A number is either a Unix time, or a time on the log's own
    /// clock in units of `unit` seconds. The unit of a Unix time, from seconds to nanoseconds, is inferred from its
    /// magnitude.
    func instant(_ text: Bytes, unit: Double = 1) throws -> Instant? {
        if let value = text.number, !Self.isPackedDateAndTime(value) { return Self.instant(number: value, unit: unit) }
        return try stamp(text).flatMap(instant)
    }

    static func instant(number value: Double, unit: Double = 1) -> Instant? {
        let size = abs(value)
        var scale = size >= 1e17 ? 1e-9 : size >= 1e14 ? 1e-6 : size >= 1e11 ? 1e-3 : 1
        // Use `unit`, unless the number is so large that it must be a Unix time in milliseconds or a smaller unit.
        if unit != 1, !(1e9..<4e9).contains(size * scale) || scale == 1 { scale = unit }
        return size * scale < 1e11 ? Instant(unixSeconds: value * scale) : nil
    }

    func stamp(_ text: Bytes) -> WrittenTime? {
        guard let stamp = WrittenTime(text, order: order) else { return nil }
        if stamp.isAmbiguous, ambiguousDate == nil { ambiguousDate = text.excerpt }
        if stamp.isPacked, packedDate == nil { packedDate = stamp.midnight }
        return stamp
    }

    /// Converts a parsed time to an instant. Returns nil for a date with no time of day. A time of day with no date
    /// gets the day that puts it nearest to the previous time, so that the times keep rising past midnight.
    func instant(_ stamp: WrittenTime) throws -> Instant? {
        guard let clock = stamp.clock else { return nil }
        if let midnight = stamp.midnight {
            previous = try utc(midnight + clock, in: stamp.zone)
        } else {
            let period = stamp.lacksHour ? .seconds(3600) : TimeSpan.day
            previous = previous?.nearest(withClock: clock, period: period) ?? Instant(sinceEpoch: clock)
        }
        return previous
    }

    /// Converts `wall`, a local time in the zone of the `timezone` option, to UTC.
    func instant(onWallClock wall: Instant) throws -> Instant {
        try instant(WrittenTime(date: wall - wall.timeOfDay, clock: wall.timeOfDay)) ?? wall
    }

    var assumedUTC: Bool { lacksZone && zone == nil }

    var notes: [Note] {
        var notes: [Note] = []
        let key = options.key("timezone")
        if assumedUTC { notes.append(.note("its times name no zone, so they are taken as UTC; if not, set \(key)")) }
        if let sharedZone, let hours = CalendarWords.zones[sharedZone] {
            let offset = (hours < 0 ? "" : "+") + hours.trimmed()
            notes.append(
                .warning("several zones are called \(sharedZone); it is taken as UTC\(offset); if not, set \(key)"))
        }
        if let packedDate {
            let (date, key) = (packedDate.description.prefix(10), options.key("date_order"))
            notes.append(.note("its six-digit date is taken as \(date); if that is wrong, set \(key)"))
        }
        return notes
    }

    /// Whether the number is a date and time such as `20240501120000`. Read as Unix milliseconds, it would be six
    /// centuries in the future.
    private static func isPackedDateAndTime(_ value: Double) -> Bool { value >= 1.98e13 && value < 2.1e13 }

    private static func zone(named name: String) -> TimeZone? {
        let upper = name.uppercased()
        let bare = upper.hasPrefix("UTC") || upper.hasPrefix("GMT") ? String(upper.dropFirst(3)) : upper
        if let seconds = bare.withBytes(WrittenTimeScanner.offset) { return TimeZone(secondsFromGMT: seconds) }
        if name.contains("/") || ["CET", "EET", "WET"].contains(upper) { return TimeZone(identifier: name) }
        if upper == "Z" { return .gmt }
        return CalendarWords.zones[upper].flatMap { TimeZone(secondsFromGMT: Int($0 * 3600)) }
    }

    private func utc(_ wall: Instant, in written: WrittenTime.Zone?) throws -> Instant {
        switch written {
        case .offset(let seconds):
            return wall - TimeSpan(microseconds: Int64(seconds) * 1_000_000)
        case .abbreviation("GPST"), .abbreviation("GPS"):
            return GPSTime.utc(of: wall)
        case .abbreviation(let name):
            let isShared = CalendarWords.sharedZones.contains(name)
            if let hours = CalendarWords.zones[name], zone == nil || !isShared {
                if isShared { sharedZone = name }
                return wall - .seconds(hours * 3600)
            }
            guard zone != nil else {
                throw Failure("its times are in the zone \(name), which is unknown; set \(options.key("timezone"))")
            }
        case nil:
            if isGPSTime { return GPSTime.utc(of: wall) }
            if isUTC { return wall }
        }
        lacksZone = true
        guard let zone else { return wall }
        // An hour repeats when summer time ends. Of the two possible instants, choose the one that continues from the
        // previous time.
        let readings = offsets(in: zone, at: wall).map { wall - $0 }
        guard let previous else { return readings[0] }
        return readings.first { $0 > previous - .seconds(1800) } ?? readings[0]
    }

    /// Returns the offsets from UTC that the local time `wall` can have. If there are two, the offset that gives the
    /// earlier instant comes first.
    private func offsets(in zone: TimeZone, at wall: Instant) -> [TimeSpan] {
        let quarterHour = wall.microseconds / 900_000_000
        if cachedOffsets.quarterHour != quarterHour {
            func offset(at time: Instant) -> TimeSpan {
                .seconds(Double(zone.secondsFromGMT(for: Date(timeIntervalSince1970: time.unixSeconds))))
            }
            let around = [offset(at: wall - .day), offset(at: wall + .day)]
            let fitting = around.filter { offset(at: wall - $0) == $0 }
            cachedOffsets = (quarterHour, fitting.isEmpty ? around : fitting)
        }
        return cachedOffsets.values
    }
}

extension Failure {
    static func ambiguous(date: String, options: LogOptions) -> Failure {
        Failure(
            "the date in \(date) is ambiguous: the day or the month may come first; "
                + "set \(options.key("date_order")) to \"dmy\", \"mdy\" or \"ymd\"")
    }
}
