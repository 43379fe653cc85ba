import Support

/// Reads a table's rows, and detects rows that are truncated or that have run together.
struct RowReader {
    enum Event {
        case row([Bytes], LogInput.Line)
        case damaged(line: Int)
        /// The file ends within this line.
        case cut(line: Int)
    }

    private let splitter: RowSplitter
    private let firstLine: Int
    private let headerWidth: Int
    /// The range of cell counts that is normal for a row, judging by the table's first rows.
    private let widths: ClosedRange<Int>
    /// For each column that is read, the shortest length that a complete value has, as measured by `tail(of:in:)`. For
    /// a number, only the decimal part is measured. A shorter value may be truncated.
    private var shortestTails: [Int: Int] = [:]
    private let timeColumn: Int?

    init(_ table: Table, reading columns: [Int], timeColumn: Int?) {
        (splitter, firstLine, headerWidth) = (table.splitter, table.firstLine, table.names.count)
        self.timeColumn = timeColumn
        // The sample's last row is left out, because it may be truncated.
        let whole = table.sample.dropLast()
        let counts = whole.map(\.count)
        let usual = counts.median ?? headerWidth
        widths = min(counts.min() ?? usual, usual)...max(usual, headerWidth)
        for column in columns {
            let tails = whole.map { $0[cell: column] }.filter { !$0.isEmpty }.map { tail(of: $0, in: column) }
            guard let shortest = tails.min() else { continue }
            // If the lengths vary, the writer omits trailing zeros, so a slightly shorter value is still accepted.
            shortestTails[column] = tails.count >= 3 && tails.max() == shortest ? shortest : shortest - 2
        }
    }

    func read(_ input: LogInput, _ handle: (Event) throws -> Void) throws {
        var cells: [Bytes] = []
        // An unfinished row, which continues on the next line because a quoted cell contains a line break.
        var open: (text: [UInt8], number: Int)?
        func check(_ line: LogInput.Line) throws {
            guard cells.contains(where: { !$0.isEmpty }), cells[0][0] != UInt8(ascii: "#"), !(cells[0] == "\u{1A}")
            else { return }
            let last = cells.count - 1
            let isShort = tail(of: cells[last], in: last) < shortestTails[last] ?? .min
            if !line.isEnded, cells.count < widths.lowerBound || (isShort && !cells[last].isEmpty) {
                try handle(.cut(line: line.number))
            } else if cells.count < widths.upperBound, isShort, !cells[last].isEmpty {
                try handle(.damaged(line: line.number))
            } else {
                try handle(.row(cells, line))
            }
        }
        try input.forEachLine { line in
            guard line.number >= firstLine else { return }
            let isClosed = splitter.split(line.text, into: &cells)
            if let (text, number) = open.take() {
                if isClosed, cells.count >= headerWidth || text.count > 1 << 16 {
                    try handle(.damaged(line: number))
                } else {
                    let joined = text + [.space] + line.text.buffer
                    return try joined.withBytes { whole in
                        guard splitter.split(whole, into: &cells) else {
                            if joined.count < 1 << 17, line.number < number + 100 {
                                open = (joined, number)
                            } else {
                                try handle(.damaged(line: number))
                            }
                            return
                        }
                        try check(LogInput.Line(text: whole, number: number, isEnded: line.isEnded))
                    }
                }
            }
            if isClosed { try check(line) } else { open = (Array(line.text.buffer), line.number) }
        }
        if let open { try handle(.cut(line: open.number)) }
    }

    /// Whether the row has values beyond the table's last column, which happens when two lines have run together.
    func isOverlong(_ cells: [Bytes]) -> Bool {
        cells.count > widths.upperBound && cells[widths.upperBound...].contains { !$0.isEmpty }
    }

    private func tail(of cell: Bytes, in column: Int) -> Int {
        guard column != timeColumn || cell.number != nil else { return cell.count }
        return (cell.index(of: .point) ?? cell.index(of: .comma)).map { cell.count - $0 } ?? 0
    }
}
