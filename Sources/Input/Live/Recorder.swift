import Foundation
import LogFormats
import Platform
import Support
import Tracks

/// Appends fixes to a recording. Each fix is one JSON line and one write, so a crash loses at most the current line.
package final class Recorder: Sendable {
    private struct State {
        /// The open file, or nil once it is closed.
        var descriptor: Int32?
        var subjects: Set<Subject> = []
        var count = 0
    }

    private static let format = 1

    package let path: String
    private let state: Locked<State>

    /// Starts a recording, or appends to an existing recording. Throws if the file has any other contents.
    package init(path: String) throws(Failure) {
        self.path = path
        let lead = Files.isRegular(path) && Files.stamp(path)?.size != 0 ? try Self.resumption(of: path) : nil
        let descriptor = open(path.systemName, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0o666)
        guard descriptor >= 0 else { throw Files.systemFailure(path, "cannot be written") }
        state = Locked(State(descriptor: descriptor))
        if Files.isRegular(path), flock(descriptor, LOCK_EX | LOCK_NB) != 0, errno == EWOULDBLOCK {
            throw Failure(path, "another `curbside live` is recording to it; name another file")
        }
        guard Files.writeAll(Array((lead ?? "{\"format\": \(Self.format)}\n").utf8), to: descriptor) else {
            throw Files.systemFailure(path, "cannot be written")
        }
    }

    deinit { try? finish() }

    /// The rider and drivers for whom this session has recorded a fix.
    package var subjects: Set<Subject> { state.withLock { $0.subjects } }
    package var count: Int { state.withLock { $0.count } }

    /// `extras` are more fields for the line. Each of their values is JSON text.
    package func append(_ fix: Fix, of subject: Subject, extras: [(key: String, value: String)] = []) throws(Failure) {
        var members = [
            ("time", fix.time.description.quoted), ("role", (subject == .rider ? "rider" : "driver").quoted),
        ]
        if let name = subject.driverName { members.append(("driver", name.quoted)) }
        let line = Array((jsonObject(members + fix.spelledFields + extras) + "\n").utf8)
        try state.withLock { state throws(Failure) in
            guard let descriptor = state.descriptor else { return }
            guard Files.writeAll(line, to: descriptor) else { throw Files.systemFailure(path, "cannot be written") }
            state.subjects.insert(subject)
            state.count += 1
        }
    }

    package func finish() throws(Failure) {
        guard let descriptor = state.withLock({ $0.descriptor.take() }) else { return }
        defer { close(descriptor) }
        // A pipe or a terminal cannot be synced and gives EINVAL, which is not an error here.
        guard fsync(descriptor) == 0 || errno == EINVAL else { throw Files.systemFailure(path, "cannot be written") }
    }

    /// Checks that the file is a recording, and returns the text to write before appending to it. That text is a
    /// newline if a crash cut the last line short, and is otherwise empty.
    private static func resumption(of path: String) throws(Failure) -> String {
        let file = try SteadyFile(FileVersion(path))
        let head = try file.bytes(at: 0, count: 256)
        let newline = UInt8(ascii: "\n")
        guard JSONValue(Array(head.prefix { $0 != newline }))?["format"]?.number == Double(format) else {
            throw Failure(path, "the file exists, and is not a recording that this release can add to; name another")
        }
        return try file.bytes(at: file.size - 1, count: 1) == [newline] ? "" : "\n"
    }
}
