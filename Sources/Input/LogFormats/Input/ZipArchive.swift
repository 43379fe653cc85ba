import CLogLibraries
import Foundation
import Support

/// The files in a zip archive, through libarchive: a KMZ, or a phone app's export. Nothing is written to disk.
struct ZipArchive {
    /// Unlike an array's, its bytes stay at one address.
    private let data: NSData
    /// The directory is at the end, so a cut archive has only its first entry's own header to go by.
    private let isCut: Bool
    let names: [String]

    static func matches(_ head: [UInt8]) -> Bool { head.starts(with: [0x50, 0x4B, 3, 4]) }

    init(_ bytes: [UInt8]) {
        data = NSData(bytes: bytes, length: bytes.count)
        let listed = Array(ZipReader(data, isCut: false).prefix(1000))
        isCut = listed.isEmpty
        names = isCut ? Array(ZipReader(data, isCut: true).prefix(1)) : listed
    }

    func open(_ name: String) throws -> LogInput {
        let reader = ZipReader(data, isCut: isCut)
        guard names.contains(name), reader.contains(name), archive_entry_is_encrypted(reader.entry) == 0 else {
            throw Failure("the archive has a password; unzip it, and name the log inside")
        }
        guard archive_entry_size(reader.entry) <= LogLimits.bytes else { throw LogLimits.tooLarge(LogLimits.bytes) }
        return try LogInput(reader)
    }
}

/// Goes through the entries' names. As a source, it gives the bytes of the entry that it has reached.
private final class ZipReader: ByteSource, Sequence {
    private let data: NSData
    private let archive = archive_read_new()
    private(set) var entry: OpaquePointer?
    private(set) var damage: String?

    init(_ data: NSData, isCut: Bool) {
        self.data = data
        _ =
            isCut
            ? archive_read_support_format_zip_streamable(archive) : archive_read_support_format_zip_seekable(archive)
        archive_read_open_memory(archive, data.bytes, data.length)
    }

    deinit { archive_read_free(archive) }

    func makeIterator() -> AnyIterator<String> {
        AnyIterator { [self] in
            // libarchive spells names for the thread's locale, and the default one has only ASCII.
            let previous = uselocale(newlocale(1 << LC_CTYPE, "C.UTF-8", nil))
            defer { if let own = uselocale(previous), own != previous { freelocale(own) } }
            guard [ARCHIVE_OK, ARCHIVE_WARN].contains(archive_read_next_header(archive, &entry)) else { return nil }
            return archive_entry_pathname(entry).map { Bytes(cString: $0).prefix(300).string } ?? ""
        }
    }

    func next() -> [UInt8]? {
        var (start, count, offset) = (UnsafeRawPointer?.none, 0, la_int64_t(0))
        let status = damage == nil ? archive_read_data_block(archive, &start, &count, &offset) : ARCHIVE_EOF
        if status < ARCHIVE_OK { damage = "the zipped data is cut short or damaged" }
        return status == ARCHIVE_EOF
            ? nil : Array(UnsafeRawBufferPointer(start: start, count: start == nil ? 0 : count))
    }
}
