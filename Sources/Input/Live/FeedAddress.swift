import Platform
import Support

/// The source of live fixes that a scene's `feed` key names.
enum FeedAddress: Hashable, Sendable, CustomStringConvertible {
    case pusher
    case gpsd(ServerAddress)
    case nmea(ServerAddress)
    case serial(path: String)
    case standardInput

    init(_ text: String) throws(Failure) {
        if let server = ServerAddress(text, ports: ["gpsd": 2947, "nmea": 10110]), server.path.isEmpty {
            self = server.scheme == "gpsd" ? .gpsd(server) : .nmea(server)
        } else if text == "pusher" || text == "-" {
            self = text == "-" ? .standardInput : .pusher
        } else if Files.isRegular(text) || Files.isFolder(text) {
            throw Failure(text, "this is not a device; give a log as `log`, or send it with `curbside publish`")
        } else if text.urlScheme == nil, text.contains("/") || Files.exists(text) {
            self = .serial(path: text)
        } else {
            throw Failure(
                "\(text.withoutSecrets.quoted) is not a feed; use \"pusher\", \"gpsd://HOST:PORT\", "
                    + "\"nmea://HOST:PORT\", a serial device such as \"/dev/ttyACM0\", or \"-\" for standard input")
        }
    }

    var description: String {
        switch self {
        case .pusher: "pusher"
        case .gpsd(let server), .nmea(let server): server.description
        case .serial(let path): path
        case .standardInput: "standard input"
        }
    }
}
