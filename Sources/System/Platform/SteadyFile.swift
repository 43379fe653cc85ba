import Foundation
import Support

/// Reads a regular file at any offset, and throws if a read fails or the file has changed. So a failing disk, or a file
/// that is truncated or replaced during reading, is not mistaken for a file with damaged contents.
package final class SteadyFile {
    private static let blockSize = 64 << 10

    package let size: Int
    private let version: FileVersion
    private let descriptor: Int32

    package init(_ version: FileVersion) throws(Failure) {
        if version.stamp != nil { try version.requireCurrent() }
        (self.version, size) = (version, version.stamp?.size ?? 0)
        descriptor = try Files.openForReading(version.path, flags: O_NONBLOCK)
    }

    deinit { close(descriptor) }

    /// Reads from `offset` until the buffer is full or the file ends. Returns the number of bytes read.
    package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws(Failure) -> Int {
        guard let start = buffer.baseAddress, (0..<size).contains(offset) else { return 0 }
        let wanted = min(buffer.count, size - offset)
        var done = 0
        while done < wanted {
            let count = pread(descriptor, start + done, wanted - done, offset + done)
            if count < 0, errno == EINTR { continue }
            guard count >= 0 else { throw Files.systemFailure(version.path, "cannot be read") }
            guard count > 0 else { throw version.changed }
            done += count
        }
        // The system updates a file's modification time before it changes the contents. So if the stamp is unchanged,
        // the bytes just read belong to the expected version.
        var status = stat()
        guard fstat(descriptor, &status) == 0, Files.ChangeStamp(status) == version.stamp else { throw version.changed }
        return done
    }

    /// Reads `count` bytes, or fewer if the file ends first.
    package func bytes(at offset: Int, count: Int) throws(Failure) -> [UInt8] {
        let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: min(count, size), alignment: 1)
        defer { buffer.deallocate() }
        return Array(buffer.prefix(try read(into: buffer, at: offset)))
    }

    /// Hashes the first `length` bytes, or the whole file if `length` is nil.
    package func hash(ofFirst length: Int? = nil) throws(Failure) -> StableHash {
        let length = length ?? size
        var hash = StableHash()
        for offset in stride(from: 0, to: length, by: Self.blockSize) {
            hash.add(try bytes(at: offset, count: min(Self.blockSize, length - offset)))
        }
        return hash
    }

    /// Hashes the file's size and `samples` evenly spaced blocks of 64 KiB. `samples` must be at least 2. A file no
    /// larger than those blocks is hashed in full.
    package func hash(samples: Int) throws(Failure) -> StableHash {
        guard size > samples * Self.blockSize else { return try hash() }
        var hash = StableHash("\(size)")
        for sample in 0..<samples {
            hash.add(try bytes(at: (size - Self.blockSize) * sample / (samples - 1), count: Self.blockSize))
        }
        return hash
    }
}
