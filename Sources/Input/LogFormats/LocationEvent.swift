import Support
import Tracks

/// One position from a live feed: a Pusher event, its `data` alone, a line of a recording, or gpsd's report.
package struct LocationEvent: Equatable, Sendable {
    package var fix: Fix
    /// False when the event names no date and time, and `fix.time` is that of its arrival.
    package let isTimed: Bool
    /// `rider` or `driver`, as the event spells it.
    package let role: String?
    package let driver: String?

    /// Nil for JSON that is about something else, such as Pusher's own events. Throws for text that is not JSON, and
    /// for a position or time that is not valid.
    package static func parse(_ json: [UInt8], arrival: Instant) throws(Failure) -> LocationEvent? {
        do {
            return try json.withBytes { try parse($0.trimmed, arrival: arrival) }
        } catch {
            throw Failure("\(error)")
        }
    }

    private static func parse(_ text: Bytes, arrival: Instant) throws -> LocationEvent? {
        guard try JSON.fault(in: text) == nil else { throw Failure("\(text.excerpt) is not JSON") }
        let object = JSON(text)
        var names = FieldNames()
        let record = try JSONRecord(object, names: &names)
        guard record.hasPositionKeys, !JSONRecord.isProtocolEvent(object) else { return nil }
        var time: Instant?
        if let (written, unit) = record.time {
            time = try written.withBytes { try TimeReader(options: LogOptions()).instant($0, unit: unit) }
            guard let found = time else { throw Failure("the time \(written.withBytes(\.excerpt)) cannot be read") }
            if found < TimeReader.firstDate { time = nil }
        }
        guard var fix = record.reading.fix(at: time ?? arrival) else {
            throw Failure("an event \((record.reading.flaw ?? .noPosition).phrase)")
        }
        if fix.course?.isMinusOne == true { fix.course = nil }
        if fix.heading?.isMinusOne == true { fix.heading = nil }
        return LocationEvent(fix: fix, isTimed: time != nil, role: record.role, driver: record.driver)
    }
}
