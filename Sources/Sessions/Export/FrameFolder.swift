import Foundation
import Platform
import Support
import Video

/// Manages a hidden record file in the folder of a frame sequence. The record stores the fingerprint of the export that
/// wrote the frames. The record also serves as a lock: a run locks byte N of the file to claim frame N. So shards can
/// share a folder, but two runs cannot write the same frame.
final class FrameFolder: Sendable {
    private static let signature = "curbside-sequence 1 "
    /// Linux's F_OFD_SETLK. This kind of lock belongs to the open file and not to the process, so it also keeps two
    /// exports in the same process apart.
    private static let setLock: Int32 = 37

    private let pattern: NumberedName
    private let name: String
    private let path: String
    private let descriptor: Int32

    /// Locks `frames` in a folder, which must already exist. `name` is the output's name, for use in messages.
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

    /// The fingerprint in the record, or nil if no export has begun in this folder.
    var fingerprint: String? {
        let text = String(decoding: (try? Files.read(path, limit: 1024)) ?? [], as: UTF8.self)
        return text.hasPrefix(Self.signature) ? String(text.dropFirst(Self.signature.count).dropLast()) : nil
    }

    /// Writes `fingerprint` to the record. From now on, only frames that are strictly newer than the record belong to
    /// this export. An equal time is not enough, because file times are coarse, and an earlier export's last frames can
    /// have the same time as the record.
    func begin(fingerprint: String) throws(Failure) {
        guard Files.writeAll(Array("\(Self.signature)\(fingerprint)\n".utf8), to: descriptor) else {
            throw Files.systemFailure(name, "cannot be written")
        }
    }

    /// Whether a frame's file was written by this export and is complete.
    func holds(_ index: Int, kind: Destination.ImageKind) -> Bool {
        let version = FileVersion(pattern.path(index))
        guard let frame = version.stamp, let record = Files.stamp(path),
            frame.modifiedNanoseconds > record.modifiedNanoseconds
        else { return false }
        let ending: [UInt8] = kind == .png ? Array("IEND".utf8) + [0xAE, 0x42, 0x60, 0x82] : [0xFF, 0xD9]
        return (try? SteadyFile(version).bytes(at: frame.size - ending.count, count: ending.count)) == ending
    }
}
