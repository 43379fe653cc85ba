import Platform
import Support
import Tracks

/// Sends a log's fixes to a Pusher channel with their original timing, as a driver's phone would.
package struct Publisher {
    package struct Outcome: Equatable, Sendable {
        package var sent = 0
        /// How many fixes were skipped. When a rate limit or a lost connection delays sending, only the newest of the
        /// overdue fixes is sent.
        package var skipped = 0
        /// How many fixes the server refused for coming too fast.
        package var refused = 0
    }

    /// The minimum time between events. Pusher allows ten a second, and the margin allows for network jitter.
    private static let leastSpacing = TimeSpan.seconds(0.11)

    private let account: PusherAccount
    private let speed: Double
    private let subject: Subject?

    /// `speed` is how many seconds of the log are played per real second. `subject` is the rider or driver that each
    /// event names as its sender.
    package init(_ account: PusherAccount, speed: Double, as subject: Subject?) throws(Failure) {
        try account.requireClientEvents()
        (self.account, self.speed, self.subject) = (account, speed, subject)
    }

    /// Sends `fixes`, which must be sorted by time. Returns early if the monitor cancels.
    package func publish(_ fixes: [Fix], monitor: Monitor) throws(Failure) -> Outcome {
        var run = Run(account: account, monitor: monitor)
        defer { run.client.close() }
        while !run.client.isSubscribed, !monitor.isCancelled() { try run.listen(for: .seconds(0.1)) }
        let start = TimeSpan.uptime
        func due(_ fix: Fix) -> TimeSpan { start + (fix.time - fixes[0].time) * (1 / speed) }
        var next = 0
        while next < fixes.count, !monitor.isCancelled() {
            let wait = max(due(fixes[next]), run.quietUntil) - .uptime
            guard wait <= .zero else {
                try run.listen(for: min(wait, .seconds(0.1)))
                continue
            }
            let now = TimeSpan.uptime
            let newest = fixes.partitionPoint { due($0) > now } - 1
            if run.client.send(data: data(of: fixes[newest], age: now - due(fixes[newest]))) {
                run.outcome.sent += 1
                run.outcome.skipped += newest - next
                next = newest + 1
                monitor.progress("Publishing", Double(next) / Double(fixes.count))
            } else if now > due(fixes[fixes.count - 1]) + .seconds(30) {
                throw Failure("\(account.server)", "the connection did not come back before the log's end")
            }
            run.quietUntil = now + Self.leastSpacing
        }
        try run.awaitReceipt()
        return run.outcome
    }

    /// Returns the JSON data of the event for one fix. All the values are strings, because that is how phones send
    /// them. The logged time is replaced by the current time minus `age`, or else the receiver would drop the fix as
    /// stale.
    private func data(of logged: Fix, age: TimeSpan) -> String {
        var fix = logged
        fix.speed = logged.speed.map { $0 * speed }
        var members = fix.spelledFields + [("time", (Instant.now - age).description)]
        if let subject { members.append(subject.driverName.map { ("driver", $0) } ?? ("role", "rider")) }
        return jsonObject(members.map { ($0, $1.quoted) })
    }

    /// The state of one call to `publish`. It also handles the server's replies.
    private struct Run {
        let account: PusherAccount
        let monitor: Monitor
        let client: PusherClient
        var outcome = Outcome()
        var quietUntil = TimeSpan.zero

        init(account: PusherAccount, monitor: Monitor) {
            (self.account, self.monitor) = (account, monitor)
            client = PusherClient(account, isCancelled: monitor.isCancelled)
        }

        mutating func listen(for span: TimeSpan) throws(Failure) {
            for event in try client.poll(for: span) {
                switch event {
                case .subscribed: monitor.note(.note("publishing to \(account.channel) at \(account.server)"))
                case .interrupted(let reason):
                    guard client.hasWorked else { throw Failure("\(account.server)", reason) }
                    monitor.note(.warning("\(account.server): \(reason); trying again"))
                case .refused(4301, let words):
                    if outcome.refused == 0 { monitor.note(.warning("the server says: \(words); slowing down")) }
                    outcome.refused += 1
                    quietUntil = .uptime + .seconds(1)
                case .refused(_, let words):
                    throw Failure(
                        "\(account.server)",
                        "an event was refused (\(words)); enable client events in the app's settings")
                case .received, .malformed, .oversized: break
                }
            }
        }

        /// Waits until the server has handled every event. Pusher does not acknowledge events, so this sends a ping.
        /// The pong arrives after any errors about the earlier events.
        mutating func awaitReceipt() throws(Failure) {
            let deadline = TimeSpan.uptime + .seconds(monitor.isCancelled() ? 0.5 : 5)
            client.ping()
            while client.isAwaitingAnswer, .uptime < deadline { try listen(for: .seconds(0.1)) }
            if outcome.sent > 0, outcome.refused >= outcome.sent {
                throw Failure(
                    "\(account.server)", "every event was refused; enable client events in the app's settings")
            }
        }
    }
}
