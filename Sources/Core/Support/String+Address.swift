extension String {
    /// A URL's scheme, in lower case. Nil for anything else, such as a path.
    package var urlScheme: String? {
        let scheme = prefix { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "+") }
        return !scheme.isEmpty && dropFirst(scheme.count).hasPrefix("://") ? scheme.lowercased() : nil
    }

    /// A URL reduced to its scheme, host and port, because any other part may hold a password or a key. Text that is
    /// not a URL is returned unchanged.
    package var withoutSecrets: String {
        guard let scheme = urlScheme else { return self }
        func authority(_ text: Substring) -> Substring { text.prefix { !"/?#".contains($0) } }
        let rest = dropFirst(scheme.count + 3)
        let first = authority(rest)
        // A password may contain an unescaped slash, in which case the text before the first slash is part of the
        // credentials. So check that this text really looks like a host and a port.
        let port = first.drop { $0 != ":" }.dropFirst()
        let isHost =
            !first.contains("@") && (first.hasPrefix("[") || !first.hasSuffix(":") && port.allSatisfy(\.isNumber))
        guard !isHost, let sign = rest.lastIndex(of: "@") else { return "\(scheme)://\(first)" }
        return "\(scheme)://\(authority(rest[sign...].dropFirst()))"
    }

    /// The text escaped for use in a URL or a form. Everything except ASCII letters, digits and `-._~` is
    /// percent-encoded.
    package var percentEncoded: String {
        utf8.map { byte in
            let character = Character(Unicode.Scalar(byte))
            let isPlain = byte < 0x80 && (character.isLetter || character.isNumber || "-._~".contains(character))
            return isPlain ? String(character) : (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
        }.joined()
    }
}
