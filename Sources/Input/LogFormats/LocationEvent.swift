import Support
import Tracks

/// One position from a live feed. It can be parsed from a Pusher event, the `data` member of such an event, a line of a
/// recording, or a gpsd report.
package struct LocationEvent: Equatable, Sendable {
    /// The position and its time. If the event has no date and time, the time at which the event arrived is used.
    package var fix: Fix
    /// The sender's role, such as `rider` or `driver`, exactly as it is written in the event.
    package let role: String?
    package let driver: String?

    /// Parses one event. Returns nil if the text is not JSON, if it holds no position (as with Pusher's protocol
    /// events), or if its position or time is invalid.
    package static func parse(_ json: [UInt8], arrival: Instant) -> LocationEvent? {
        try? json.withBytes { try parse($0.trimmed, arrival: arrival) }
    }

    private static func parse(_ text: Bytes, arrival: Instant) throws -> LocationEvent? {
        guard try JSON.fault(in: text) == nil else { return nil }
        let object = JSON(text)
        var names = FieldNames()
        let record = try JSONRecord(object, names: &names)
        guard record.hasPositionKeys, !JSONRecord.isProtocolEvent(object) else { return nil }
        var time = arrival
        if let (written, unit) = record.time {
            let found: Instant? = try written.withBytes {
                try TimeReader(options: LogOptions()).instant($0, unit: unit)
            }
            guard let found else { return nil }
            if found >= TimeReader.firstDate { time = found }
        }
        guard var fix = record.reading.fix(at: time) else { return nil }
        if fix.course?.isMinusOne == true { fix.course = nil }
        if fix.heading?.isMinusOne == true { fix.heading = nil }
        return LocationEvent(fix: fix, role: record.role, driver: record.driver)
    }
}
