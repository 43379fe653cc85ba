import Support

/// The scene's settings for reading a log.
package struct LogOptions: Hashable, Sendable {
    /// Selects whose rows are read from a log that contains several people's tracks.
    package enum Role: Hashable, Sendable {
        /// Selects the rider's track. If the log has no rider's track, the first track is used.
        case any
        case rider
        case driver(String)
    }

    /// Maps a field's name to the CSV column (by name or number) or the JSON key that contains the field. The special
    /// key `date_order` has the value `dmy`, `mdy` or `ymd`.
    package var columns: [String: String]
    /// The time zone to use for times that are written without a zone, such as `Europe/Berlin` or `+02:00`.
    package var timezone: String?
    /// The seconds between positions, for a log that has no times. If this is nil, JSON events are assumed to be 2 s
    /// apart, and any other log without times is rejected.
    package var interval: Double?
    package var role: Role
    /// Whether the log's extra numeric columns (its channels) are read. A phone's table may have dozens of them, and
    /// they take longer to read than the positions.
    package var keepsChannels = false

    package init(columns: [String: String] = [:], timezone: String? = nil, interval: Double? = nil, role: Role = .any) {
        (self.columns, self.timezone, self.interval, self.role) = (columns, timezone, interval, role)
    }

    /// All the valid keys of `columns`.
    package static let columnKeys = LogField.allCases.map(\.rawValue) + [dateOrderKey]

    static let dateOrderKey = "date_order"

    /// Converts `wall`, a local time in `timezone`, to UTC. Returns nil if `timezone` is unset or invalid.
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
