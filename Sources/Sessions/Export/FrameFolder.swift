import Foundation
import Platform
import Support
import Video

/// The hidden record beside a sequence of frames. It holds the fingerprint of the export that they belong to, and its
/// byte N is the lock on frame N, so shards can share a folder while two runs cannot write the same frame.
final class FrameFolder: Sendable {
    private static let signature = "curbside-sequence 1 "
    /// Linux's F_OFD_SETLK: the lock belongs to the descriptor, so it also parts two exports in one process.
    private static let setLock: Int32 = 37

    private let pattern: NumberedName
    private let name: String
    private let path: String
    private let descriptor: Int32

    /// Takes the frames in a folder that exists. `name` is the output, for messages.
    init(_ pattern: NumberedName, name: String, frames: Range<Int>) throws(Failure) {
        (self.pattern, self.name) = (pattern, name)
        path = Paths.joined(pattern.folder, ".curbside-" + StableHash(Paths.name(of: pattern.path(0))).hex.prefix(8))
        descriptor = open(path.systemName, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0o666)
        guard descriptor >= 0 else { throw Files.systemFailure(name, "cannot be written") }
        var lock = flock(
            l_type: Int16(F_WRLCK), l_whence: Int16(SEEK_SET), l_start: frames.lowerBound, l_len: frames.count, l_pid: 0
        )
        if !frames.isEmpty, fcntl(descriptor, Self.setLock, &lock) != 0, errno == EAGAIN || errno == EACCES {
            throw PendingFile.isBusy(name)
        }
    }

    deinit { close(descriptor) }

    /// Nil when no export has begun here.
    var fingerprint: String? {
        let text = String(decoding: (try? Files.read(path, limit: 1024)) ?? [], as: UTF8.self)
        return text.hasPrefix(Self.signature) ? String(text.dropFirst(Self.signature.count).dropLast()) : nil
    }

    /// From now on, frames that are not newer than the record count as another export's. A file system's clock
    /// moves in steps, so an earlier export's last frames can have the record's own time.
    func begin(fingerprint: String) throws(Failure) {
        guard Files.writeAll(Array("\(Self.signature)\(fingerprint)\n".utf8), to: descriptor) else {
            throw Files.systemFailure(name, "cannot be written")
        }
    }

    /// Whether the frame is this export's, and reached the disk to its last byte.
    func holds(_ index: Int, kind: Destination.ImageKind) -> Bool {
        let version = FileVersion(pattern.path(index))
        guard let frame = version.stamp, let record = Files.stamp(path),
            frame.modifiedNanoseconds > record.modifiedNanoseconds
        else { return false }
        let ending: [UInt8] = kind == .png ? Array("IEND".utf8) + [0xAE, 0x42, 0x60, 0x82] : [0xFF, 0xD9]
        return (try? SteadyFile(version).bytes(at: frame.size - ending.count, count: ending.count)) == ending
    }
}
