import Foundation

/// A view of bytes that are owned elsewhere. Every access is bounds-checked: reading outside the view gives 0, and
/// slices are clamped. The view is valid only during the call that provides it, such as `withBytes`.
struct Bytes {
    let base: UnsafePointer<UInt8>
    let count: Int

    init(base: UnsafePointer<UInt8>, count: Int) { (self.base, self.count) = (base, count) }
    init(_ literal: StaticString) { self.init(base: literal.utf8Start, count: literal.utf8CodeUnitCount) }

    init(cString: UnsafePointer<CChar>) {
        self.init(base: UnsafeRawPointer(cString).assumingMemoryBound(to: UInt8.self), count: strlen(cString))
    }

    static var empty: Bytes { Bytes("") }

    var isEmpty: Bool { count == 0 }
    var buffer: UnsafeBufferPointer<UInt8> { UnsafeBufferPointer(start: base, count: count) }
    var last: UInt8 { self[count - 1] }

    /// The bytes decoded as UTF-8, or as Latin-1 if they are not valid UTF-8.
    var string: String {
        String(validating: buffer, as: UTF8.self) ?? String(String.UnicodeScalarView(buffer.map(Unicode.Scalar.init)))
    }

    /// The first 40 bytes as quoted text for a message. It contains only characters that are safe to print in a
    /// terminal.
    var excerpt: String { "\"" + prefix(40).string.printable + (count > 40 ? "...\"" : "\"") }

    subscript(index: Int) -> UInt8 { index >= 0 && index < count ? base[index] : 0 }

    func slice(_ start: Int, _ end: Int) -> Bytes {
        let end = end < 0 ? 0 : end > count ? count : end
        let start = start < 0 ? 0 : start > end ? end : start
        return Bytes(base: base + start, count: end - start)
    }

    func prefix(_ length: Int) -> Bytes { slice(0, length) }
    func from(_ start: Int) -> Bytes { slice(start, count) }

    var trimmed: Bytes {
        var (start, end) = (0, count)
        while start < end, base[start].isBlank { start += 1 }
        while start < end, base[end - 1].isBlank { end -= 1 }
        return Bytes(base: base + start, count: end - start)
    }

    func index(of byte: UInt8, from start: Int = 0) -> Int? {
        let rest = from(start)
        return memchr(rest.base, Int32(byte), rest.count).map { UnsafeRawPointer($0) - UnsafeRawPointer(base) }
    }

    func index(of literal: StaticString, from start: Int = 0) -> Int? {
        var position = start
        while let found = index(of: literal.utf8Start[0], from: position) {
            if from(found).starts(with: literal) { return found }
            position = found + 1
        }
        return nil
    }

    func contains(_ literal: StaticString) -> Bool { index(of: literal) != nil }

    func starts(with literal: StaticString) -> Bool {
        count >= literal.utf8CodeUnitCount && memcmp(base, literal.utf8Start, literal.utf8CodeUnitCount) == 0
    }

    /// Returns the index of the first byte from `start` on for which `passes` is false, or the end if there is none.
    func skipping(from start: Int, while passes: (UInt8) -> Bool) -> Int {
        var end = max(start, 0)
        while end < count, passes(base[end]) { end += 1 }
        return end
    }

    /// Replaces `parts` with the pieces between separators. The caller keeps the array, to save allocations.
    func split(at separator: UInt8, into parts: inout [Bytes]) {
        parts.removeAll(keepingCapacity: true)
        var start = 0
        for index in 0..<count where base[index] == separator {
            parts.append(Bytes(base: base + start, count: index - start))
            start = index + 1
        }
        parts.append(from(start))
    }

    /// Replaces `parts` with the words, which are separated by any amount of white space.
    func splitWords(into parts: inout [Bytes]) {
        parts.removeAll(keepingCapacity: true)
        var start = skipping(from: 0) { $0.isBlank }
        while start < count {
            let end = skipping(from: start) { !$0.isBlank }
            parts.append(slice(start, end))
            start = skipping(from: end) { $0.isBlank }
        }
    }

    /// The unsigned integer in the `size` bytes at `offset`.
    func integer(at offset: Int, size: Int, bigEndian: Bool) -> UInt64 {
        var value: UInt64 = 0
        for step in 0..<size { value = value << 8 | UInt64(self[offset + (bigEndian ? step : size - 1 - step)]) }
        return value
    }

    /// The little-endian floating-point number in the 4 bytes at `offset`.
    func float(at offset: Int) -> Double {
        Double(Float(bitPattern: UInt32(integer(at: offset, size: 4, bigEndian: false))))
    }

    /// The little-endian floating-point number in the 8 bytes at `offset`.
    func double(at offset: Int) -> Double { Double(bitPattern: integer(at: offset, size: 8, bigEndian: false)) }

    /// The FNV-1a hash of the bytes, which lets a name be looked up without creating a `String`.
    var hash: UInt64 { buffer.reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }

    static func == (bytes: Bytes, literal: StaticString) -> Bool {
        bytes.count == literal.utf8CodeUnitCount && bytes.starts(with: literal)
    }

    static func ~= (literal: StaticString, bytes: Bytes) -> Bool { bytes == literal }
}

extension [UInt8] {
    func withBytes<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result {
        try withUnsafeBufferPointer { buffer in
            try body(buffer.baseAddress.map { Bytes(base: $0, count: buffer.count) } ?? .empty)
        }
    }
}

extension String {
    func withBytes<Result>(_ body: (Bytes) throws -> Result) rethrows -> Result { try Array(utf8).withBytes(body) }
}

extension UInt8 {
    var isDigit: Bool { self &- 48 < 10 }
    var isLetter: Bool { (self | 0x20) &- 97 < 26 }
    /// Whether this byte is white space or NUL. NUL is included because loggers pad their files with it.
    var isBlank: Bool { self == 32 || self &- 9 < 5 || self == 0 }

    static let quote = UInt8(ascii: "\"")
    static let comma = UInt8(ascii: ",")
    static let point = UInt8(ascii: ".")
    static let colon = UInt8(ascii: ":")
    static let plus = UInt8(ascii: "+")
    static let minus = UInt8(ascii: "-")
    static let space = UInt8(ascii: " ")
    static let lineFeed = UInt8(ascii: "\n")
    static let carriageReturn = UInt8(ascii: "\r")
    static let backslash = UInt8(ascii: "\\")
}
