import Support
import Tracks

extension Intake {
    /// Reads fixes from a Pusher channel until the feeds are stopped.
    func follow(_ account: PusherAccount, patience: PusherClient.Patience) throws(Failure) {
        let client = PusherClient(account, patience: patience) { self.isStopped }
        defer { client.close() }
        var lastTrouble: String?
        var hasRefused = false
        while !isStopped {
            for event in try client.poll(for: .seconds(0.1), admits: admitsMessage) {
                switch event {
                case .subscribed:
                    say(.note("subscribed to \(account.channel) at \(account.server)"))
                    lastTrouble = nil
                case .received(let data): try take(data)
                case .malformed: drop(.malformed)
                case .oversized: drop(.oversized)
                case .refused(_, let words):
                    if !hasRefused { say(.warning("the server says: \(words)")) }
                    hasRefused = true
                case .interrupted(let reason):
                    if reason != lastTrouble, !isStopped { say(.warning("\(account.server): \(reason); trying again")) }
                    lastTrouble = reason
                }
            }
        }
    }
}
