import Foundation
import Platform
import Support

/// Does all of the program's printing. Results go to standard output. Notes, warnings, errors and progress go to
/// standard error.
enum Terminal {
    /// Thrown when the reader of standard output has closed the pipe, as `head` does. The program then exits with 0.
    struct OutputClosed: Error {}

    private static let bar = Locked(ProgressBar())
    private static let isInteractive =
        isatty(STDERR_FILENO) == 1 && ProcessInfo.processInfo.environment["TERM"] != "dumb"
    private static let usesColor = isInteractive && ProcessInfo.processInfo.environment["NO_COLOR"] == nil

    /// Prints the lines of a result. Control characters in them are replaced by visible escapes.
    static func output(_ lines: [String]) throws {
        let text = lines.map { $0.printable + "\n" }.joined()
        let error = bar.withLock { bar in
            if isatty(STDOUT_FILENO) == 1 { writeError(bar.erase()) }
            return Files.writeAll(Array(text.utf8), to: STDOUT_FILENO) ? 0 : errno
        }
        guard error != 0 else { return }
        errno = error
        throw error == EPIPE ? OutputClosed() : Files.systemFailure("standard output", "cannot be written")
    }

    static func output(_ line: String) throws { try output([line]) }

    /// Tells the user something that is not a result, such as what was written.
    static func say(_ text: String) { report(label: nil, color: 0, text) }

    static func show(_ note: Note) {
        report(label: note.level.rawValue, color: note.level == .note ? 36 : 33, note.text)
    }
    static func show(_ notes: [Note]) { notes.forEach(show) }
    static func showError(_ message: String) { report(label: "error", color: 31, message) }

    static func endProgress() { bar.withLock { writeError($0.erase()) } }

    /// A monitor for long work. It shows a progress bar on a terminal, prints notes as they arrive, and cancels the
    /// work on Ctrl+C.
    static var monitor: Monitor {
        Interrupt.listen()
        var monitor = Monitor(
            progress: { task, share in
                guard isInteractive else { return }
                bar.withLock { writeError($0.update(task, share: share, now: .uptime, width: width)) }
            }, note: { show($0) }, isCancelled: { Interrupt.wasAsked })
        monitor.requireOrderlyStop = { Interrupt.requireOrderlyStop() }
        return monitor
    }

    /// The terminal's width, in columns.
    static var width: Int {
        var size = winsize()
        return ioctl(STDERR_FILENO, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
    }

    private static func report(label: String?, color: Int, _ text: String) {
        let lead = label.map { usesColor ? "\u{1B}[1;\(color)m\($0):\u{1B}[0m " : "\($0): " } ?? ""
        bar.withLock { writeError($0.erase() + lead + text.printable.spellingOutBytes + "\n") }
    }

    private static func writeError(_ text: String) { _ = Files.writeAll(Array(text.utf8), to: STDERR_FILENO) }
}
