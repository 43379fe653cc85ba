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

extension Fix {
    /// The optional fields that are set, with the names that a log uses. Units are metres, metres a second and degrees.
    var details: [(name: String, value: Double)] {
        let all = [
            ("altitude", altitude), ("heading", heading?.degrees), ("magnetic_heading", magneticHeading?.degrees),
            ("course", course?.degrees), ("speed", speed), ("pitch", pitch?.degrees), ("roll", roll?.degrees),
            ("accuracy", accuracy), ("heading_accuracy", headingAccuracy?.degrees),
        ]
        return all.compactMap { name, value in value.map { (name, $0) } }
    }

    /// The position and the details as text. Nine decimals of a degree are a tenth of a millimetre.
    var spelledFields: [(key: String, value: String)] {
        [("latitude", coordinate.latitude.trimmed(places: 9)), ("longitude", coordinate.longitude.trimmed(places: 9))]
            + details.map { ($0, $1.trimmed(places: 4)) }
    }
}

/// Builds a one-line JSON object from values that are already JSON text. If a key repeats, its first value is used.
func jsonObject(_ members: [(key: String, value: String)]) -> String {
    var seen: Set<String> = []
    return "{" + members.filter { seen.insert($0.key).inserted }.map { "\($0.quoted): \($1)" }.joined(separator: ", ")
        + "}"
}
