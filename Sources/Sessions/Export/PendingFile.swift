import Foundation
import Platform
import Support

/// An output file that is written under a hidden name, and renamed to its final name only when it is complete.
///
/// The hidden file is also the lock that stops a second export from writing to the same name. If the file has not been
/// committed, it is deleted when this object is released.
package final class PendingFile {
    /// The path of the hidden file that is being written.
    let path: String
    /// The path of the journal, which keeps the finished work for `--resume`.
    let journalPath: String
    private let name: String
    private let target: String
    private let descriptor: Int32
    private var isCommitted = false

    /// Creates the hidden file, and its folder if necessary. The caller must check whether an existing output may be
    /// replaced.
    package init(_ name: String, guardedBy outputGuard: OutputGuard) throws(Failure) {
        let target = Paths.resolved(name)
        let hidden = ["part", "resume"].map { Self.hidden(beside: target, suffix: $0) }
        for path in [name] + hidden { try outputGuard.requireReplaceable(path) }
        (self.name, self.target, path, journalPath) = (name, target, hidden[0], hidden[1])
        try Files.makeFolder(Paths.folder(of: name))
        descriptor = try Self.lock(path, for: name)
    }

    deinit {
        if !isCommitted { Files.remove(path) }
        close(descriptor)
    }

    /// Appends `bytes` to the file.
    package func write(_ bytes: [UInt8]) throws(Failure) {
        guard Files.writeAll(bytes, to: descriptor) else { throw Files.systemFailure(name, "cannot be written") }
    }

    /// Appends lines of text. Control characters in them are replaced by visible escapes.
    package func write(lines: [String]) throws(Failure) {
        try write(Array(lines.map { $0.printable + "\n" }.joined().utf8))
    }

    /// Renames the file to its final name. With `isDurable`, its contents are synced to disk first.
    package func commit(isDurable: Bool = true) throws(Failure) {
        var old = stat()
        if stat(target.systemName, &old) == 0 { fchmod(descriptor, old.st_mode & 0o777) }
        guard !isDurable || fsync(descriptor) == 0, rename(path.systemName, target.systemName) == 0 else {
            throw Files.systemFailure(name, "cannot be written")
        }
        isCommitted = true
    }

    static func isBusy(_ name: String) -> Failure {
        Failure(name, "another export is writing to it; wait for that one, or choose another name")
    }

    private static func hidden(beside target: String, suffix: String) -> String {
        // A file name is limited to 255 bytes, so a very long name is replaced by its hash to leave room for the
        // suffix.
        var name = Paths.name(of: target)
        if name.utf8.count > 240 { name = StableHash(name).hex }
        return Paths.joined(Paths.folder(of: target), ".\(name).\(suffix)")
    }

    private static func lock(_ path: String, for name: String) throws(Failure) -> Int32 {
        for _ in 0..<10 {
            let descriptor = open(path.systemName, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o666)
            guard descriptor >= 0 else { throw Files.systemFailure(name, "cannot be written") }
            // On a file system without locks, `flock` fails with a different error, and the file is written unlocked.
            let isTaken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
            // The lock's previous holder may have renamed or removed the file between the `open` and `flock` calls.
            var (held, named) = (stat(), stat())
            if !isTaken, fstat(descriptor, &held) == 0, stat(path.systemName, &named) == 0, held.st_ino == named.st_ino,
                held.st_size == 0 || ftruncate(descriptor, 0) == 0
            {
                return descriptor
            }
            close(descriptor)
            if isTaken { break }
        }
        throw isBusy(name)
    }
}
