import LogFormats
import Support

/// The way in for one feed's messages: it bounds their rate, reads them, finds whose they are and passes them on.
/// It belongs to the feed's thread.
final class Intake {
    private let name: String
    private let board: FeedState
    private var router: Router
    /// Fifty drivers at 20 Hz pass, and one at 100 Hz.
    private var messages = TokenBucket(perSecond: 2000, burst: 2000)
    private var fixes: [Subject: TokenBucket] = [:]

    init(name: String, subjects: [Subject], board: FeedState) {
        (self.name, self.board, router) = (name, board, Router(subjects))
    }

    var now: Instant { board.clock.now }
    var isStopped: Bool { board.isStopped }

    func say(_ note: Note) { board.note(note.about(name)) }
    func drop(_ kind: DropCause, detail: String? = nil) { board.count(kind, feed: name, detail: detail) }

    /// False, and counted, for a message of a flood. Ask before reading it.
    func admitsMessage() -> Bool {
        if messages.admits(at: now) { return true }
        drop(.flooding)
        return false
    }

    /// Takes a message that should hold a position.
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
