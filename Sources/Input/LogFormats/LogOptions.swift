import Support

/// The scene's settings for reading a log.
package struct LogOptions: Hashable, Sendable {
    /// Whose rows to take from a log that holds several tracks.
    package enum Role: Hashable, Sendable {
        /// Takes the rider's track if the log has one, or else the first track.
        case any
        case rider
        case driver(String)
    }

    /// For each field, a CSV column's name or number, or a JSON key. `date_order` takes `dmy`, `mdy` or `ymd`.
    package var columns: [String: String]
    /// The zone of times that name none: `Europe/Berlin` or `+02:00`.
    package var timezone: String?
    /// The seconds between untimed positions. Unset, it is 2 for JSON events, and other untimed logs are refused.
    package var interval: Double?
    package var role: Role
    /// Whether the channels are read. A phone's table may have dozens of channels, which take longer to read than its
    /// positions.
    package var keepsChannels = false

    package init(columns: [String: String] = [:], timezone: String? = nil, interval: Double? = nil, role: Role = .any) {
        (self.columns, self.timezone, self.interval, self.role) = (columns, timezone, interval, role)
    }

    /// Every key that `columns` takes.
    package static let columnKeys = LogField.allCases.map(\.rawValue) + [dateOrderKey]

    static let dateOrderKey = "date_order"

    /// The instant at which a wall clock in `timezone` shows `wall`. Nil without a valid `timezone`.
    package func instant(onWallClock wall: Instant) -> Instant? {
        guard timezone != nil else { return nil }
        return try? TimeReader(options: self).instant(onWallClock: wall)
    }

    /// Throws if `timezone` is set but is not a known time zone.
    package func requireValidTimezone() throws(Failure) {
        do { _ = try TimeReader(options: self) } catch { throw Failure("\(error)") }
    }

    /// Returns the full key of one of this log's settings, such as `rider.timezone`, for use in a message.
    func key(_ name: String) -> String { keys([name]) }

    func keys(_ names: [String]) -> String {
        let owner = if case .driver(let driver) = role { "driver.\(driver.printable)." } else { "rider." }
        return names.map { owner + $0 }.joined(separator: " and ") + (role == .any ? " (or the driver's)" : "")
    }
}
