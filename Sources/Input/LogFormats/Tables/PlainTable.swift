import Foundation
import Platform
import Support

/// A small CSV that is not a log, as text: a line of column names, and rows.
package struct PlainTable {
    package struct Row {
        /// From 1.
        package let line: Int
        fileprivate let cells: [String]

        /// Empty where the row is too short.
        package subscript(column: Int) -> String { column < cells.count ? cells[column] : "" }
    }

    package let names: [String]
    package let rows: [Row]

    package init(path: String) throws(Failure) {
        let bytes = try Files.read(path, limit: 64 << 20)
        let isWide = bytes.starts(with: [0xFF, 0xFE]) || bytes.starts(with: [0xFE, 0xFF])
        let text = isWide ? String(bytes: bytes, encoding: .utf16) ?? "" : String(decoding: bytes, as: UTF8.self)
        let lines = text.trimmingPrefix("\u{FEFF}").split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
            .enumerated().filter { !$1.allSatisfy(\.isWhitespace) && !$1.hasPrefix("#") }
        func cells(of line: Substring, by splitter: RowSplitter) -> [String] {
            Array(line.utf8).withBytes { splitter.cells(of: $0).map { $0.string.replacing("\"\"", with: "\"") } }
        }
        let header = lines.first?.element ?? ""
        let splitter = RowSplitter.all.first { cells(of: header, by: $0).count > 1 } ?? RowSplitter.all[0]
        names = cells(of: header, by: splitter)
        rows = lines.dropFirst().map { Row(line: $0 + 1, cells: cells(of: $1, by: splitter)) }
    }
}
