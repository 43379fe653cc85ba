import Geometry
import LogFormats
import Support
import Tracks

/// One fix from a feed, with its arrival time and the message's other fields.
struct ReceivedFix: Sendable {
    var fix: Fix
    let arrival: Instant
    /// True if the message's role is "rider", and false if it is "driver". Nil if the message has neither role.
    var isRider: Bool?
    var driver: String?
    /// The message's other fields. Each value is JSON text.
    var extras: [(key: String, value: String)] = []

    init(_ fix: Fix, arrival: Instant) { (self.fix, self.arrival) = (fix, arrival) }

    /// Returns nil if the message has no valid position. A fix with no time is given its arrival time.
    init?(_ message: JSONValue, arrival: Instant) {
        guard let event = LocationEvent.parse(message.spelling, arrival: arrival) else { return nil }
        self.init(event.fix, arrival: arrival)
        isRider = event.role.flatMap { ["rider": true, "driver": false][$0.lowercased()] }
        driver = event.driver
        extras = message.spareMembers
    }
}
