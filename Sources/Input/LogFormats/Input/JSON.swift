/// A JSON value that is parsed on demand, directly from its text. Unlike a decoder, it builds no tree, and it can read
/// the first part of a truncated document.
struct JSON {
    let text: Bytes
    /// False when the text ends before the value does.
    let isComplete: Bool

    /// Finds the first JSON value in `text`.
    init(_ text: Bytes) {
        let start = text.skipping(from: 0) { $0.isBlank }
        let end = Self.end(ofValueAt: start, in: text)
        (self.text, isComplete) = (text.slice(start, end ?? text.count), end != nil)
    }

    var isObject: Bool { text[0] == Self.openBrace }
    var isArray: Bool { text[0] == Self.openBracket }
    var isString: Bool { text[0] == .quote }

    /// The text of a number or of a bare word such as `true`, or the content of a string with its escapes unchanged.
    /// Empty for `null`, an object, an array or an incomplete value.
    var scalar: Bytes {
        guard isComplete, !isObject, !isArray, !(text == "null") else { return .empty }
        return isString ? text.slice(1, text.count - 1) : text
    }

    /// Calls `body` with `scalar`, after replacing its escape sequences with the characters that they stand for.
    func withUnescaped<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result {
        let raw = scalar
        guard raw.index(of: .backslash) != nil else { return try body(raw) }
        var (bytes, units, index) = ([UInt8](), [UInt16](), 0)
        bytes.reserveCapacity(raw.count)
        while index <= raw.count {
            let isEscape = raw[index] == .backslash
            if isEscape, raw[index + 1] == UInt8(ascii: "u") {
                units.append(UInt16(raw.slice(index + 2, index + 6).string, radix: 16) ?? 0xFFFD)
                index = min(index + 6, raw.count)
                continue
            }
            if !units.isEmpty { bytes += String(decoding: units, as: UTF16.self).utf8 }
            units.removeAll()
            if index < raw.count {
                bytes.append(isEscape ? Self.escapes[raw[index + 1]] ?? raw[index + 1] : raw[index])
            }
            index += isEscape ? 2 : 1
        }
        return try bytes.withBytes(body)
    }

    var string: String { withUnescaped(\.string) }

    /// The elements of an array. For an object, the sequence alternates between keys and their values.
    var children: some Sequence<JSON> {
        sequence(state: isObject || isArray ? 1 : text.count) { position in
            position = text.skipping(from: position) { $0.isBlank || $0 == .comma || $0 == .colon }
            guard position < text.count, !Self.closes(text[position]) else { return nil }
            let child = JSON(text.from(position))
            position += max(child.text.count, 1)
            return child
        }
    }

    var firstChild: JSON? { children.first { _ in true } }

    var members: some Sequence<(key: Bytes, value: JSON)> {
        sequence(state: children.makeIterator()) { children in
            guard isObject, let key = children.next(), let value = children.next() else { return nil }
            return (key.scalar, value)
        }
    }

    subscript(key: StaticString) -> JSON? { members.first { $0.key == key }?.value }

    /// Returns the offset of the first syntax error, or the text's length if the text ends too soon. Returns nil if the
    /// text is exactly one valid value. Any bare word is accepted, because Python writes `NaN`.
    static func fault(in text: Bytes) throws -> Int? {
        var position = 0
        func skipBlanks() { position = text.skipping(from: position) { $0.isBlank } }
        func take(_ byte: UInt8) -> Bool {
            skipBlanks()
            guard text[position] == byte else { return false }
            position += 1
            return true
        }
        func value(depth: Int) throws -> Bool {
            guard depth <= LogLimits.nesting else { throw LogLimits.tooDeep }
            let isObject = take(openBrace)
            guard isObject || take(openBracket) else {
                let start = position
                position = end(ofValueAt: start, in: text) ?? text.count
                return position > start && position < text.count
            }
            let close = isObject ? closeBrace : closeBracket
            repeat {
                if take(close) { return true }
                if isObject {
                    guard text[position] == .quote, try value(depth: depth), take(.colon) else { return false }
                }
                guard try value(depth: depth + 1) else { return false }
            } while take(.comma)
            return take(close)
        }
        guard try value(depth: 1) else { return position }
        skipBlanks()
        return position < text.count ? position : nil
    }

    private static let openBrace = UInt8(ascii: "{")
    private static let closeBrace = UInt8(ascii: "}")
    private static let openBracket = UInt8(ascii: "[")
    private static let closeBracket = UInt8(ascii: "]")
    private static let escapes = Dictionary(uniqueKeysWithValues: zip("nrtbf".utf8, [10, 13, 9, 8, 12] as [UInt8]))

    private static func closes(_ byte: UInt8) -> Bool { byte == closeBrace || byte == closeBracket }

    private static func end(ofValueAt start: Int, in text: Bytes) -> Int? {
        guard text[start] == .quote || text[start] == openBrace || text[start] == openBracket else {
            let end = text.skipping(from: start) {
                $0.isDigit || $0.isLetter || $0 == .point || $0 == .minus || $0 == .plus
            }
            return end < text.count ? end : nil
        }
        var (position, depth) = (start, 0)
        while position < text.count {
            let byte = text[position]
            if byte == .quote {
                position += 1
                while position < text.count, text[position] != .quote {
                    position += text[position] == .backslash ? 2 : 1
                }
            } else if byte == openBrace || byte == openBracket {
                depth += 1
            } else if closes(byte) {
                depth -= 1
            }
            position += 1
            if depth == 0 { return position <= text.count ? position : nil }
        }
        return nil
    }
}
