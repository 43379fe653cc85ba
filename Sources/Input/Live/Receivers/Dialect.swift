import LogFormats
import Support

/// A parser for the line-based protocol that a receiver uses. A new parser is made for each connection.
protocol Dialect {
    /// The text to send to the receiver after connecting, if any.
    static var greeting: String? { get }

    init()
    mutating func read(_ line: [UInt8], now: Instant) -> Utterance
}

enum Utterance {
    /// The fields received so far for one fix. Later lines may add more.
    case fix(ReceivedFix)
    case noLock
    case news(Note)
    /// A valid line that contains nothing that Curbside uses.
    case aside
    case garbage
}

struct NMEADialect: Dialect {
    static let greeting: String? = nil

    private var reader = NMEAReader()

    mutating func read(_ line: [UInt8], now: Instant) -> Utterance {
        guard Self.isSentence(line) else { return .garbage }
        _ = reader.read(line: line, now: now)
        guard reader.hasLock != false else { return .noLock }
        return reader.pending.map { .fix(ReceivedFix($0, arrival: now)) } ?? .aside
    }

    /// Whether the line looks like an NMEA sentence and its checksum, if any, is right. Binary data may precede it.
    private static func isSentence(_ line: [UInt8]) -> Bool {
        guard let start = line.lastIndex(where: { $0 == UInt8(ascii: "$") || $0 == UInt8(ascii: "!") }) else {
            return false
        }
        let rest = line[(start + 1)...]
        let body = rest.prefix { $0 != UInt8(ascii: "*") }
        guard body.count >= 6, body.allSatisfy({ (32..<127).contains($0) }) else { return false }
        let checksum = String(decoding: rest.dropFirst(body.count + 1).prefix(2), as: UTF8.self)
        return body.count == rest.count
            ? body.contains(UInt8(ascii: ",")) : UInt8(checksum, radix: 16) == body.reduce(0, ^)
    }
}

/// gpsd's JSON protocol.
struct GPSDDialect: Dialect {
    static let greeting: String? = "?WATCH={\"enable\":true,\"json\":true};\n"

    /// The device whose fixes are used. gpsd may have several devices, and their fixes must not be mixed.
    private var followed: (device: String?, lastHeard: Instant)?

    mutating func read(_ line: [UInt8], now: Instant) -> Utterance {
        guard let message = JSONValue(line) else { return .garbage }
        switch message["class"]?.text {
        case "TPV": return position(in: message, now: now)
        case "DEVICES" where message["devices"]?.count == 0:
            return .news(.warning("gpsd has no receiver yet; plug one in"))
        case "DEVICE" where message["activated"]?.number == 0:
            followed = nil
            return .news(.warning("gpsd has lost its receiver; waiting for it to come back"))
        default: return .aside
        }
    }

    private mutating func position(in message: JSONValue, now: Instant) -> Utterance {
        let device = message["device"]?.text
        if let followed, followed.device != device, now - followed.lastHeard < .seconds(3) { return .aside }
        guard message["mode"]?.number ?? 2 >= 2 else { return .noLock }
        guard message["lat"] != nil else { return .aside }
        guard var report = ReceivedFix(message, arrival: now) else { return .garbage }
        (report.isRider, report.driver, followed) = (nil, nil, (device, now))
        report.extras.removeAll { $0.key == "class" }
        return .fix(report)
    }
}
