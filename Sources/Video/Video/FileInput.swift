import CFFmpeg
import Foundation
import Platform
import Support

/// Gives FFmpeg access to a local file. FFmpeg never sees the path, so it cannot mistake a file name for a URL.
final class FileInput {
    let size: Int64
    private(set) var context: UnsafeMutablePointer<AVIOContext>?
    /// The error from a failed read. FFmpeg treats a failed read as damage and carries on, so callers must check this.
    private(set) var failure: Failure?
    private let file: SteadyFile
    private var position: Int64 = 0

    /// While this is set, reads succeed without touching the disk, and the bytes that they return are undefined.
    var skipsContent = false {
        didSet { context?.pointee.direct = skipsContent ? 1 : 0 }
    }

    init(_ version: FileVersion) throws(Failure) {
        let path = version.path
        guard Files.isRegular(path) || Files.isFolder(path) || !Files.exists(path) else {
            throw Failure(path, "this is a pipe or a device, which cannot be read twice; save the video to a file")
        }
        file = try SteadyFile(version)
        try Files.requireReadable(path)
        size = Int64(file.size)
        let bufferSize = 1 << 16
        context = avio_alloc_context(
            av_malloc(bufferSize)?.assumingMemoryBound(to: UInt8.self), Int32(bufferSize), 0,
            Unmanaged.passUnretained(self).toOpaque(),
            { owner, buffer, count in
                Unmanaged<FileInput>.fromOpaque(owner!).takeUnretainedValue().read(into: buffer, count: count)
            }, nil,
            { owner, offset, whence in
                Unmanaged<FileInput>.fromOpaque(owner!).takeUnretainedValue().seek(to: offset, whence: whence)
            })
    }

    deinit {
        av_free(context?.pointee.buffer)
        avio_context_free(&context)
    }

    /// Up to `count` bytes from anywhere in the file.
    func bytes(at offset: Int64, count: Int) throws(Failure) -> [UInt8] {
        try file.bytes(at: Int(offset), count: count)
    }

    private func read(into buffer: UnsafeMutablePointer<UInt8>?, count: Int32) -> Int32 {
        let wanted = Int(min(Int64(count), size - position))
        guard wanted > 0 else { return CFF_EOF }
        do {
            if !skipsContent { _ = try file.read(into: .init(start: buffer, count: wanted), at: Int(position)) }
        } catch {
            failure = error
            return -EIO
        }
        position += Int64(wanted)
        return Int32(wanted)
    }

    private func seek(to offset: Int64, whence: Int32) -> Int64 {
        if whence & AVSEEK_SIZE != 0 { return size }
        let origins: [Int32: Int64] = [SEEK_CUR: position, SEEK_END: size]
        let origin = origins[whence & ~AVSEEK_FORCE] ?? 0
        guard origin &+ offset >= 0 else { return Int64(-EINVAL) }
        position = origin &+ offset
        return position
    }
}
