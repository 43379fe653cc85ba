/// Cuts a stream of bytes into lines, and holds at most one line of bounded length.
struct LineSplitter {
    enum Line: Equatable {
        /// Never empty, and without its ending.
        case text([UInt8])
        /// Given as soon as a line passes the limit. The rest of that line is skipped.
        case oversized
    }

    private let limit: Int
    /// Nil while skipping.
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

    /// A last line that had no ending.
    mutating func finish() -> [Line] { lines(adding: [UInt8(ascii: "\n")]) }
}
