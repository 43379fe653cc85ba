import Platform
import Support

/// A log's content, decompressed and checked against `LogLimits`. UTF-16 is converted to UTF-8, and a byte order mark
/// is removed. The content can be read only once.
final class LogInput {
    struct Line {
        let text: Bytes
        let number: Int
        /// Whether the line has a line ending. A last line without one may be truncated.
        let isEnded: Bool
    }

    /// The start of the content, which is used to detect the format and the layout.
    private(set) var head: [UInt8] = []
    /// Whether `head` holds the entire content.
    private(set) var isShort = false
    private var source: any ByteSource
    private var total = 0

    init(_ source: any ByteSource) throws {
        self.source = source
        try fillHead()
        // Downloading a gzip file can compress it a second time, so up to two layers are removed.
        for _ in 0..<2 where GzipSource.matches(head) { try decode(with: GzipSource.init) }
        // Only UTF-16 is converted here. UTF-8 and Latin-1 need no conversion, because digits are the same bytes in
        // both. The few cells that contain words are decoded later, when they are read.
        let start = Array(head.prefix(64))
        let decoder = TextDecoder(sample: start)
        if decoder.isUTF16 {
            try decode { DecodedSource($0, decoder: decoder) }
        } else if decoder.isUTF8 {
            _ = decoder.text(of: start)
            head.removeFirst(decoder.marks * 3)
        }
    }

    var damage: String? { source.damage }

    func forEachPiece(_ body: (Bytes) throws -> Void) throws {
        try head.withBytes(body)
        while let piece = try nextPiece() { try piece.withBytes(body) }
    }

    func whole() throws -> [UInt8] {
        var bytes: [UInt8] = []
        try forEachPiece { piece in
            guard bytes.count + piece.count <= LogLimits.wholeBytes else {
                throw LogLimits.tooLarge(LogLimits.wholeBytes)
            }
            bytes += piece.buffer
        }
        return bytes
    }

    /// Calls `body` for each line that is not empty. Lines may end with LF, CR LF or CR alone.
    func forEachLine(_ body: (Line) throws -> Void) throws {
        let ending = lineEnding
        var carried: [UInt8] = []
        var number = 1
        func emit(_ text: Bytes, isEnded: Bool) throws {
            var text = text
            while text.last == .carriageReturn { text = text.prefix(text.count - 1) }
            if !text.isEmpty { try body(Line(text: text, number: number, isEnded: isEnded)) }
            number += 1
        }
        try forEachPiece { piece in
            var start = 0
            while let end = piece.index(of: ending, from: start) {
                if carried.isEmpty {
                    try emit(piece.slice(start, end), isEnded: true)
                } else {
                    try (carried + piece.slice(start, end).buffer).withBytes { try emit($0, isEnded: true) }
                    carried = []
                }
                start = end + 1
            }
            // Skip a remainder that is all NULs. A logger that lost power leaves the end of its file filled with them.
            let rest = piece.from(start)
            if rest.skipping(from: 0, while: { $0 == 0 }) < rest.count { carried += rest.buffer }
            guard carried.count <= LogLimits.lineBytes else {
                throw Failure("line \(number) is over the limit of \(LogLimits.lineBytes >> 20) MB; export it again")
            }
        }
        if !carried.isEmpty { try carried.withBytes { try emit($0, isEnded: $0.last == .carriageReturn) } }
    }

    /// Calls `body` with up to `limit` complete lines from the start of `head`. This does not consume the input.
    func withFirstLines<Result>(_ limit: Int, _ body: ([Bytes]) throws -> Result) rethrows -> Result {
        let ending = lineEnding
        return try head.withBytes { head in
            var (lines, start) = ([Bytes](), 0)
            while lines.count < limit, start < head.count {
                guard let end = head.index(of: ending, from: start) ?? (isShort ? head.count : nil) else { break }
                lines.append(head.slice(start, head[end - 1] == .carriageReturn ? end - 1 : end))
                start = end + 1
            }
            return try body(lines)
        }
    }

    private var lineEnding: UInt8 {
        head.withBytes { head in
            let isCarriageReturn = head.index(of: .carriageReturn) != nil
            return isCarriageReturn && head.trimmed.index(of: .lineFeed) == nil ? .carriageReturn : .lineFeed
        }
    }

    private func nextPiece() throws -> [UInt8]? {
        guard let piece = try source.next() else { return nil }
        total += piece.count
        guard total <= LogLimits.bytes else { throw LogLimits.tooLarge(LogLimits.bytes) }
        return piece
    }

    private func fillHead() throws {
        (head, total, isShort) = ([], 0, false)
        while head.count < MemorySource.pieceSize, !isShort {
            if let piece = try nextPiece() { head += piece } else { isShort = true }
        }
    }

    private func decode(with decoder: (any ByteSource) throws -> any ByteSource) throws {
        source = try decoder(MemorySource(head[...], then: source))
        try fillHead()
    }
}
