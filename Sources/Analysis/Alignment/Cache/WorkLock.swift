import Foundation
import Platform
import Support

/// A lock file that tells other threads and processes that a result is being computed. The lock is held for as long as
/// this object lives. Its only purpose is to avoid duplicate work, so if the file cannot be created or locked, every
/// caller proceeds.
final class WorkLock: Sendable {
    /// A lock that has not been renewed for this many seconds is ignored, because its holder is probably suspended.
    private static let patience = 20

    private let path: String
    private let descriptor: Int32
    private let isLocked: Bool

    /// Returns nil while another thread or process holds the lock.
    init?(path: String) {
        let descriptor = open(path.systemName, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0o666)
        let isLocked = descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0
        if descriptor >= 0, !isLocked, errno == EWOULDBLOCK {
            let renewed = (Files.stamp(path)?.modifiedNanoseconds ?? 0) / 1_000_000_000
            guard abs(time(nil) - renewed) > Self.patience else {
                close(descriptor)
                return nil
            }
        }
        (self.path, self.descriptor, self.isLocked) = (path, descriptor, isLocked)
        renew()
    }

    /// Updates the lock file's modification time, to show that the holder is still working.
    func renew() {
        if descriptor >= 0 { futimens(descriptor, nil) }
    }

    deinit {
        if isLocked { Files.remove(path) }
        if descriptor >= 0 { close(descriptor) }
    }
}
