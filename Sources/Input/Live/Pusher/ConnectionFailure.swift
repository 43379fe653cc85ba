/// Why a connection to a Pusher server ended or cannot be used, and whether the client should reconnect.
struct ConnectionFailure: Error, Equatable {
    enum Remedy: Equatable {
        case stop
        case backOff
        case reconnectAtOnce
    }

    let remedy: Remedy
    let reason: String

    init(_ remedy: Remedy, _ reason: String) { (self.remedy, self.reason) = (remedy, reason) }

    /// `code` comes from an error event or a close frame. `words` is the server's message, which may be empty.
    init(code: Int, words: String) {
        let advice = Self.advice[code] ?? "the server closed the connection"
        reason = "\(advice) (code \(code)\(words.isEmpty ? "" : ": " + words))"
        switch code {
        case 4000...4099: remedy = .stop
        case 4200...4299: remedy = .reconnectAtOnce
        default: remedy = .backOff
        }
    }

    /// `hasWorked` is whether an earlier connection to this server succeeded. If so, HTTP and certificate errors are
    /// retried, because they may come from something in between, such as a hotel's log-in page.
    init(_ ending: WebSocket.Ending, hasWorked: Bool) {
        switch ending {
        case .closed(let code?, let words): self.init(code: code, words: words)
        case .closed(nil, _): self.init(.backOff, "the connection dropped")
        case .unreachable(let cause): self.init(.backOff, cause)
        case .refused(let status):
            let mayPass = hasWorked || status >= 500 || status == 408 || status == 429
            self.init(mayPass ? .backOff : .stop, "the server answered HTTP \(status); check pusher.url and pusher.key")
        case .untrusted(let cause):
            self.init(
                hasWorked ? .backOff : .stop,
                "its certificate is not trusted (\(cause)); for a server of your own, name the certificate in "
                    + "SSL_CERT_FILE")
        }
    }

    static let refusedSubscription = "the subscription was refused; check pusher.key, and PUSHER_SECRET or pusher.auth"

    private static let advice = [
        4000: "the app takes only secure connections; use wss:// in pusher.url",
        4001: "no app has this key; check pusher.key and pusher.cluster",
        4003: "the app is disabled",
        4004: "the app is over its quota of connections",
        4005: "the server does not know this path; check pusher.url",
        4009: refusedSubscription,
        4100: "the server is over capacity",
    ]
}
