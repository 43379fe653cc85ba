import Support

/// A small CSV file that is not a log. Its encoding, separator, title lines and numbers are read by the same rules as a
/// log's.
package struct PlainTable {
    package struct Row {
        /// The row's line in the file, counted from 1.
        package let line: Int
        fileprivate let cells: [String]
    }

    private static let byteLimit = 64 << 20

    package private(set) var rows: [Row] = []
    /// The columns' names, in lower case and without units.
    package private(set) var names: [String] = []
    private var decimalMark = UInt8.point

    /// Reads the file at `path`. Its header is the first line that contains all the column names in `numeric`.
    package init(path: String, numeric: [String]) throws(Failure) {
        let file = try LogFile(path)
        try file.naming {
            var (splitter, size, commasOverPoints) = (RowSplitter?.none, 0, 0)
            try file.open().forEachLine { line in
                size += line.text.count
                guard size <= Self.byteLimit else {
                    throw Failure("it is over the limit of \(Self.byteLimit >> 20) MB")
                }
                guard let splitter else {
                    guard line.number <= Table.titleLines else { return }
                    splitter = RowSplitter.all.first {
                        names = $0.cells(of: line.text).map { FieldName($0.string).stem }
                        return numeric.allSatisfy(names.contains)
                    }
                    return
                }
                let cells = splitter.cells(of: line.text)
                guard cells.contains(where: { !$0.isEmpty }), !cells[0].starts(with: "#"), !(cells[0] == "\u{1A}")
                else { return }
                for (name, cell) in zip(names, cells) where numeric.contains(name) {
                    commasOverPoints += (cell.contains(",") ? 1 : 0) - (cell.contains(".") ? 1 : 0)
                }
                rows.append(Row(line: line.number, cells: cells.map(\.cellText)))
            }
            guard splitter != nil else {
                throw Failure("a line at its top must name the columns \(numeric.joined(separator: ", "))")
            }
            if commasOverPoints > 0 { decimalMark = .comma }
        }
    }

    /// Returns the text in the named column. It is empty if the row is too short or there is no such column.
    package func text(_ name: String, in row: Row) -> String { zip(names, row.cells).first { $0.0 == name }?.1 ?? "" }

    package func number(_ name: String, in row: Row) -> Double? {
        text(name, in: row).withBytes { $0.number(decimalMark: decimalMark) }
    }
}
