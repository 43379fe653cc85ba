import Foundation
import Synchronization

/// Ctrl+C and its kin. While there is nothing to tidy, as when a scene loads, they end the program at once. After that
/// they ask the work to stop and finish its files, and only a second Ctrl+C ends it at once.
enum Interrupt {
    private static let asked = Atomic(false)
    private static let isOrderly = Atomic(false)

    static var wasAsked: Bool { asked.load(ordering: .relaxed) }

    static func requireOrderlyStop() { isOrderly.store(true, ordering: .relaxed) }

    static func listen() {
        // Reading them now sets them up, which a signal handler must not have to do.
        _ = (wasAsked, isOrderly.load(ordering: .relaxed))
        for number in [SIGINT, SIGTERM, SIGHUP] {
            let before = signal(number) { Interrupt.handle($0) }
            // Under nohup a hang-up must stay ignored.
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
