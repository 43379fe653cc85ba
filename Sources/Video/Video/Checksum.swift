import CPictures

/// A CRC-64, quick enough for whole files and streams of video.
package struct Checksum: Sendable {
    package private(set) var value: UInt64 = 0

    package init() {}

    package mutating func add(_ bytes: UnsafeRawBufferPointer) {
        if !bytes.isEmpty { value = pix_checksum(value, bytes.baseAddress, bytes.count) }
    }

    /// Sixteen hex digits.
    package var hex: String {
        let digits = String(value, radix: 16)
        return String(repeating: "0", count: 16 - digits.count) + digits
    }
}
