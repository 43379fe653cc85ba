import Foundation
import Platform
import Support

/// An output that is being made under a hidden name, and that takes its own only when it is whole.
///
/// The hidden file is also the lock that keeps a second export off the same name. It goes with this object.
package final class PendingFile {
    /// Where to write.
    let path: String
    /// Where the work that `--resume` needs is kept.
    let journalPath: String
    private let name: String
    private let target: String
    private let descriptor: Int32
    private var isCommitted = false

    /// Makes the folder if need be. Whether an old file may be replaced is for the caller to ask.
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

    /// Adds to the end of the file.
    package func write(_ bytes: [UInt8]) throws(Failure) {
        guard Files.writeAll(bytes, to: descriptor) else { throw Files.systemFailure(name, "cannot be written") }
    }

    /// Gives the file its name. With `isDurable`, its contents reach the disk first.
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
        // A name near the limit of 255 bytes has no room for more.
        var name = Paths.name(of: target)
        if name.utf8.count > 240 { name = StableHash(name).hex }
        return Paths.joined(Paths.folder(of: target), ".\(name).\(suffix)")
    }

    private static func lock(_ path: String, for name: String) throws(Failure) -> Int32 {
        for _ in 0..<10 {
            let descriptor = open(path.systemName, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o666)
            guard descriptor >= 0 else { throw Files.systemFailure(name, "cannot be written") }
            // A file system without locks fails in another way, and is written to all the same.
            let isTaken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
            // The last holder may have renamed or removed the file between our opening and locking it.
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
