import Support

/// A detector's boxes, in the columns of MOTChallenge's text format: `frame,id,left,top,width,height,score,class`. The
/// encoding, separator, title lines and numbers are read by the same rules as a log's. A header is optional, and may
/// put the columns in another order.
package struct BoxTable {
    package struct Row: Equatable, Sendable {
        /// The row's line in the file, counted from 1.
        package let line: Int
        package let frame: Int
        /// The tracker's number for the object, or nil if it has none.
        package let identity: Int?
        /// The box, in pixels from the picture's top left corner.
        package let left, top, width, height: Double
        package let score: Double?
        /// The class as it is written, in lower case: a number or a word. It is empty if the row has none.
        package let kind: String
    }

    private enum Column: CaseIterable {
        case frame, id, left, top, width, height, score, kind, right, bottom

        /// The names that a header may use, as reduced by `String.simplified`.
        var names: [String] {
            switch self {
            case .frame: ["frame", "frameid", "framenumber", "frameno"]
            case .id: ["id", "trackid", "trackerid", "objectid", "track"]
            case .left: ["left", "bbleft", "bboxleft", "x", "x1", "xmin"]
            case .top: ["top", "bbtop", "bboxtop", "y", "y1", "ymin"]
            case .width: ["width", "bbwidth", "bboxwidth", "w"]
            case .height: ["height", "bbheight", "bboxheight", "h"]
            case .score: ["score", "conf", "confidence"]
            case .kind: ["class", "classname", "label", "category"]
            case .right: ["right", "x2", "xmax"]
            case .bottom: ["bottom", "y2", "ymax"]
            }
        }
    }

    private static let byteLimit = 512 << 20
    private static let format = "each row must be frame, id, left, top, width, height, and optionally score and class"

    package private(set) var rows: [Row] = []
    package private(set) var notes: [Note] = []

    package init(path: String) throws(Failure) {
        let file = try LogFile(path)
        try file.naming {
            var layout: (splitter: RowSplitter, columns: [Column: Int], decimalMark: UInt8?)?
            var (cells, size, hasText) = ([Bytes](), 0, false)
            // A bad row is an error unless it is the last one, which a detector that was stopped may have left
            // unfinished.
            var fault: (line: Int, problem: String)?
            try file.open().forEachLine { line in
                size += line.text.count
                guard size <= Self.byteLimit else {
                    throw Failure("it is over the limit of \(Self.byteLimit >> 20) MB")
                }
                let text = line.text.trimmed
                guard text.count > 0, text[0] != 0x1A else { return }
                if layout == nil, line.number <= Table.titleLines, let (splitter, columns) = Self.header(in: text) {
                    layout = (splitter, columns, nil)
                    return
                }
                guard !text.starts(with: "#") else { return }
                if layout == nil {
                    guard line.number <= Table.titleLines, let splitter = Self.splitter(ofRow: text) else {
                        hasText = true
                        return
                    }
                    layout = (splitter, Dictionary(uniqueKeysWithValues: zip(Column.allCases.prefix(8), 0...)), nil)
                }
                guard let (splitter, columns, knownMark) = layout else { return }
                splitter.split(line.text, into: &cells)
                guard cells.contains(where: { !$0.isEmpty }) else { return }
                if let fault { throw Failure("line \(fault.line): \(fault.problem)") }
                // Files that were joined repeat their header.
                if cells[0].number == nil, Self.header(in: text)?.columns == columns { return }
                let mark = knownMark ?? Self.decimalMark(in: cells)
                layout?.decimalMark = mark
                do throws(Failure) {
                    rows.append(
                        try Self.row(of: cells, columns: columns, line: line.number, decimalMark: mark ?? .point))
                } catch {
                    fault = (line.number, error.description)
                }
            }
            guard layout != nil || !hasText else { throw Failure("it holds no boxes; \(Self.format)") }
            guard let fault else { return }
            guard !rows.isEmpty else { throw Failure("line \(fault.line): \(fault.problem)") }
            notes.append(.warning("\(path): left out line \(fault.line), the last, because \(fault.problem)"))
        }
    }

    /// Returns the separator and the columns' places if a line names the columns that are needed.
    private static func header(in text: Bytes) -> (splitter: RowSplitter, columns: [Column: Int])? {
        for splitter in RowSplitter.all {
            let names = splitter.cells(of: text).map { FieldName($0.string).stem }
            var columns: [Column: Int] = [:]
            for column in Column.allCases { columns[column] = column.names.lazy.compactMap(names.firstIndex).first }
            let needed: [[Column]] = [[.frame], [.left], [.top], [.width, .right], [.height, .bottom]]
            if needed.allSatisfy({ $0.contains { columns[$0] != nil } }) { return (splitter, columns) }
        }
        return nil
    }

    /// Returns the separator with which a line starts with a frame, any id and four more numbers.
    private static func splitter(ofRow text: Bytes) -> RowSplitter? {
        RowSplitter.all.first { splitter in
            let cells = splitter.cells(of: text)
            return cells.count >= 6 && [0, 2, 3, 4, 5].allSatisfy { cells[$0].number(decimalMark: .point) != nil }
        }
    }

    private static func decimalMark(in cells: [Bytes]) -> UInt8? {
        cells.contains { $0.index(of: .comma, from: 0) != nil }
            ? .comma : cells.contains { $0.index(of: .point, from: 0) != nil } ? .point : nil
    }

    private static func row(of cells: [Bytes], columns: [Column: Int], line: Int, decimalMark: UInt8) throws(Failure)
        -> Row
    {
        func cell(_ column: Column) -> Bytes? { columns[column].flatMap { $0 < cells.count ? cells[$0] : nil } }
        func number(_ column: Column) -> Double? { cell(column)?.number(decimalMark: decimalMark) }
        func pixels(_ column: Column) throws(Failure) -> Double {
            guard let value = number(column), abs(value) < 1e6 else {
                throw Failure("\(column) must be a number of pixels, not \((cell(column)?.cellText ?? "").quoted)")
            }
            return value
        }
        guard let frame = number(.frame).flatMap(Int.init(exactly:)), frame >= 0 else {
            throw Failure("frame must be a whole number from 1, not \((cell(.frame)?.cellText ?? "").quoted)")
        }
        let (left, top) = (try pixels(.left), try pixels(.top))
        let width = try columns[.width] == nil ? pixels(.right) - left : pixels(.width)
        let height = try columns[.height] == nil ? pixels(.bottom) - top : pixels(.height)
        let kind = number(.kind).map { Int(exactly: $0).map(String.init) ?? "" } ?? cell(.kind)?.cellText.lowercased()
        return Row(
            line: line, frame: frame, identity: number(.id).flatMap(Int.init(exactly:)).flatMap { $0 < 0 ? nil : $0 },
            left: left, top: top, width: width, height: height, score: number(.score), kind: kind ?? "")
    }
}
