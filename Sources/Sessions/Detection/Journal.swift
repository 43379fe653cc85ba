import Foundation
import Platform
import Support

/// A file that records each finished step of a long task as a line of JSON, so that the task can carry on after a stop
/// or a crash. Only one task can have the file open, and any other waits for it.
final class Journal<Step: Codable> {
    private let path: String
    private let descriptor: Int32

    init(path: String, monitor: Monitor) throws {
        try Files.makeFolder(Paths.folder(of: path))
        let descriptor = open(path.systemName, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0o666)
        guard descriptor >= 0 else { throw Files.systemFailure(path, "cannot be written") }
        (self.path, self.descriptor) = (path, descriptor)
        var hasWaited = false
        while flock(descriptor, LOCK_EX | LOCK_NB) != 0, errno == EWOULDBLOCK {
            if !exchange(&hasWaited, with: true) { monitor.note(.note("waiting for another `curbside detect`")) }
            try monitor.checkCancelled()
            usleep(100_000)
        }
    }

    deinit { close(descriptor) }

    /// Reads the recorded steps. The file is cut at the first line that is unfinished or damaged.
    func steps() -> [Step] {
        let bytes = Data((try? Files.read(path, limit: 1 << 30)) ?? [])
        var (steps, length) = ([Step](), 0)
        while let end = bytes[length...].firstIndex(of: UInt8(ascii: "\n")),
            let step = try? JSONDecoder().decode(Step.self, from: bytes[length..<end])
        {
            steps.append(step)
            length = end + 1
        }
        _ = ftruncate(descriptor, length)
        return steps
    }

    func record(_ step: Step) throws {
        guard Files.writeAll(try Array(JSONEncoder().encode(step)) + [UInt8(ascii: "\n")], to: descriptor) else {
            throw Files.systemFailure(path, "cannot be written")
        }
    }
}
