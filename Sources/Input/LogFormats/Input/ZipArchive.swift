import Support

/// The files in a zip archive: a KMZ, or a phone app's export. Nothing is written to disk.
struct ZipArchive {
    struct Entry {
        let name: String
        fileprivate let method: Int
        fileprivate let isEncrypted: Bool
        fileprivate let range: Range<Int>
        /// Unzipped, as the directory states it.
        fileprivate var size = 0
    }

    private let bytes: [UInt8]
    let entries: [Entry]

    static func matches(_ head: [UInt8]) -> Bool { head.starts(with: [0x50, 0x4B, 3, 4]) }

    init(_ bytes: [UInt8]) {
        self.bytes = bytes
        entries = bytes.withBytes { bytes in
            // The directory is at the end, so a cut archive has only its first entry's own header to go by.
            let listed = Self.directory(of: bytes)
            return listed.isEmpty ? [Self.entry(at: 0, packedSize: nil, in: bytes)] : listed
        }
    }

    func open(_ entry: Entry) throws -> LogInput {
        guard !entry.isEncrypted, entry.method == 0 || entry.method == 8 else {
            throw Failure("the archive has a password or an unusual packing; unzip it, and name the log inside")
        }
        // All ones stands for a size that is given elsewhere.
        guard entry.size <= LogLimits.bytes || entry.size == 0xFFFF_FFFF else {
            throw LogLimits.tooLarge(LogLimits.bytes)
        }
        let packed = MemorySource(bytes[entry.range])
        return try LogInput(entry.method == 0 ? packed : InflateSource(packed, isGzip: false))
    }

    private static func directory(of bytes: Bytes) -> [Entry] {
        func field(_ offset: Int, _ size: Int) -> Int { Int(bytes.integer(at: offset, size: size, bigEndian: false)) }
        let candidates = max(0, bytes.count - 66_000)..<bytes.count
        guard let end = candidates.last(where: { bytes.from($0).starts(with: "PK\u{5}\u{6}") }) else { return [] }
        var (entries, offset) = ([Entry](), field(end + 16, 4))
        while bytes.from(offset).starts(with: "PK\u{1}\u{2}"), entries.count < 1000 {
            entries.append(entry(at: field(offset + 42, 4), packedSize: field(offset + 20, 4), in: bytes))
            entries[entries.count - 1].size = field(offset + 24, 4)
            offset += 46 + field(offset + 28, 2) + field(offset + 30, 2) + field(offset + 32, 2)
        }
        return entries
    }

    private static func entry(at offset: Int, packedSize: Int?, in bytes: Bytes) -> Entry {
        func field(_ at: Int) -> Int { Int(bytes.integer(at: offset + at, size: 2, bigEndian: false)) }
        let start = min(offset + 30 + field(26) + field(28), bytes.count)
        return Entry(
            name: bytes.from(offset + 30).prefix(min(field(26), 300)).string, method: field(8),
            isEncrypted: field(6) & 1 == 1, range: start..<min(start + (packedSize ?? bytes.count), bytes.count))
    }
}
