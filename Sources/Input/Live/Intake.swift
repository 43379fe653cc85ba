import LogFormats
import Support
import Tracks

/// Receives one feed's messages. It limits their rate, parses them, decides whose fixes they are and passes them on. It
/// must be used only from the feed's thread.
final class Intake {
    private let name: String
    private let board: FeedState
    private var router: Router
    /// Limits the rate of messages. The limits allow for fifty drivers at 20 Hz, or a single driver at 100 Hz.
    private var messages = TokenBucket(perSecond: 2000, burst: 2000)
    private var fixes: [Subject: TokenBucket] = [:]

    init(name: String, subjects: [Subject], board: FeedState) {
        (self.name, self.board, router) = (name, board, Router(subjects))
    }

    var now: Instant { board.clock.now }
    var isStopped: Bool { board.isStopped }

    func say(_ note: Note) { board.note(note.about(name)) }
    func drop(_ kind: DropCause, detail: String? = nil) { board.count(kind, feed: name, detail: detail) }

    /// Returns false, and counts a drop, if messages are coming too fast. Call this before parsing a message.
    func admitsMessage() -> Bool {
        if messages.admits(at: now) { return true }
        drop(.flooding)
        return false
    }

    /// Parses a message that should contain a position, and passes the fix on. Any other message is dropped.
    func take(_ message: JSONValue) throws(Failure) {
        guard let report = ReceivedFix(message, arrival: now) else { return drop(.malformed) }
        try take(report)
    }

    func take(_ report: ReceivedFix) throws(Failure) {
        guard let subject = router.subject(isRider: report.isRider, driver: report.driver) else {
            return drop(.unclaimed, detail: report.driver.map { String($0.prefix(60)).quoted })
        }
        guard fixes[subject, default: TokenBucket(perSecond: 120, burst: 200)].admits(at: report.arrival) else {
            return drop(.flooding)
        }
        try board.deliver(report, of: subject, feed: name)
    }
}
