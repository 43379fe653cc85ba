import Support

/// A URL of the form `scheme://host:port/path`, where the port and path may be left out.
struct ServerAddress: Hashable, Sendable, CustomStringConvertible {
    let scheme: String
    /// The host's name or address. An IPv6 address is stored without its brackets.
    let host: String
    let port: Int
    /// The path is either empty, or starts with a slash and does not end with one.
    let path: String
    /// The host and port, as they were written.
    let authority: String

    /// `ports` maps each allowed scheme to its default port, or to nil if the scheme has no default.
    init?(_ url: String, ports: [String: Int?]) {
        guard let scheme = url.urlScheme, let usualPort = ports[scheme] else { return nil }
        let rest = url.dropFirst(scheme.count + 3)
        guard rest.unicodeScalars.allSatisfy({ (0x21...0x7E).contains($0.value) && !"@?#".unicodeScalars.contains($0) })
        else { return nil }
        let authority = rest.prefix { $0 != "/" }
        let isBracketed = authority.hasPrefix("[")
        let host = isBracketed ? authority.dropFirst().prefix { $0 != "]" } : authority.prefix { $0 != ":" }
        let afterHost = authority.dropFirst(host.count + (isBracketed ? 2 : 0))
        let port = afterHost.isEmpty ? usualPort : afterHost.hasPrefix(":") ? Int(afterHost.dropFirst()) : nil
        guard !host.isEmpty, let port, (1...65535).contains(port) else { return nil }
        (self.scheme, self.host, self.port, self.authority) = (scheme, String(host), port, String(authority))
        path = rest.dropFirst(authority.count).split(separator: "/").map { "/" + $0 }.joined()
    }

    var description: String { "\(scheme)://\(authority)" }
}
