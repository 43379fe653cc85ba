import Foundation
import Platform
import Support

/// Bytes that come a piece at a time, so that a large log is never held whole.
protocol ByteSource: AnyObject {
    /// The next piece, which may be empty. Nil at the end.
    func next() throws -> [UInt8]?
    /// Why the bytes ended early or may be wrong.
    var damage: String? { get }
}

extension ByteSource {
    static var pieceSize: Int { 1 << 18 }
}

final class MemorySource: ByteSource {
    private var rest: ArraySlice<UInt8>
    let damage: String? = nil

    init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

    func next() -> [UInt8]? {
        defer { rest = rest.dropFirst(Self.pieceSize) }
        return rest.isEmpty ? nil : Array(rest.prefix(Self.pieceSize))
    }
}

final class FileSource: ByteSource {
    private let descriptor: Int32
    let damage: String? = nil

    init(_ path: String) throws {
        descriptor = open(path, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw Self.failure }
    }

    deinit { close(descriptor) }

    func next() throws -> [UInt8]? {
        var piece = [UInt8](repeating: 0, count: Self.pieceSize)
        let count = read(descriptor, &piece, piece.count)
        guard count >= 0 || errno == EINTR else { throw Self.failure }
        piece.removeLast(piece.count - max(count, 0))
        return count == 0 ? nil : piece
    }

    private static var failure: Failure { Failure("cannot be read: \(String(cString: strerror(errno)).lowercased())") }
}

/// Turns UTF-16 into UTF-8.
final class UTF16Source: ByteSource {
    private let source: any ByteSource
    private let isBigEndian: Bool
    private var carried: [UInt8] = []

    init(_ source: any ByteSource, isBigEndian: Bool) { (self.source, self.isBigEndian) = (source, isBigEndian) }

    var damage: String? { source.damage }

    func next() throws -> [UInt8]? {
        guard let piece = try source.next() else { return nil }
        let bytes = carried + piece
        var units = bytes.withBytes { bytes in
            (0..<bytes.count / 2).map { UInt16(bytes.integer(at: 2 * $0, size: 2, bigEndian: isBigEndian)) }
        }
        if let last = units.last, UTF16.isLeadSurrogate(last) { units.removeLast() }
        carried = Array(bytes[(2 * units.count)...])
        return Array(String(decoding: units, as: UTF16.self).utf8)
    }
}
