import Support

/// The contents of a box of an MP4 file, for the few that FFmpeg does not pass on.
struct Box {
    /// A damaged file could hold millions side by side.
    private static let mostChildren = 10_000

    private let file: FileInput
    /// Where its contents lie in the file, after its length and name.
    let start: Int64
    let end: Int64

    /// The whole file.
    init(_ file: FileInput) { self.init(file: file, start: 0, end: file.size) }

    private init(file: FileInput, start: Int64, end: Int64) { (self.file, self.start, self.end) = (file, start, end) }

    /// Every box that these names lead to, in the file's order.
    func boxes(at names: String...) throws(Failure) -> [Box] {
        var found = [self]
        for name in names {
            var next: [Box] = []
            for box in found.prefix(100) { next += try box.children(named: name) }
            found = next
        }
        return found
    }

    /// Up to `limit` bytes of it.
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
            // A length of 1 is followed by the real one, and 0 runs to the end.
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
    /// A big-endian number, of as many of its bytes as there are.
    func number(at offset: Int, size: Int) -> Int { Int(bigEndian: Array(dropFirst(offset).prefix(size))) }
}
