import CWebSockets
import Foundation
import Settings
import Support

/// A Pusher channel's address and credentials, validated before any connection is made.
package struct PusherAccount: Sendable {
    enum Authorisation: Sendable {
        /// The channel is public.
        case none
        case secret(String)
        case endpoint(String)
    }

    package static let secretVariable = "PUSHER_SECRET"

    let server: ServerAddress
    let key: String
    let authorisation: Authorisation
    package let channel: String
    package let event: String

    package init(_ settings: PusherSettings, secret: String?) throws(Failure) {
        guard let key = settings.key, !key.isEmpty else {
            throw Failure("pusher.key is not set; give the app's key in the scene, or with --set pusher.key=KEY")
        }
        (self.key, channel, event) = (key, settings.channel, settings.event)
        server = try Self.server(of: settings)
        guard Self.isName(channel, punctuation: "_-=@,.;"), channel.count <= 164 else {
            throw Failure("pusher.channel must be 1 to 164 letters, digits and _-=@,.;")
        }
        guard !channel.hasPrefix("private-encrypted-") else {
            throw Failure("pusher.channel is an encrypted one, which carries no client events; use a private- channel")
        }
        let secret = secret?.trimmingCharacters(in: .whitespacesAndNewlines) ?? ""
        if !channel.hasPrefix("private-"), !channel.hasPrefix("presence-") {
            authorisation = .none
        } else if let endpoint = settings.auth {
            guard endpoint.urlScheme == "https" || endpoint.urlScheme == "http" else {
                throw Failure("pusher.auth must be an https:// or http:// address; a secret goes in PUSHER_SECRET")
            }
            authorisation = .endpoint(endpoint)
        } else if !secret.isEmpty {
            authorisation = .secret(secret)
        } else {
            throw Failure(
                "\(channel) needs authorisation; put the app's secret in the environment variable PUSHER_SECRET, "
                    + "or name an endpoint in pusher.auth")
        }
    }

    /// The path and query to ask the server for.
    var target: String {
        "\(server.path)/app/\(key.percentEncoded)?protocol=7&client=curbside&version=\(curbsideVersion)"
    }

    /// Throws unless a client may send this event on this channel.
    package func requireClientEvents() throws(Failure) {
        guard event.hasPrefix("client-") else {
            throw Failure("pusher.event must begin with client-, since clients may send only such events")
        }
        if case .none = authorisation {
            throw Failure("pusher.channel must begin with private- or presence-, since clients may send only there")
        }
    }

    /// Signs `text`, which has the form `SOCKET_ID:CHANNEL`, to make the `auth` field of a subscription.
    func signature(of text: String, secret: String) throws(ConnectionFailure) -> String {
        var digest = [UInt8](repeating: 0, count: 32)
        guard curbside_hmac_sha256(secret, secret.utf8.count, text, text.utf8.count, &digest) else {
            throw ConnectionFailure(.stop, "OpenSSL could not sign the subscription")
        }
        return key + ":" + digest.map { String(format: "%02x", $0) }.joined()
    }

    /// Removes the secret from text that a server or a sender supplied, so that the text is safe to show or save.
    func censored(_ text: String) -> String {
        guard case .secret(let secret) = authorisation else { return text }
        return text.replacingOccurrences(of: secret, with: "[secret]")
    }

    private static func server(of settings: PusherSettings) throws(Failure) -> ServerAddress {
        guard settings.url != nil || isName(settings.cluster, punctuation: "-") else {
            throw Failure("pusher.cluster must be a short name, such as mt1 or eu")
        }
        let url = settings.url ?? "wss://ws-\(settings.cluster).pusher.com"
        guard let server = ServerAddress(url, ports: ["ws": 80, "wss": 443]) else {
            throw Failure("pusher.url must look like wss://HOST:PORT or ws://HOST:PORT, with no password or query")
        }
        return server
    }

    private static func isName(_ text: String, punctuation: String) -> Bool {
        !text.isEmpty && text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || punctuation.contains($0)) }
    }
}
