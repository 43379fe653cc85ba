import Foundation
import Platform
import Support

/// An output that is being made under a hidden name, and that takes its own only when it is whole.
///
/// The hidden file is also the lock that keeps a second export off the same name. It goes with this object.
final class PendingFile {
    /// Where to write.
    let path: String
    private let name: String
    private let target: String
    private let descriptor: Int32
    private var isCommitted = false

    /// Refuses to replace one of `inputs`, or anything that is not a plain file. Makes the folder if need be.
    init(_ name: String, inputs: [String] = []) throws(Failure) {
        guard !inputs.contains(where: { Files.areSame($0, name) }) else { throw Self.isInput(name) }
        guard !Files.exists(name) || Files.isRegular(name) else {
            throw Failure(name, "this is a folder, a pipe or a device; name a plain file")
        }
        (self.name, target) = (name, Paths.resolved(name))
        try Files.makeFolder(Paths.folder(of: name))
        path = Self.hidden(beside: target, suffix: "part")
        descriptor = try Self.lock(path, for: name)
    }

    deinit {
        if !isCommitted { unlink(path) }
        close(descriptor)
    }

    /// Where the work that `--resume` needs is kept.
    var journalPath: String { Self.hidden(beside: target, suffix: "resume") }

    func requireVacancy(unless replaces: Bool) throws(Failure) {
        if Files.exists(target), !replaces { throw Self.exists(name) }
    }

    func write(_ bytes: [UInt8]) throws(Failure) {
        guard Files.writeAll(bytes, to: descriptor) else { throw Files.systemFailure(name, "cannot be written") }
    }

    /// Gives the file its name. With `isDurable`, its contents reach the disk first.
    func commit(isDurable: Bool = true) throws(Failure) {
        var old = stat()
        if stat(target, &old) == 0 { fchmod(descriptor, old.st_mode & 0o777) }
        guard !isDurable || fsync(descriptor) == 0, rename(path, target) == 0 else {
            throw Files.systemFailure(name, "cannot be written")
        }
        isCommitted = true
    }

    static func exists(_ name: String) -> Failure { Failure(name, "the file exists; add --force to replace it") }

    static func isInput(_ name: String) -> Failure {
        Failure(name, "this is one of the inputs, which are never overwritten; choose another name")
    }

    static func isBusy(_ name: String) -> Failure {
        Failure(name, "another export is writing to it; wait for that one, or choose another name")
    }

    private static func hidden(beside target: String, suffix: String) -> String {
        // A name near the limit of 255 bytes has no room for more.
        var (name, hash) = (Paths.name(of: target), StableHash())
        hash.add(name)
        if name.utf8.count > 240 { name = hash.hex }
        return Paths.joined(Paths.folder(of: target), ".\(name).\(suffix)")
    }

    private static func lock(_ path: String, for name: String) throws(Failure) -> Int32 {
        for _ in 0..<10 {
            let descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o666)
            guard descriptor >= 0 else { throw Files.systemFailure(name, "cannot be written") }
            // A file system without locks fails in another way, and is written to all the same.
            let isTaken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
            // The last holder may have renamed or removed the file between our opening and locking it.
            var (held, named) = (stat(), stat())
            if !isTaken, fstat(descriptor, &held) == 0, stat(path, &named) == 0, held.st_ino == named.st_ino,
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
