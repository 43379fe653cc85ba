import Foundation
import Support

/// Reading and writing whole files, with errors that name the file and the cause.
package enum Files {
    /// Reads the whole file. Throws if the file is missing, unreadable, empty, or larger than `limit` bytes.
    package static func read(_ path: String, limit: Int) throws(Failure) -> [UInt8] {
        let descriptor = try openForReading(path)
        defer { close(descriptor) }
        let tooLarge = Failure(path, "the file is over the limit of \(limit >> 20) MB for its kind")
        let size = stamp(path)?.size ?? 0
        guard size <= limit else { throw tooLarge }
        var bytes: [UInt8] = []
        bytes.reserveCapacity(size)
        var buffer = [UInt8](repeating: 0, count: 1 << 16)
        while true {
            let count = Glibc.read(descriptor, &buffer, buffer.count)
            if count < 0, errno == EINTR { continue }
            guard count >= 0 else { throw systemFailure(path, "cannot be read") }
            if count == 0 { break }
            bytes += buffer[..<count]
            guard bytes.count <= limit else { throw tooLarge }
        }
        guard !bytes.isEmpty else { throw empty(path) }
        return bytes
    }

    /// The first bytes of a regular file. Any other kind of file gives no bytes, so that a pipe's data is not consumed.
    package static func head(of path: String, count: Int) -> [UInt8] {
        guard isRegular(path), let descriptor = try? openForReading(path) else { return [] }
        defer { close(descriptor) }
        var bytes = [UInt8](repeating: 0, count: count)
        let filled = Glibc.read(descriptor, &bytes, count)
        return Array(bytes.prefix(max(filled, 0)))
    }

    /// Throws the same error as `read` for a missing, unreadable or empty file. Call it before passing the path to a
    /// library, whose own message would be less clear.
    package static func requireReadable(_ path: String) throws(Failure) {
        close(try openForReading(path))
        if isRegular(path), stamp(path)?.size == 0 { throw empty(path) }
    }

    /// Replaces the file atomically, so that it is never seen partly written, even after a crash. A symbolic link is
    /// followed, and the old file's permissions are kept.
    package static func writeAtomically(_ bytes: [UInt8], to path: String) throws(Failure) {
        let target = Paths.resolved(path)
        let temporary = Paths.joined(Paths.folder(of: target), ".\(UUID().uuidString).part")
        let descriptor = open(temporary.systemName, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o666)
        guard descriptor >= 0 else { throw systemFailure(path, "cannot be written") }
        defer { close(descriptor) }
        if let old = status(target) { fchmod(descriptor, old.st_mode & 0o7777) }
        guard writeAll(bytes, to: descriptor), fsync(descriptor) == 0,
            rename(temporary.systemName, target.systemName) == 0
        else {
            let failure = systemFailure(path, "cannot be written")
            remove(temporary)
            throw failure
        }
    }

    /// Writes all the bytes. Returns false, with `errno` set, if that fails.
    package static func writeAll(_ bytes: [UInt8], to descriptor: Int32) -> Bool {
        var done = 0
        while done < bytes.count {
            let count = bytes[done...].withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
            if count < 0, errno != EINTR { return false }
            done += max(count, 0)
        }
        return true
    }

    /// Makes the folder and any parents that it lacks.
    package static func makeFolder(_ path: String) throws(Failure) {
        if isFolder(path) { return }
        let parent = Paths.folder(of: path)
        if parent != path, !exists(parent) { try makeFolder(parent) }
        guard mkdir(path.systemName, 0o777) == 0 || (errno == EEXIST && isFolder(path)) else {
            throw systemFailure(path, "the folder cannot be made")
        }
    }

    /// Creates a folder inside the system's temporary folder, and returns its path. Only the current user can access
    /// the new folder. The caller must remove it.
    package static func makeTemporaryFolder(named name: String) throws(Failure) -> String {
        let path = Paths.joined(NSTemporaryDirectory(), "\(name)-\(UUID().uuidString.prefix(8))")
        guard mkdir(path.systemName, 0o700) == 0 else {
            throw systemFailure(path, "a temporary folder cannot be made (TMPDIR names another place)")
        }
        return path
    }

    /// Removes a file, and ignores any error.
    package static func remove(_ path: String) { unlink(path.systemName) }

    /// The names in a folder, in no particular order. Empty if the folder cannot be read.
    package static func names(in folder: String) -> [String] {
        guard let stream = opendir(folder.systemName) else { return [] }
        defer { closedir(stream) }
        var names: [String] = []
        while let entry = readdir(stream), let offset = MemoryLayout<dirent>.offset(of: \.d_name) {
            names.append(String(systemName: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
        }
        return names.filter { $0 != "." && $0 != ".." }
    }

    package static func exists(_ path: String) -> Bool { status(path) != nil }
    package static func isFolder(_ path: String) -> Bool { status(path).map { $0.st_mode & S_IFMT } == S_IFDIR }
    package static func isRegular(_ path: String) -> Bool { status(path).map { $0.st_mode & S_IFMT } == S_IFREG }

    /// Identifies a file uniquely, whichever path or link leads to it.
    struct Identity: Hashable, Sendable {
        let device: dev_t
        let inode: ino_t
    }

    static func identity(_ path: String) -> Identity? {
        status(path).map { Identity(device: $0.st_dev, inode: $0.st_ino) }
    }

    /// Whether two paths lead to the same file, after following links. The file and its folders need not exist yet.
    package static func areSame(_ a: String, _ b: String) -> Bool {
        let (a, b) = (Paths.resolved(a), Paths.resolved(b))
        return a == b || identity(a).map { $0 == identity(b) } ?? false
    }

    /// A file's size and modification time, for detecting changes. The inode is left out, because the file systems of
    /// memory cards do not keep inode numbers stable.
    package struct ChangeStamp: Hashable, Sendable {
        package let size: Int
        package let modifiedNanoseconds: Int

        init(_ status: stat) {
            size = status.st_size
            modifiedNanoseconds = status.st_mtim.tv_sec &* 1_000_000_000 &+ status.st_mtim.tv_nsec
        }
    }

    package static func stamp(_ path: String) -> ChangeStamp? { status(path).map(ChangeStamp.init) }

    /// A failure whose message is `what`, followed by the system's description of the current `errno`.
    package static func systemFailure(_ path: String, _ what: String) -> Failure {
        Failure(path, "\(what): \(String(cString: strerror(errno)).lowercased())")
    }

    private static func empty(_ path: String) -> Failure {
        Failure(path, "the file is empty; copy or save it again")
    }

    static func openForReading(_ path: String, flags: Int32 = 0) throws(Failure) -> Int32 {
        guard !isFolder(path) else { throw Failure(path, "this is a folder; name a file") }
        let descriptor = open(path.systemName, O_RDONLY | O_CLOEXEC | flags)
        if descriptor >= 0 { return descriptor }
        throw errno == ENOENT ? Failure(path, "no such file; check the path") : systemFailure(path, "cannot be read")
    }

    private static func status(_ path: String) -> stat? {
        var result = stat()
        return stat(path.systemName, &result) == 0 ? result : nil
    }
}
