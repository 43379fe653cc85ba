import LogFormats
import Support

/// The language that a receiver speaks, line by line. A new value is made for each connection.
protocol Dialect {
    /// What to send on connecting.
    static var greeting: String? { get }

    init()
    mutating func read(_ line: [UInt8], now: Instant) -> Utterance
}

enum Utterance {
    /// All that is known so far of one instant's fix. More may follow.
    case fix(ReceivedFix)
    case noLock
    case news(Note)
    /// Sound, but of no use here.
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

    /// Whether it has a sentence's shape, and the right checksum if it has one. Binary data may stand before it.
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

    /// The receiver that is followed. gpsd may have several, and theirs must not be mixed.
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
