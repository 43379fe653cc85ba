import Foundation
import LogFormats
import Platform
import Support

/// Stays subscribed to one channel, using version 7 of Pusher's protocol. It signs the subscription, pings and
/// reconnects. It does work only while it is polled, and must be used from one thread.
final class PusherClient {
    enum Event {
        case subscribed
        /// The data of an event whose name is `account.event`. If the data came as JSON inside a string, it has already
        /// been parsed.
        case received(JSONValue)
        case malformed
        case oversized
        /// The server refused something that this client sent. The connection is still open.
        case refused(code: Int?, words: String)
        /// The connection was lost, and the client will try to reconnect.
        case interrupted(String)
    }

    struct Patience {
        /// How long to wait for the answer to a ping, and for each step of connecting and subscribing.
        var answer = TimeSpan.seconds(30)
        var firstBackOff = TimeSpan.seconds(1)
        var longestBackOff = TimeSpan.seconds(16)
    }

    private struct Connection {
        let socket: WebSocket
        var lastHeard = TimeSpan.uptime
        /// How long the server may be silent before the client pings it.
        var activityTimeout = TimeSpan.seconds(120)
        /// The uptime by which the server must answer, or nil if no answer is expected.
        var deadline: TimeSpan?
        var subscribedAt: TimeSpan?
    }

    /// The largest message that is accepted, in bytes. Pusher's own service limits an event's data to 10 KB.
    static let messageLimit = 1 << 16

    private let account: PusherAccount
    private let patience: Patience
    private let isCancelled: () -> Bool
    private var connection: Connection?
    private var nextAttempt = TimeSpan.zero
    /// The number of failures since the last connection that stayed up for a while.
    private var setbacks = 0
    private var backOffs = 0
    private(set) var hasWorked = false
    private(set) var isAwaitingAnswer = false

    init(_ account: PusherAccount, patience: Patience = Patience(), isCancelled: @escaping () -> Bool) {
        (self.account, self.patience, self.isCancelled) = (account, patience, isCancelled)
    }

    var isSubscribed: Bool { connection?.subscribedAt != nil }

    /// Waits at most `span` and returns the events that occurred. Throws on an error that a retry would not fix. Once
    /// the client is subscribed, a message is discarded unread if `admits` returns false.
    func poll(for span: TimeSpan, admits: () -> Bool = { true }) throws(Failure) -> [Event] {
        guard let socket = connection?.socket else {
            if nextAttempt <= .uptime {
                dial()
            } else {
                Thread.sleep(forTimeInterval: min(span, nextAttempt - .uptime).seconds)
            }
            return []
        }
        var events: [Event] = []
        do throws(ConnectionFailure) {
            for event in socket.poll(for: span) {
                connection?.lastHeard = .uptime
                if isSubscribed { connection?.deadline = nil }
                if case .message = event, isSubscribed, !admits() { continue }
                try take(event, into: &events)
            }
            try keepAlive()
        } catch {
            let reason = account.censored(error.reason)
            events.append(.interrupted(reason))
            guard recover(from: error) else { throw Failure(account.server.description, reason) }
        }
        return events
    }

    /// Sends `data` in an event named `account.event`. Returns false if the client is not subscribed, or if too many
    /// messages are queued.
    func send(data: String) -> Bool {
        guard isSubscribed, let socket = connection?.socket, socket.backlog < 20 else { return false }
        socket.send("{\"event\":\(account.event.quoted),\"channel\":\(account.channel.quoted),\"data\":\(data)}")
        return true
    }

    /// Sends a ping. The server answers messages in order, so once `isAwaitingAnswer` is false, the server has accepted
    /// or refused everything that was sent before the ping.
    func ping() {
        connection?.socket.send(#"{"event":"pusher:ping","data":{}}"#)
        connection?.deadline = .uptime + patience.answer
        isAwaitingAnswer = connection != nil
    }

    /// Sends a close frame, and waits briefly for the server's close frame.
    func close() {
        guard let socket = connection?.socket else { return }
        connection = nil
        socket.close()
        let deadline = TimeSpan.uptime + .seconds(0.5)
        while !socket.hasEnded, .uptime < deadline { _ = socket.poll(for: .seconds(0.05)) }
    }

    private func dial() {
        let socket = WebSocket(account.server, target: account.target, messageLimit: Self.messageLimit)
        connection = Connection(socket: socket, deadline: .uptime + patience.answer)
    }

    private func keepAlive() throws(ConnectionFailure) {
        guard let connection else { return }
        if let deadline = connection.deadline {
            if .uptime > deadline { throw ConnectionFailure(.backOff, "no answer for \(patience.answer.spoken)") }
        } else if .uptime - connection.lastHeard > connection.activityTimeout {
            ping()
        }
    }

    /// Schedules the next attempt to connect. Returns false if the client should give up.
    private func recover(from failure: ConnectionFailure) -> Bool {
        if let since = connection?.subscribedAt, .uptime - since > patience.firstBackOff * 5 {
            (setbacks, backOffs) = (0, 0)
        }
        (connection, isAwaitingAnswer) = (nil, false)
        setbacks += 1
        // Back off after a few failures even if the server keeps asking for an immediate reconnection.
        if failure.remedy == .backOff || setbacks > 3 {
            nextAttempt = .uptime + min(patience.firstBackOff * pow(2, Double(backOffs)), patience.longestBackOff)
            backOffs += 1
        }
        return failure.remedy != .stop
    }

    private func take(_ event: WebSocket.Event, into events: inout [Event]) throws(ConnectionFailure) {
        switch event {
        case .oversized: events.append(.oversized)
        case .ended(let ending): throw ConnectionFailure(ending, hasWorked: hasWorked)
        case .message(let bytes):
            guard let message = JSONValue(bytes), let name = message["event"]?.text else {
                return events.append(.malformed)
            }
            if let event = try answer(name, message) { events.append(event) }
        }
    }

    private func answer(_ name: String, _ message: JSONValue) throws(ConnectionFailure) -> Event? {
        var data: JSONValue? { message["data"].flatMap { $0.text.map { JSONValue(Array($0.utf8)) } ?? $0 } }
        switch name {
        case account.event:
            guard (message["channel"]?.text ?? account.channel) == account.channel else { return nil }
            return data.map(Event.received) ?? .malformed
        case "pusher:connection_established": try subscribe(greeting: data)
        case "pusher_internal:subscription_succeeded" where !isSubscribed:
            connection?.subscribedAt = .uptime
            connection?.deadline = nil
            hasWorked = true
            return .subscribed
        case "pusher:ping" where connection?.socket.backlog ?? 0 < 20:
            connection?.socket.send(#"{"event":"pusher:pong","data":{}}"#)
        case "pusher:pong": isAwaitingAnswer = false
        case "pusher:error", "pusher:subscription_error":
            let said = (data?["message"] ?? data?["error"] ?? message["data"])?.text ?? ""
            let words = String(account.censored(said).prefix(300))
            let code = data?["code"]?.number?.integer(in: 0...9999)
            if let code, (4000...4299).contains(code) { throw ConnectionFailure(code: code, words: words) }
            guard isSubscribed else {
                throw ConnectionFailure(.stop, "\(ConnectionFailure.refusedSubscription) (\(words))")
            }
            return .refused(code: code, words: words)
        default: break
        }
        return nil
    }

    private func subscribe(greeting: JSONValue?) throws(ConnectionFailure) {
        guard !isSubscribed, connection?.socket.backlog == 0 else { return }
        // Accept only digits and dots. Other characters could trick the client into signing a different request.
        guard let socketID = greeting?["socket_id"]?.text, !socketID.isEmpty,
            socketID.allSatisfy({ $0 == "." || $0.isASCII && $0.isNumber })
        else { throw ConnectionFailure(.backOff, "the server's greeting has no usable socket_id") }
        if let seconds = greeting?["activity_timeout"]?.number, seconds > 0 {
            connection?.activityTimeout = .seconds(seconds.clamped(to: 0.1...120))
        }
        let request = try account.subscription(socketID: socketID, isCancelled: isCancelled)
        connection?.socket.send(request)
        connection?.deadline = .uptime + patience.answer
    }
}
