import CLogLibraries
import Support

/// Decompresses gzip with zlib. For a truncated or damaged stream, it returns the data before the damage. libarchive is
/// not used, because it drops the last block of a truncated stream and never verifies the checksum.
final class GzipSource: ByteSource {
    private let source: any ByteSource
    private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    private var packed: [UInt8] = []
    private var used = 0
    private var isBetweenMembers = false
    private var hasEnded = false
    private(set) var damage: String?

    static func matches(_ head: [UInt8]) -> Bool { head.starts(with: [0x1F, 0x8B]) }

    init(_ source: any ByteSource) throws {
        self.source = source
        stream.initialize(to: z_stream())
        guard inflateInit2_(stream, MAX_WBITS + 16, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size)) == Z_OK else {
            throw Failure("there is not enough memory to unzip it")
        }
    }

    deinit {
        inflateEnd(stream)
        stream.deallocate()
    }

    func next() throws -> [UInt8]? {
        guard !hasEnded else { return nil }
        var isDrained = false
        if used == packed.count {
            let piece = try source.next()
            (packed, used, isDrained) = (piece ?? [], 0, piece == nil)
        }
        if isBetweenMembers {
            // Gzip streams can be concatenated, so a second stream may follow the first. Any other trailing bytes are
            // ignored as padding.
            guard used < packed.count else { return isDrained ? nil : [] }
            hasEnded = packed[used] != 0x1F
            if hasEnded { return nil }
            inflateReset(stream)
            isBetweenMembers = false
        }
        let (status, piece) = inflatePiece()
        switch status {
        case Z_STREAM_END: isBetweenMembers = true
        case Z_OK: break
        case Z_BUF_ERROR where !isDrained: break
        default:
            damage = "the zipped data is " + (status == Z_BUF_ERROR ? "cut short" : "damaged")
            hasEnded = true
        }
        return piece
    }

    private func inflatePiece() -> (status: Int32, piece: [UInt8]) {
        var status = Z_OK
        let piece = [UInt8](unsafeUninitializedCapacity: Self.pieceSize) { output, count in
            packed.withBytes { input in
                stream.pointee.next_in = UnsafeMutablePointer(mutating: input.base + used)
                stream.pointee.avail_in = uInt(input.count - used)
                stream.pointee.next_out = output.baseAddress
                stream.pointee.avail_out = uInt(Self.pieceSize)
                status = inflate(stream, Z_NO_FLUSH)
            }
            count = Self.pieceSize - Int(stream.pointee.avail_out)
        }
        used = packed.count - Int(stream.pointee.avail_in)
        return (status, piece)
    }
}
