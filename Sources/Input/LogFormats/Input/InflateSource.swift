import CLogLibraries
import Support

/// Unpacks gzip, or the bare deflate stream of a zip entry. A cut or damaged stream gives what precedes the damage.
final class InflateSource: ByteSource {
    private let source: any ByteSource
    private let isGzip: Bool
    private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    private var packed: [UInt8] = []
    private var used = 0
    private var isBetweenMembers = false
    private var hasEnded = false
    private(set) var damage: String?

    init(_ source: any ByteSource, isGzip: Bool) throws {
        (self.source, self.isGzip) = (source, isGzip)
        stream.initialize(to: z_stream())
        guard curbside_inflate_init(stream, isGzip ? MAX_WBITS + 16 : -MAX_WBITS) == Z_OK else {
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
            // Gzip files can be joined end to end. Anything else after a member is padding.
            guard used < packed.count else { return isDrained ? nil : [] }
            hasEnded = packed[used] != 0x1F
            if hasEnded { return nil }
            inflateReset(stream)
            isBetweenMembers = false
        }
        let (status, piece) = inflatePiece()
        switch status {
        case Z_STREAM_END: (isBetweenMembers, hasEnded) = (true, !isGzip)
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
