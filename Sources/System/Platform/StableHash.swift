import CXXHash
import Foundation

/// A 64-bit xxHash that is the same in every run, for checksums, fingerprints and cache keys. It is not cryptographic.
/// Each call to `add` is seeded with the hash so far, so the result depends on how the bytes are split between calls.
package struct StableHash: Sendable {
    package private(set) var value: UInt64 = 0

    package init() {}
    package init(_ bytes: [UInt8]) { add(bytes) }
    package init(_ text: String) { add(text) }

    package mutating func add(_ bytes: UnsafeRawBufferPointer) {
        value = XXH3_64bits_withSeed(bytes.baseAddress, bytes.count, value)
    }

    package mutating func add(_ bytes: [UInt8]) { bytes.withUnsafeBytes { add($0) } }
    package mutating func add(_ text: String) { add(Array(text.utf8)) }

    /// The hash as sixteen hexadecimal digits.
    package var hex: String { String(format: "%016lx", value) }
}
