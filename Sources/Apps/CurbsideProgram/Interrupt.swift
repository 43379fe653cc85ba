import Foundation
import Synchronization

/// Ctrl+C and its kin. The first asks the work to stop and finish its files; a second ends the program at once.
enum Interrupt {
    private static let asked = Atomic(false)

    static var wasAsked: Bool { asked.load(ordering: .relaxed) }

    static func listen() {
        // Reading it now sets it up, which a signal handler must not have to do.
        _ = wasAsked
        for number in [SIGINT, SIGTERM, SIGHUP] {
            let before = signal(number) { number in
                if Interrupt.asked.exchange(true, ordering: .relaxed), number == SIGINT { _exit(1) }
            }
            // Under nohup a hang-up must stay ignored.
            if number == SIGHUP, unsafeBitCast(before, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self) {
                signal(number, SIG_IGN)
            }
        }
    }
}
