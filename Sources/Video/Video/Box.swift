import Support

/// The contents of one box in an MP4 file. It is used to read the few boxes that FFmpeg does not expose.
struct Box {
    /// The maximum number of child boxes to scan. A damaged file could appear to have millions of them.
    private static let mostChildren = 10_000

    private let file: FileInput
    /// The file offsets of the box's contents, which follow its length and name.
    let start: Int64
    let end: Int64

    /// Treats the whole file as one box.
    init(_ file: FileInput) { self.init(file: file, start: 0, end: file.size) }

    private init(file: FileInput, start: Int64, end: Int64) { (self.file, self.start, self.end) = (file, start, end) }

    /// Every box at this path of nested box names, in the order that they appear in the file.
    func boxes(at names: String...) throws(Failure) -> [Box] {
        var found = [self]
        for name in names {
            var next: [Box] = []
            for box in found.prefix(100) { next += try box.children(named: name) }
            found = next
        }
        return found
    }

    /// Reads up to `limit` bytes of the box's contents.
    func bytes(limit: Int = 1 << 20) throws(Failure) -> [UInt8] {
        try file.bytes(at: start, count: Int(min(end - start, Int64(limit))))
    }

    private func children(named name: String) throws(Failure) -> [Box] {
        var (children, position) = ([Box](), start)
        for _ in 0..<Self.mostChildren {
            guard end - position >= 8, case let header = try file.bytes(at: position, count: 16), header.count >= 8
            else {
                break
            }
            // A length of 1 means that a 64-bit length follows. A length of 0 means that the box runs to the end.
            let short = Int64(header.number(at: 0, size: 4))
            let length = short == 1 ? Int64(header.number(at: 8, size: 8)) : short == 0 ? end - position : short
            let headerLength: Int64 = short == 1 ? 16 : 8
            guard length >= headerLength, length <= end - position else { break }
            if header[4..<8].elementsEqual(name.utf8) {
                children.append(Box(file: file, start: position + headerLength, end: position + length))
            }
            position += length
        }
        return children
    }
}

extension [UInt8] {
    /// Reads a big-endian number of `size` bytes. If the array ends first, only the available bytes are used.
    func number(at offset: Int, size: Int) -> Int { Int(bigEndian: Array(dropFirst(offset).prefix(size))) }
}
