import Platform
import Support
import Video

/// A checksum of a whole shard, appended to its file. It is needed because containers do not checksum their packets,
/// and decoders silently conceal much damage. The checksum is stored in padding that players skip: an MP4 `free` box,
/// or a Matroska Void element.
enum PartSeal {
    /// The checksum's length, in hexadecimal digits.
    private static let length = 16

    static func append(to file: PendingFile, container: Container) throws(Failure) {
        let (void, free) = ([0xEC, 0x80 | UInt8(length)], [0, 0, 0, UInt8(8 + length)] + Array("free".utf8))
        try file.write(container.isMatroska ? void : free)
        try file.write(Array(SteadyFile(FileVersion(file.path)).hash().hex.utf8))
    }

    /// Whether every byte of the file is as it was written.
    static func holds(for version: FileVersion) throws(Failure) -> Bool {
        let file = try SteadyFile(version)
        let end = file.size - length
        return try file.bytes(at: end, count: length) == Array(file.hash(ofFirst: end).hex.utf8)
    }
}
