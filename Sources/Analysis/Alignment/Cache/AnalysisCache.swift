import Foundation
import Platform
import Support

/// The disk cache of one video's analysis. The cache files are named after a hash of the video's contents, so a copy of
/// the video uses the same files. If a cache file cannot be read or written, its contents are computed again.
package struct AnalysisCache: Sendable {
    /// Increase this whenever a cached file's layout changes, or the tracker or the solver would give different
    /// results.
    private static let version: UInt64 = 3
    /// When the folder holds more bytes than this, the least recently used files are removed.
    private static let folderLimit = 4 << 30
    private static let suffix = "picture"

    private let folder: String
    private let key: String

    /// `variant` identifies any other input that the tracked corners depend on, such as a mask. It becomes part of the
    /// cache key.
    package init(videoFiles: [String], variant: String = "", folder: String) throws(Failure) {
        var hash = StableHash("\(Self.version) \(variant)")
        // Hashing a fixed number of samples, shared among the files, keeps this quick for any length of video.
        for file in videoFiles {
            hash.add(try SteadyFile(FileVersion(file)).hash(samples: max(2, 128 / videoFiles.count)).hex)
        }
        (self.folder, key) = (folder, hash.hex)
    }

    package func path(_ name: String) -> String { Paths.joined(folder, "\(key)-\(name).\(Self.suffix)") }

    /// Reads a cached file, or returns nil when it is absent or damaged. Each file ends with a checksum of its
    /// contents.
    func read(_ name: String) -> [UInt8]? {
        let path = path(name)
        guard Files.isRegular(path), var bytes = try? Files.read(path, limit: 1 << 30), bytes.count >= 8 else {
            return nil
        }
        let checksum = Array(bytes.suffix(8))
        bytes.removeLast(8)
        guard checksum == Self.checksum(of: bytes) else { return nil }
        utimes(path.systemName, nil)
        return bytes
    }

    func write(_ bytes: [UInt8], as name: String) throws(Failure) {
        try Files.makeFolder(folder)
        try Files.writeAtomically(bytes + Self.checksum(of: bytes), to: path(name))
    }

    /// Removes the least recently used files until the folder is within `limit` bytes. This video's own files are kept.
    func removeOldest(keeping limit: Int = folderLimit) {
        let names = Files.names(in: folder)
        let files = names.filter { Paths.suffix(of: $0) == Self.suffix }
            .compactMap { name in Files.stamp(Paths.joined(folder, name)).map { (name: name, stamp: $0) } }
        var total = 0
        for file in files.sorted(by: { $0.stamp.modifiedNanoseconds > $1.stamp.modifiedNanoseconds }) {
            total += file.stamp.size
            if total > limit, !file.name.hasPrefix(key + "-") { Files.remove(Paths.joined(folder, file.name)) }
        }
    }

    /// Locks the cached file with this name. Returns nil while another thread or process is computing that file.
    func lock(_ name: String) -> WorkLock? {
        try? Files.makeFolder(folder)
        return WorkLock(path: path(name) + ".lock")
    }

    private static func checksum(of bytes: [UInt8]) -> [UInt8] { [StableHash(bytes).value].rawBytes }
}

extension Array where Element: BitwiseCopyable {
    /// The elements' bytes, as they lie in memory.
    var rawBytes: [UInt8] { withUnsafeBytes { [UInt8]($0) } }

    /// Builds an array from raw bytes. Returns nil unless their count is a multiple of the element's size.
    init?(rawBytes bytes: ArraySlice<UInt8>) {
        let (count, excess) = bytes.count.quotientAndRemainder(dividingBy: MemoryLayout<Element>.stride)
        guard excess == 0 else { return nil }
        self.init(unsafeUninitializedCapacity: count) { buffer, filled in
            bytes.withUnsafeBytes { UnsafeMutableRawBufferPointer(buffer).copyMemory(from: $0) }
            filled = count
        }
    }
}
