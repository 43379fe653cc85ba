import Foundation
import Platform
import Support

/// A stream of bytes that is read one piece at a time, so that a large log never has to be in memory all at once.
protocol ByteSource: AnyObject {
    /// Returns the next piece, which may be empty, or nil at the end of the stream.
    func next() throws -> [UInt8]?
    /// A message that explains why the stream ended early or may be corrupt, or nil if no damage was found.
    var damage: String? { get }
}

extension ByteSource {
    static var pieceSize: Int { 1 << 18 }
}

/// A source that returns bytes from memory, and then continues with the source `later`, if there is one.
final class MemorySource: ByteSource {
    private var rest: ArraySlice<UInt8>
    private let later: (any ByteSource)?

    init(_ bytes: ArraySlice<UInt8>, then later: (any ByteSource)? = nil) { (rest, self.later) = (bytes, later) }

    var damage: String? { later?.damage }

    func next() throws -> [UInt8]? {
        guard !rest.isEmpty else { return try later?.next() }
        defer { rest = rest.dropFirst(Self.pieceSize) }
        return Array(rest.prefix(Self.pieceSize))
    }
}

final class FileSource: ByteSource {
    private let descriptor: Int32
    let damage: String? = nil

    init(_ path: String) throws {
        descriptor = open(path.systemName, O_RDONLY | O_CLOEXEC)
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

/// Turns text of any encoding into UTF-8.
final class DecodedSource: ByteSource {
    private let source: any ByteSource
    private let decoder: TextDecoder

    init(_ source: any ByteSource, decoder: TextDecoder) { (self.source, self.decoder) = (source, decoder) }

    var damage: String? { source.damage }

    func next() throws -> [UInt8]? { try source.next().map { Array(decoder.text(of: $0).utf8) } }
}
