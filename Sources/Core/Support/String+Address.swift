extension String {
    /// A URL's scheme, in lower case. Nil for anything else, such as a path.
    package var urlScheme: String? {
        let scheme = prefix { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "+") }
        return !scheme.isEmpty && dropFirst(scheme.count).hasPrefix("://") ? scheme.lowercased() : nil
    }

    /// Of a URL, only the scheme, host and port, since a password or a key may be anywhere else. Other text stays whole.
    package var withoutSecrets: String {
        guard let scheme = urlScheme else { return self }
        func authority(_ text: Substring) -> Substring { text.prefix { !"/?#".contains($0) } }
        let rest = dropFirst(scheme.count + 3)
        let first = authority(rest)
        // People leave slashes in passwords unescaped. What stands before such a slash is no host and port.
        let port = first.drop { $0 != ":" }.dropFirst()
        let isHost =
            !first.contains("@") && (first.hasPrefix("[") || !first.hasSuffix(":") && port.allSatisfy(\.isNumber))
        guard !isHost, let sign = rest.lastIndex(of: "@") else { return "\(scheme)://\(first)" }
        return "\(scheme)://\(authority(rest[sign...].dropFirst()))"
    }

    /// As one part of a URL or a form: all but letters, digits and `-._~` is percent-encoded.
    package var percentEncoded: String {
        utf8.map { byte in
            let character = Character(Unicode.Scalar(byte))
            let isPlain = byte < 0x80 && (character.isLetter || character.isNumber || "-._~".contains(character))
            return isPlain ? String(character) : (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
        }.joined()
    }
}
