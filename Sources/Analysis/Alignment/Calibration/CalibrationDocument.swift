import CVision
import Foundation
import Support

/// A parsed calibration file. A key with dots, such as `calib_dimension.w`, names a value in a nested table.
protocol CalibrationDocument {
    /// Returns the numbers stored under a key, or an empty array if the key is absent. The key's value may be one
    /// number, a list, or a matrix, which is read row by row.
    func numbers(_ key: String) -> [Double]
    func text(_ key: String) -> String?
}

/// A JSON file, read by Foundation. OpenCV's own JSON reader fails on `null`, which Gyroflow writes.
struct JSONDocument: CalibrationDocument {
    private let root: Any

    init(_ text: String) throws(Failure) {
        guard let root = try? JSONSerialization.jsonObject(with: Data(text.utf8)) else {
            throw Failure("it is not valid JSON, or is cut short; download or save it again")
        }
        self.root = root
    }

    func numbers(_ key: String) -> [Double] { Self.flattened(value(key)) }
    func text(_ key: String) -> String? { value(key) as? String }

    private func value(_ key: String) -> Any? {
        key.split(separator: ".").reduce(root) { ($0 as? [String: Any])?[String($1)] }
    }

    private static func flattened(_ value: Any?) -> [Double] {
        if let list = value as? [Any] { return list.flatMap(flattened) }
        if let matrix = value as? [String: Any] { return flattened(matrix["data"]) }
        return (value as? NSNumber).map { [$0.doubleValue] } ?? []
    }
}

/// YAML or XML, read by OpenCV.
struct Storage: CalibrationDocument {
    /// A file is refused if it has this many characters that could open a nested level, such as `[` or `{`. OpenCV's
    /// parsers recurse without a limit, so deep nesting could overflow the stack. Real calibration files are far below
    /// the limit.
    private static let markLimit = 2000
    /// The most numbers that are read from one key. OpenCV's longest list of distortion coefficients has 14.
    private static let mostNumbers = 16
    /// The size in bytes of the buffer for a key's text. Only short names, such as a lens model's, are read.
    private static let textBufferSize = 64

    private let source: String

    init(_ text: String) throws(Failure) {
        // OpenCV detects the format from the first line. Other programs, such as ROS, omit that line, so it is added if
        // missing.
        let isXML = text.hasPrefix("<")
        let header = isXML ? "<?xml version=\"1.0\"?>" : "%YAML:1.0"
        source = (text.hasPrefix(header.prefix(5)) ? "" : header + "\n") + text + "\n"
        let bytes = Array(text.utf8)
        let marks = zip(bytes, bytes.dropFirst()).count { byte, next in
            "[{<:".utf8.contains(byte) || (byte == UInt8(ascii: "-") && !"0123456789.".utf8.contains(next))
        }
        guard marks < Self.markLimit, !bytes.contains(0), storage_read_numbers(source, "camera_matrix", nil, 0) >= 0
        else {
            throw Failure("it is no Gyroflow lens profile, nor YAML or XML as OpenCV writes them; check the file")
        }
    }

    func numbers(_ key: String) -> [Double] {
        var numbers = [Double](repeating: 0, count: Self.mostNumbers)
        let count = storage_read_numbers(source, key, &numbers, Int32(numbers.count))
        return Array(numbers.prefix(max(0, Int(count))))
    }

    func text(_ key: String) -> String? {
        var text = [CChar](repeating: 0, count: Self.textBufferSize)
        storage_read_string(source, key, &text, Int32(text.count))
        let bytes = text.prefix { $0 != 0 }.map(UInt8.init(bitPattern:))
        return bytes.isEmpty ? nil : String(decoding: bytes, as: UTF8.self)
    }
}
