/// Builds a reading from a JSON object by recognising the names of its keys, including the keys of nested objects.
struct JSONRecord {
    private(set) var reading = Reading()
    private var clock: (text: [UInt8], unit: Double)?
    /// Whether the name of the JSON key that `clock` came from indicates UTC or Unix time.
    private var isClockUTC = false
    private var date: [UInt8]?
    private(set) var role: String?
    private(set) var driver: String?
    private(set) var statesSpeedUnit = false
    /// Whether the object has a string value that starts like a JSON object but is not valid JSON.
    private(set) var isDamaged = false
    /// The rank of the key that each field came from. A key with a lower rank is preferred.
    private var ranks: [LogField: Int] = [:]
    /// The altitudes from keys such as `altMSL` and `altHAE`, whose names state the surface that they are measured
    /// from.
    private var heights: (seaLevel: Double?, ellipsoid: Double?) = (nil, nil)

    /// The record's time as it was written. If the text is a number, `unit` converts it to seconds.
    var time: (text: [UInt8], unit: Double)? {
        guard let date else { return clock }
        guard let clock else { return (date, 1) }
        let lacksDate = clock.text.withBytes { WrittenTime($0).map { $0.midnight == nil } ?? false }
        let isBareDate = date.withBytes { WrittenTime($0).map { $0.clock == nil } ?? false }
        return lacksDate && isBareDate ? (date + [.space] + clock.text, 1) : clock
    }

    var hasPositionKeys: Bool { ranks[.latitude] != nil || ranks[.longitude] != nil }

    init(_ object: JSON, names: inout FieldNames) throws {
        try gather(object, names: &names, depth: 0)
        // The Sensor Logger app measures its `altitude` from the ellipsoid.
        if reading.datum == nil, ranks[.altitude] != nil, object["seconds_elapsed"] != nil {
            (reading.datum, heights.ellipsoid) = (.ellipsoid, object["altitude"]?.scalar.number)
        }
        if let upper = heights.ellipsoid, let lower = heights.seaLevel, lower != 0 {
            reading.geoidHeight = upper - lower
        }
    }

    /// Whether the object is an event of the Pusher protocol itself, which carries no position.
    static func isProtocolEvent(_ object: JSON) -> Bool {
        object["event"].map { $0.scalar.starts(with: "pusher:") || $0.scalar.starts(with: "pusher_internal:") } ?? false
    }

    private mutating func gather(_ object: JSON, names: inout FieldNames, depth: Int) throws {
        guard depth < 4 else { return }
        for (key, value) in object.members {
            let meaning = names.meaning(of: key)
            if value.isObject {
                // A value may come with its unit, as enviroCar writes it: "GPS Speed": {"value": 113, "unit": "km/h"}.
                if let meaning, let inner = value["value"] {
                    let factor = value["unit"].flatMap { meaning.field.measure.factor(of: $0.string.simplified) }
                    take(
                        inner, as: FieldName.Meaning(field: meaning.field, rank: meaning.rank, factor: factor),
                        depth: depth)
                } else {
                    if meaning?.field == .driver, let name = value["name"] ?? value["id"] { driver = name.string }
                    try gather(value, names: &names, depth: depth + 1)
                }
            } else if value.isString, value.scalar.trimmed[0] == UInt8(ascii: "{") {
                // Pusher's data is usually a string that holds JSON.
                try value.withUnescaped { text in
                    guard try JSON.fault(in: text) == nil else {
                        isDamaged = true
                        return
                    }
                    try gather(JSON(text), names: &names, depth: depth + 1)
                }
            } else if let meaning {
                if meaning.field == .time, meaning.rank >= 0, preferDate(value, under: key, as: meaning) { continue }
                take(value, as: meaning, depth: depth)
            }
        }
    }

    /// Handles a record with two times that are years apart, such as a device's uptime and UTC. One time is already in
    /// `clock`, and the other is `value`. If only one of their keys names UTC, that key's time is kept. Otherwise the
    /// later time is kept. The keys' ranks are ignored. Returns false, without choosing, if the times are not years
    /// apart.
    private mutating func preferDate(_ value: JSON, under key: Bytes, as meaning: FieldName.Meaning) -> Bool {
        func year(_ text: Bytes, unit: Double) -> Int? {
            let instant = text.number.map { TimeReader.instant(number: $0, unit: unit) } ?? WrittenTime(text)?.midnight
            return instant?.date.year
        }
        let saysUTC = key.contains("utc") || key.contains("UTC") || key.contains("Utc") || key.contains("nix")
        guard let clock, ranks[.time] != .min, let held = clock.text.withBytes({ year($0, unit: clock.unit) }),
            let offered = year(value.scalar, unit: meaning.factor ?? 1), abs(held - offered) > 1
        else {
            if clock == nil { isClockUTC = saysUTC }
            return false
        }
        // The UTC key is preferred even if its time is earlier. A receiver's UTC is zero until it has a lock. Using the
        // other clock for the records before the lock would mix two clocks in one log.
        if saysUTC != isClockUTC ? saysUTC : offered > held && offered < 2100 || held >= 2100 {
            self.clock = (value.withUnescaped { Array($0.buffer) }, meaning.factor ?? 1)
            isClockUTC = saysUTC
        }
        return true
    }

    private mutating func take(_ value: JSON, as meaning: FieldName.Meaning, depth: Int) {
        if meaning.datum == .seaLevel { heights.seaLevel = value.scalar.number }
        if meaning.datum == .ellipsoid { heights.ellipsoid = value.scalar.number }
        // The most deeply nested time is preferred, because it comes from the sender, whereas an outer time records the
        // message's arrival. For all other fields, outer keys are preferred.
        let rank = meaning.rank < 0 ? .min : meaning.rank + (meaning.field == .time ? -1000 : 1000) * depth
        guard !value.scalar.isEmpty, rank < ranks[meaning.field] ?? .max else { return }
        ranks[meaning.field] = rank
        switch meaning.field {
        case .time: clock = (value.withUnescaped { Array($0.buffer) }, meaning.factor ?? 1)
        case .date: date = value.withUnescaped { Array($0.buffer) }
        case .role: role = value.string
        case .driver: driver = value.string
        case .position:
            if let pair = value.scalar.coordinatePair, !hasPositionKeys {
                (reading.latitude, reading.longitude) = pair
                ranks[.latitude] = .max
            }
        default:
            if meaning.field == .speed { statesSpeedUnit = meaning.factor != nil }
            reading.set(meaning, text: value.scalar)
        }
    }
}
