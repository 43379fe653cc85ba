/// Cuts a line of a table into cells.
struct RowSplitter {
    /// The byte between cells. If it is a space, any run of white space separates cells.
    let separator: UInt8

    static let all = ",;\t| ".utf8.map(RowSplitter.init)

    /// Replaces `cells` with the cells of `line`, trimmed and unquoted. Returns false if the line ends inside quotes.
    @discardableResult
    func split(_ line: Bytes, into cells: inout [Bytes]) -> Bool {
        cells.removeAll(keepingCapacity: true)
        let line = separator == .space ? line.trimmed : line
        var position = 0
        while position <= line.count {
            var start = position
            while line[start] == .space || (separator == .space && line[start] == 9) { start += 1 }
            // Spreadsheets write a cell as ="..." to mark it as text. Skip the equals sign.
            if line[start] == UInt8(ascii: "="), line[start + 1] == .quote { start += 1 }
            if line[start] == .quote {
                guard let close = closingQuote(in: line, after: start) else {
                    cells.append(line.from(start + 1))
                    return false
                }
                cells.append(line.slice(start + 1, close).trimmed)
                position = end(ofCellAt: close, in: line) + 1
            } else {
                position = end(ofCellAt: start, in: line) + 1
                cells.append(line.slice(start, position - 1).trimmed)
            }
        }
        return true
    }

    func cells(of line: Bytes) -> [Bytes] {
        var cells: [Bytes] = []
        split(line, into: &cells)
        return cells
    }

    private func end(ofCellAt start: Int, in line: Bytes) -> Int {
        guard separator == .space else { return line.index(of: separator, from: start) ?? line.count }
        return line.skipping(from: start) { !$0.isBlank }
    }

    private func closingQuote(in line: Bytes, after open: Int) -> Int? {
        var position = open + 1
        while let quote = line.index(of: .quote, from: position) {
            guard line[quote + 1] == .quote else { return quote }
            position = quote + 2
        }
        return nil
    }
}

extension Bytes {
    /// The text of a cell, with each doubled quotation mark replaced by a single one.
    var cellText: String { index(of: .quote) == nil ? string : string.replacing("\"\"", with: "\"") }
}

extension [Bytes] {
    /// The cell at `index`, or an empty cell if the row is too short.
    subscript(cell index: Int) -> Bytes { index < count ? self[index] : .empty }
}
