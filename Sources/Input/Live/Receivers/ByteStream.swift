import Foundation
import Support

/// An open socket, serial port or pipe, read without ever blocking for long.
final class ByteStream {
    enum Reading {
        case bytes([UInt8])
        case silence
        case ended
    }

    private let descriptor: Int32

    private init(owning descriptor: Int32) { self.descriptor = descriptor }

    deinit { close(descriptor) }

    /// Reads from a copy of a descriptor that is already open, such as standard input.
    convenience init(copying descriptor: Int32) { self.init(owning: fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) }

    func read(within span: TimeSpan) -> Reading {
        guard descriptor >= 0 else { return .ended }
        guard isReady(for: POLLIN, within: span) else { return .silence }
        var buffer = [UInt8](repeating: 0, count: 8192)
        let count = Glibc.read(descriptor, &buffer, buffer.count)
        if count < 0, errno == EINTR || errno == EAGAIN { return .silence }
        return count > 0 ? .bytes(Array(buffer[..<count])) : .ended
    }

    /// Sends a short command to a socket. If sending fails, the next read reports the failure.
    func send(_ text: String) { Glibc.send(descriptor, text, text.utf8.count, Int32(MSG_NOSIGNAL)) }

    private func isReady(for event: Int32, within span: TimeSpan) -> Bool {
        var request = pollfd(fd: descriptor, events: Int16(event), revents: 0)
        return poll(&request, 1, Int32((span.seconds * 1000).integer(in: 0...60_000))) > 0
    }

    private static func systemWords(_ code: Int32) -> String { String(cString: strerror(code)).lowercased() }
}

extension ByteStream {
    /// Connects over TCP, trying each of the host's addresses in turn.
    static func connected(to server: ServerAddress, within span: TimeSpan) throws(Failure) -> ByteStream {
        var hints = addrinfo()
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(server.host, String(server.port), &hints, &list) == 0, let list else {
            throw Failure("the host's name was not found")
        }
        defer { freeaddrinfo(list) }
        var code = ETIMEDOUT
        for entry in sequence(first: list, next: { $0.pointee.ai_next }).map(\.pointee) {
            let kind = entry.ai_socktype | Int32(SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
            let stream = ByteStream(owning: socket(entry.ai_family, kind, entry.ai_protocol))
            code = connect(stream.descriptor, entry.ai_addr, entry.ai_addrlen) == 0 ? 0 : errno
            if code == EINPROGRESS { code = stream.outcomeOfConnecting(within: span) }
            guard code == 0 else { continue }
            stream.keepAlive()
            return stream
        }
        throw Failure(systemWords(code))
    }

    private func outcomeOfConnecting(within span: TimeSpan) -> Int32 {
        guard isReady(for: POLLOUT, within: span) else { return ETIMEDOUT }
        var (code, size) = (Int32(0), socklen_t(MemoryLayout<Int32>.size))
        return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &code, &size) == 0 ? code : errno
    }

    /// Turns on TCP keep-alive, which detects a dead connection within about ten seconds. It is needed because a phone
    /// that leaves the network does not close its connections.
    private func keepAlive() {
        let tcp = Int32(IPPROTO_TCP)
        let options = [
            (SOL_SOCKET, SO_KEEPALIVE, 1), (tcp, TCP_KEEPIDLE, 4), (tcp, TCP_KEEPINTVL, 2), (tcp, TCP_KEEPCNT, 3),
        ]
        for (level, name, number) in options {
            var value = Int32(number)
            setsockopt(descriptor, level, name, &value, socklen_t(MemoryLayout<Int32>.size))
        }
    }
}

extension ByteStream {
    /// The baud rates that GPS receivers use, the most common first.
    private static let lineRates = [B9600, B4800, B38400, B115200, B57600, B19200, B230400, B460800].map(speed_t.init)

    /// Opens a serial port in raw mode, without changing its baud rate. A named pipe works too.
    static func serial(_ path: String) throws(Failure) -> ByteStream {
        let descriptor = open(path.systemName, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)
        guard descriptor >= 0 else {
            switch errno {
            case ENOENT: throw Failure("no such device, so it may be unplugged")
            case EACCES: throw Failure("permission denied; join the group that owns it, usually dialout")
            case let code: throw Failure(systemWords(code))
            }
        }
        let stream = ByteStream(owning: descriptor)
        stream.changeTerminal {
            cfmakeraw(&$0)
            $0.c_cflag |= tcflag_t(CLOCAL | CREAD)
        }
        return stream
    }

    /// Switches a serial port to the next of the usual baud rates.
    func tryNextLineRate() {
        changeTerminal { settings in
            let next = Self.lineRates.firstIndex(of: cfgetispeed(&settings)).map { $0 + 1 } ?? 0
            cfsetspeed(&settings, Self.lineRates[next % Self.lineRates.count])
        }
    }

    private func changeTerminal(_ change: (inout termios) -> Void) {
        var settings = termios()
        guard tcgetattr(descriptor, &settings) == 0 else { return }
        change(&settings)
        tcsetattr(descriptor, TCSANOW, &settings)
    }
}
