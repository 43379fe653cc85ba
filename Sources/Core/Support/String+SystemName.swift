/// A Linux file name can hold any bytes, but a Swift string must be Unicode. So each byte of a path that is not valid
/// UTF-8, as in a Latin-1 name from an old disk, is stored as a private-use character. The byte is restored when the
/// path is passed to the system.
extension String {
    /// Decodes a name that came from the system, such as an argument, a folder's entry or a link's target.
    package init(systemName: UnsafePointer<CChar>) {
        self.init(cString: systemName)
        guard unicodeScalars.contains(where: { $0 == "\u{FFFD}" || $0.heldByte != nil }) else { return }
        var rest: ArraySlice<UInt8> = []
        while systemName[rest.count] != 0 { rest.append(UInt8(truncatingIfNeeded: systemName[rest.count])) }
        self = ""
        while let byte = rest.first {
            let character = (1...4).compactMap { String(validating: rest.prefix($0), as: UTF8.self) }.first
            if let character, character.unicodeScalars.first?.heldByte == nil {
                self += character
                rest.removeFirst(character.utf8.count)
            } else {
                unicodeScalars.append(Unicode.Scalar(Unicode.Scalar.firstHolder + UInt32(byte)) ?? "?")
                rest.removeFirst()
            }
        }
    }

    /// The path for use in a message. Each byte that is not valid UTF-8 is escaped, as in `caf\xe9.mp4`.
    package var spellingOutBytes: String {
        unicodeScalars.map { scalar in scalar.heldByte.map { "\\x" + String($0, radix: 16) } ?? String(scalar) }
            .joined()
    }

    /// The path's original bytes, as a C string. Always use this form when passing a path to the system.
    package var systemName: [CChar] {
        var bytes: [UInt8] = []
        for scalar in unicodeScalars {
            if let byte = scalar.heldByte { bytes.append(byte) } else { bytes += scalar.utf8 }
        }
        return bytes.map { CChar(truncatingIfNeeded: $0) } + [0]
    }
}

extension Unicode.Scalar {
    fileprivate static let firstHolder: UInt32 = 0xF7F00

    /// The raw byte that this private-use character encodes. Nil for any other character.
    fileprivate var heldByte: UInt8? { (0x80...0xFF).contains(value &- Self.firstHolder) ? UInt8(value & 0xFF) : nil }
}
