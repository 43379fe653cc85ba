import CText

/// Turns a file's bytes into text, a piece at a time: UTF-8, UTF-16 or Windows-1252, which includes Latin-1.
package final class TextDecoder {
    private let encoding: TextEncoding
    private let converter: OpaquePointer?
    private var isAtStart = true
    /// The number of byte order marks at the start of the file. They are removed from the decoded text.
    package private(set) var marks = 0

    /// Detects the encoding from `sample`, which is the start of the file or all of it.
    package init(sample: [UInt8]) {
        encoding = textEncodingOf(sample, Int32(clamping: sample.count))
        converter = textConverterOpen(encoding)
    }

    deinit { textConverterClose(converter) }

    package var isUTF8: Bool { encoding == .utf8 }
    package var isUTF16: Bool { encoding == .utf16LittleEndian || encoding == .utf16BigEndian }

    /// Decodes the next piece of the file. A character that is split between two pieces is returned with the second.
    package func text(of piece: [UInt8]) -> String {
        var units = [UInt16](repeating: 0, count: piece.count + 2)
        let count = textConvert(converter, piece, piece.count, &units)
        let skipped = isAtStart ? units.prefix { $0 == 0xFEFF }.count : 0
        (isAtStart, marks) = (isAtStart && count == skipped, marks + skipped)
        return String(decoding: Array(units[skipped..<count]), as: UTF16.self)
    }
}
