import CLogLibraries
import Foundation
import Support

/// Reads the files in a zip archive, such as a KMZ or a phone app's export, with libarchive. Nothing is written to
/// disk.
struct ZipArchive {
    /// The archive's bytes. `NSData` keeps them at a fixed address for libarchive, which an array does not guarantee.
    private let data: NSData
    /// Whether the archive is truncated. A zip's directory is at its end, so only the first entry of a truncated
    /// archive is read, using that entry's own header.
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

/// Iterates over the names of an archive's entries. As a `ByteSource`, it returns the bytes of the current entry.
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
            // libarchive converts names to the encoding of the thread's locale. The default locale has only ASCII, so a
            // UTF-8 locale is used during this call.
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
