import Foundation
import Platform
import Support

/// A sign to other threads and programs that one piece of work is in hand, for as long as this object lives. It only
/// saves work: where no sign can be put up, everyone gets a lock.
final class WorkLock: Sendable {
    /// Seconds. A holder that has been silent this long has been suspended, and is not waited for.
    private static let patience = 20

    private let path: String
    private let descriptor: Int32
    private let isLocked: Bool

    /// Nil while another holds it.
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

    /// Shows that the work goes on.
    func renew() {
        if descriptor >= 0 { futimens(descriptor, nil) }
    }

    deinit {
        if isLocked { Files.remove(path) }
        if descriptor >= 0 { close(descriptor) }
    }
}
