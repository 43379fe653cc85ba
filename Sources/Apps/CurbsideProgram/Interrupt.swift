import Foundation
import Synchronization

/// Handles Ctrl+C (SIGINT), SIGTERM and SIGHUP. While there is nothing to clean up, such as during loading, these
/// signals end the program at once. After `requireOrderlyStop` has been called, they ask the work to stop and finish
/// its files, and only a second Ctrl+C ends the program at once.
enum Interrupt {
    private static let asked = Atomic(false)
    private static let isOrderly = Atomic(false)

    static var wasAsked: Bool { asked.load(ordering: .relaxed) }

    static func requireOrderlyStop() { isOrderly.store(true, ordering: .relaxed) }

    static func listen() {
        // Swift initialises a static variable on first use, which is unsafe inside a signal handler. Read both
        // variables now, so that they are initialised before any signal arrives.
        _ = (wasAsked, isOrderly.load(ordering: .relaxed))
        for number in [SIGINT, SIGTERM, SIGHUP] {
            let before = signal(number) { Interrupt.handle($0) }
            // `nohup` starts the program with SIGHUP ignored, and the signal must stay ignored.
            if number == SIGHUP, unsafeBitCast(before, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
                signal(number, SIG_IGN)
            }
        }
    }

    /// A signal handler must not allocate or take a lock.
    private static func handle(_ number: Int32) {
        let isRepeated = asked.exchange(true, ordering: .relaxed)
        guard !isOrderly.load(ordering: .relaxed) || (isRepeated && number == SIGINT) else { return }
        let words: StaticString = isatty(STDERR_FILENO) == 1 ? "\nerror: interrupted\n" : "error: interrupted\n"
        _ = write(STDERR_FILENO, words.utf8Start, words.utf8CodeUnitCount)
        _exit(1)
    }
}
