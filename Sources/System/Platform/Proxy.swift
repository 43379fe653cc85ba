import Foundation
import Support

/// The proxy that the environment variables select, by libcurl's rules. FFmpeg and libwebsockets have other rules: they
/// read only `http_proxy`, even for secure addresses, and libwebsockets ignores `no_proxy`. So Curbside passes this
/// proxy to both explicitly, which makes all three libraries behave alike.
package struct Proxy: Equatable, Sendable {
    /// The `user:password` part of the proxy's URL. Empty if the URL has none.
    package let credentials: String
    /// The proxy's address, as `host:port`.
    package let server: String

    /// Nil when `host` is to be reached directly. Throws for a kind of proxy that only libcurl can use.
    package init?(
        host: String, isSecure: Bool, environment: [String: String] = ProcessInfo.processInfo.environment
    ) throws(Failure) {
        // HTTP_PROXY in capitals is ignored on purpose. Under CGI, a client could set it through a request's header.
        let names = (isSecure ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy"]) + ["all_proxy", "ALL_PROXY"]
        guard let name = names.first(where: { environment[$0]?.isEmpty == false }), let value = environment[name],
            !Self.exceptions(in: environment).contains(where: { Self.exception($0, covers: host.lowercased()) })
        else { return nil }
        let scheme = value.urlScheme
        guard scheme == nil || scheme == "http" else {
            throw Failure(name, "feeds and streams need an http:// proxy; name one, or add \(host) to no_proxy")
        }
        let rest = value.dropFirst(scheme == nil ? 0 : "http://".count)
        let sign = rest.lastIndex(of: "@")
        let server = rest[(sign.map(rest.index(after:)) ?? rest.startIndex)...].prefix { $0 != "/" }
        credentials = sign.map { String(rest[..<$0]) } ?? ""
        self.server = server + (server.contains(":") && !server.hasSuffix("]") ? "" : ":1080")
    }

    package var url: String { "http://" + (credentials.isEmpty ? "" : credentials + "@") + server }

    /// The entries of `no_proxy`. Both `*.example.org` and `.example.org` are shortened to `example.org`.
    package static func exceptions(in environment: [String: String] = ProcessInfo.processInfo.environment) -> [String] {
        let list = ["no_proxy", "NO_PROXY"].compactMap { environment[$0] }.first { !$0.isEmpty } ?? ""
        let entries = list.lowercased().split(whereSeparator: ", ".contains)
        return entries.contains("*") ? ["*"] : entries.map { String($0.drop(while: "*.".contains)) }
    }

    /// Whether an entry of `no_proxy` matches a host. An entry is `*`, a domain, an address, or a network such as
    /// `10.0.0.0/8`.
    private static func exception(_ entry: String, covers host: String) -> Bool {
        guard entry != "*" else { return true }
        guard let address = bits(of: host) else { return host == entry || host.hasSuffix("." + entry) }
        let parts = entry.split(separator: "/").map(String.init)
        guard let network = parts.first.flatMap(bits), network.count == address.count else { return false }
        let length = parts.count > 1 ? max(0, Int(parts[1]) ?? .max) : .max
        return network.prefix(length) == address.prefix(length)
    }

    /// The bits of an IPv4 or IPv6 address. Nil for any other text.
    private static func bits(of text: String) -> [Bool]? {
        var bytes = [UInt8](repeating: 0, count: text.contains(":") ? 16 : 4)
        guard inet_pton(bytes.count == 16 ? AF_INET6 : AF_INET, text, &bytes) == 1 else { return nil }
        return bytes.flatMap { byte in (0..<8).map { (byte << $0) & 0x80 != 0 } }
    }
}
