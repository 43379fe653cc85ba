/// A 64-bit FNV-1a hash that is the same in every run, for cache keys and fingerprints. It is not cryptographic.
package struct StableHash: Sendable {
    private var state: UInt64 = 0xCBF2_9CE4_8422_2325

    package init() {}

    package mutating func add(_ bytes: [UInt8]) {
        for byte in bytes { state = (state ^ UInt64(byte)) &* 0x100_0000_01B3 }
    }

    package mutating func add(_ text: String) { add(Array(text.utf8) + [0]) }

    /// Sixteen hex digits.
    package var hex: String {
        let digits = String(state, radix: 16)
        return String(repeating: "0", count: 16 - digits.count) + digits
    }
}
