import CWebSockets
import Foundation
import Platform
import Support

/// One WebSocket connection, from opening to closing. It must be used from only one thread.
final class WebSocket {
    enum Event: Equatable {
        case message([UInt8])
        /// A message was longer than `messageLimit`, and was discarded.
        case oversized
        /// The connection has ended. No more events follow.
        case ended(Ending)
    }

    enum Ending: Equatable {
        /// The code is nil if the connection dropped without a close frame.
        case closed(code: Int?, reason: String)
        case unreachable(String)
        /// The server answered with an HTTP status instead of upgrading to a WebSocket.
        case refused(status: Int)
        /// The certificate was rejected. The text is OpenSSL's reason.
        case untrusted(String)
    }

    private let messageLimit: Int
    private let isSecure: Bool
    private var proxy: Proxy?
    private var handle: OpaquePointer?
    private var events: [Event] = []
    private var incoming: [UInt8]? = []
    private var outgoing: [[UInt8]] = []
    /// The reason for the connection's end, if it was reported in advance by a close frame or a certificate error.
    private var ending: Ending?
    private var isOpen = false
    private(set) var hasEnded = false

    /// Starts connecting to the server. `target` is the path and query of the URL to request.
    init(_ server: ServerAddress, target: String, messageLimit: Int) {
        (self.messageLimit, isSecure) = (messageLimit, server.scheme == "wss")
        do {
            proxy = try Proxy(host: server.host, isSecure: isSecure)
        } catch {
            end(.unreachable(error.message))
            return
        }
        // libwebsockets sends the name and password unchanged, so decode any percent escapes first.
        let login = proxy.flatMap { $0.credentials.removingPercentEncoding } ?? proxy?.credentials ?? ""
        handle = curbside_socket_open(
            server.host, Int32(server.port), server.authority, target, isSecure,
            (login.isEmpty ? "" : login + "@") + (proxy?.server ?? ""),
            { context, event, number, bytes, count in
                guard let context else { return }
                Unmanaged<WebSocket>.fromOpaque(context).takeUnretainedValue()
                    .hear(event, number: Int(number), bytes: UnsafeRawBufferPointer(start: bytes, count: count))
            }, Unmanaged.passUnretained(self).toOpaque())
        if handle == nil { end(.unreachable("libwebsockets could not be started")) }
    }

    deinit { if let handle { curbside_socket_free(handle) } }

    /// The number of messages that have not been sent yet.
    var backlog: Int { outgoing.count }

    /// Waits at most `span` and returns the events that occurred.
    func poll(for span: TimeSpan) -> [Event] {
        if events.isEmpty, !hasEnded, let handle {
            // The C wrapper queues only one message at a time. It ignores this call while that message is still unsent.
            if let next = outgoing.first { curbside_socket_send(handle, next, next.count) }
            curbside_socket_serve(handle, span.microseconds)
        }
        defer { events = [] }
        return events
    }

    func send(_ text: String) { outgoing.append(Array(text.utf8)) }

    /// Starts the closing handshake. To finish it, keep polling until the connection ends.
    func close() {
        guard isOpen, let handle else { return end(.closed(code: nil, reason: "")) }
        curbside_socket_say_goodbye(handle)
    }

    private func hear(_ event: curbside_socket_event, number: Int, bytes: UnsafeRawBufferPointer) {
        var text: String { String(decoding: bytes, as: UTF8.self) }
        switch event {
        case curbside_socket_opened: isOpen = true
        case curbside_socket_fragment: collect(bytes, isLast: number != 0)
        case curbside_socket_sent: outgoing = Array(outgoing.dropFirst())
        case curbside_socket_closing: ending = .closed(code: number, reason: text)
        case curbside_socket_untrusted: ending = .untrusted(text)
        case curbside_socket_failed: end(number >= 200 ? .refused(status: number) : .unreachable(reworded(text)))
        default: end(.closed(code: nil, reason: ""))
        }
    }

    private func collect(_ fragment: UnsafeRawBufferPointer, isLast: Bool) {
        if (incoming?.count ?? 0) + fragment.count > messageLimit { incoming = nil }
        incoming?.append(contentsOf: fragment)
        guard isLast else { return }
        events.append(incoming.map(Event.message) ?? .oversized)
        incoming = []
    }

    private func end(_ cause: Ending) {
        if !hasEnded { events.append(.ended(ending ?? cause)) }
        (hasEnded, isOpen) = (true, false)
    }

    private func reworded(_ words: String) -> String {
        func mentions(_ parts: String...) -> Bool { parts.contains { words.lowercased().contains($0) } }
        if let proxy { return "no connection could be made through the proxy \(proxy.server)" }
        if mentions("getaddrinfo", "dns", "lookup") { return "the host's name was not found" }
        if isSecure, mentions("ssl", "tls") { return "no secure connection could be made; does the server speak wss?" }
        if mentions("hs:", "read failed", "hung up") { return "the server gave no WebSocket answer" }
        return "nothing answers there"
    }
}
