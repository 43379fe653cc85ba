import Foundation
import Platform
import Support

/// Another program, whose standard input, output and error are all connected to this one. It is killed when this object
/// is released. Every wait ends soon after the monitor cancels.
final class ChildProcess {
    /// How long to wait between checks for cancellation, in milliseconds.
    private static let pollInterval: Int32 = 100

    private let monitor: Monitor
    private let socket: Int32
    /// The process's number, or nil once it has been waited for.
    private var identifier: pid_t?
    private var received: [UInt8] = []
    private var hasClosed = false

    /// `variables` are added to this program's environment.
    init(_ command: [String], variables: [String: String] = [:], monitor: Monitor) throws(Failure) {
        var ends: [Int32] = [0, 0]
        guard socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0 else {
            throw Files.systemFailure(command[0], "cannot be started")
        }
        defer { close(ends[1]) }
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for stream in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] {
            posix_spawn_file_actions_adddup2(&actions, ends[1], stream)
        }
        // The variables are set by `env`, so that the inherited ones pass through as bytes, in whatever encoding.
        let words = (["env"] + variables.map { "\($0)=\($1)" } + command).map { strdup($0.systemName) }
        defer { for word in words { free(word) } }
        var identifier = pid_t()
        let error = posix_spawn(&identifier, "/usr/bin/env", &actions, nil, words + [nil], environ)
        guard error == 0 else {
            close(ends[0])
            errno = error
            throw Files.systemFailure(command[0], "cannot be started")
        }
        (self.monitor, socket, self.identifier) = (monitor, ends[0], identifier)
    }

    deinit {
        close(socket)
        guard let identifier else { return }
        kill(identifier, SIGKILL)
        waitpid(identifier, nil, 0)
    }

    /// Sends bytes to the program. If it has ended, they are discarded, and `readLine` reports the end.
    func send(_ bytes: [UInt8]) throws(Monitor.Cancelled) {
        var done = 0
        while done < bytes.count, !hasClosed {
            try wait(for: POLLIN | POLLOUT)
            let flags = Int32(MSG_DONTWAIT | MSG_NOSIGNAL)
            let count = bytes[done...].withUnsafeBytes { Glibc.send(socket, $0.baseAddress, $0.count, flags) }
            if count < 0, errno != EAGAIN, errno != EINTR { return }
            done += max(count, 0)
        }
    }

    /// Returns the next line that the program prints, skipping empty ones. Returns nil when the program has ended.
    func readLine() throws(Monitor.Cancelled) -> String? {
        while true {
            if let end = received.firstIndex(of: UInt8(ascii: "\n")) {
                defer { received.removeFirst(end + 1) }
                if end > 0 { return String(decoding: received[..<end], as: UTF8.self) }
            } else if hasClosed {
                // Ctrl+C ends the other program too, which must not be reported as its failure.
                try monitor.checkCancelled()
                return nil
            } else {
                try wait(for: POLLIN)
            }
        }
    }

    /// Waits for the program to end. Returns the lines that have not been read yet, and whether it succeeded.
    func finish() throws(Monitor.Cancelled) -> (lines: [String], succeeded: Bool) {
        var lines: [String] = []
        while let line = try readLine() { lines.append(line) }
        var status: Int32 = -1
        if let identifier = identifier.take() { waitpid(identifier, &status, 0) }
        return (lines, status == 0)
    }

    /// Waits briefly for one of the `poll` events, and collects whatever the program has printed.
    private func wait(for events: Int32) throws(Monitor.Cancelled) {
        try monitor.checkCancelled()
        var request = pollfd(fd: socket, events: Int16(events), revents: 0)
        guard poll(&request, 1, Self.pollInterval) > 0, request.revents != Int16(POLLOUT) else { return }
        var buffer = [UInt8](repeating: 0, count: 1 << 14)
        let count = recv(socket, &buffer, buffer.count, Int32(MSG_DONTWAIT))
        if count > 0 {
            received += buffer[..<count]
        } else if count == 0 || (errno != EAGAIN && errno != EINTR) {
            received.append(UInt8(ascii: "\n"))
            hasClosed = true
        }
    }
}
