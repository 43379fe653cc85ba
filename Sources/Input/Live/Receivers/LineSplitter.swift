/// Splits a stream of bytes into lines. It buffers at most one line, of limited length.
struct LineSplitter {
    enum Line: Equatable {
        /// A line without its line ending. It is never empty.
        case text([UInt8])
        /// A line has exceeded the limit. This is reported at once, and the rest of the line is skipped.
        case oversized
    }

    private let limit: Int
    /// The bytes of the current line so far. Nil while an oversized line is being skipped.
    private var partial: [UInt8]? = []

    init(limit: Int = 1 << 16) { self.limit = limit }

    mutating func lines(adding bytes: [UInt8]) -> [Line] {
        var lines: [Line] = []
        for byte in bytes {
            if byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r") {
                if let partial, !partial.isEmpty { lines.append(.text(partial)) }
                partial = []
            } else if partial?.count == limit {
                lines.append(.oversized)
                partial = nil
            } else {
                partial?.append(byte)
            }
        }
        return lines
    }

    /// Returns the last line if it had no line ending.
    mutating func finish() -> [Line] { lines(adding: [UInt8(ascii: "\n")]) }
}
