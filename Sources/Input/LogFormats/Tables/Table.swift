import Support

/// The structure of a CSV file: where its header is, and which column contains each field. The header is recognised by
/// its column names.
struct Table {
    struct Column {
        let index: Int
        let name: FieldName
        var meaning: FieldName.Meaning
    }

    let splitter: RowSplitter
    private(set) var names: [FieldName]
    /// The number of the first line after the header and its rows of units.
    private(set) var firstLine: Int
    /// For each field, the columns that could contain it, in order of preference.
    private(set) var candidates: [LogField: [Column]] = [:]
    /// The first rows, which are used to detect formats and units. They point into the lines that the table was made
    /// from, and are valid only as long as those lines are.
    private(set) var sample: [[Bytes]] = []

    static let sampleLines = 600
    static let titleLines = 200

    subscript(field: LogField) -> Column? { candidates[field]?.first }

    /// Finds the header and samples the rows under it. The header is the first line that has a column for every field
    /// in one of the `required` sets.
    init(lines: [Bytes], requiring required: [[LogField]], options: LogOptions) throws {
        if let key = options.columns.keys.sorted().first(where: { !LogOptions.columnKeys.contains($0) }) {
            let advice = key.nearest(in: LogOptions.columnKeys).map { "did you mean \($0)?" } ?? "remove it"
            throw Failure("\(options.key("columns." + key.printable)) is not a field of a log; \(advice)")
        }
        let isNumbered = required[0].allSatisfy { options.columns[$0.rawValue].flatMap(Int.init) != nil }
        let widest = Self.likeliestHeader(in: lines)
        var empty: Table?
        for fields in required {
            for (index, line) in lines.prefix(Self.titleLines).enumerated() where !isNumbered || index == widest?.index
            {
                let tables = RowSplitter.all.lazy.filter { line.index(of: $0.separator) != nil }
                    .filter { !isNumbered || $0.separator == widest?.splitter.separator }
                    .map { Table(header: line, number: index + 1, splitter: $0, options: options) }
                for var table in tables where fields.allSatisfy({ table[$0] != nil }) {
                    table.takeSample(from: lines, key: fields[0], options: options)
                    // A title line above the header can contain the fields' names too. So a line is accepted as the
                    // header only if the rows under it have values for those fields.
                    guard table.hasValues(for: fields) else {
                        if index == widest?.index, empty == nil { empty = table }
                        continue
                    }
                    try table.requireChosenColumns(options)
                    self = table
                    return
                }
            }
        }
        if let empty {
            try empty.requireChosenColumns(options)
            self = empty
            return
        }
        guard let widest else {
            throw Failure("this is not a GPS log of a known kind, nor a table with columns; export it as CSV or GPX")
        }
        let table = Table(
            header: lines[widest.index], number: widest.index + 1, splitter: widest.splitter, options: options)
        try table.requireChosenColumns(options)
        let missing = required[0].filter { table[$0] == nil }.map(\.rawValue)
        throw Failure(
            "no column is known as \(missing.joined(separator: " or ")); \(table.listing) (line \(widest.index + 1)); "
                + "give each one's name or number as \(options.keys(missing.map { "columns." + $0 }))"
        )
    }

    /// Creates a table from its header line, without sampling any rows.
    init(header: Bytes, number: Int, splitter: RowSplitter, options: LogOptions) {
        self.splitter = splitter
        let cells = splitter.cells(of: header.starts(with: "# ") ? header.from(2) : header).prefix(2000)
        names = cells.map { cell in
            var name = FieldName(cell.cellText)
            // RaceCapture follows each name with its unit and limits: "Yaw"|"Deg/Sec"|-120|120|25.
            let rest = cell.isEmpty ? .empty : header.from(cell.base - header.base + cell.count)
            if splitter.separator != UInt8(ascii: "|"), rest.starts(with: "\"|\""),
                let end = rest.index(of: .quote, from: 3)
            {
                name.add(unit: rest.slice(3, min(end, 43)).string)
            }
            return name
        }
        let isData = cells.count { $0.number != nil } >= 2
        firstLine = isData ? number : number + 1
        assignColumns(options)
    }

    var listing: String {
        let written = names.prefix(60).map { String($0.written.prefix(60)).printable.quoted }
        return "the columns are " + written.joined(separator: ", ") + (names.count > 60 ? " and more" : "")
    }

    /// Returns a column's cells in the sample rows, except for those that are empty or mark a missing value.
    func values(in column: Column) -> [Bytes] { sample.map { $0[cell: column.index] }.filter { !$0.isMissing } }

    /// Reassigns the column of `field` to the field `other`.
    mutating func reassign(_ field: LogField, as other: LogField) {
        guard var column = candidates.removeValue(forKey: field)?.first, self[other] == nil else { return }
        column.meaning = FieldName.Meaning(field: other, rank: 0, factor: column.meaning.factor)
        candidates[other] = [column]
    }

    /// Returns a comma if the column's values more often contain a comma than a point. Otherwise returns a point.
    func decimalMark(of column: Column?) -> UInt8 {
        let values = column.map(values) ?? []
        return values.count { $0.index(of: .comma) != nil } > values.count { $0.index(of: .point) != nil }
            ? .comma : .point
    }

    private func hasValues(for fields: [LogField]) -> Bool {
        let columns = fields.compactMap { self[$0]?.index }
        return sample.contains { row in
            columns.allSatisfy { row[cell: $0].degrees != nil || row[cell: $0].coordinatePair != nil }
        }
    }

    private mutating func assignColumns(_ options: LogOptions) {
        candidates = [:]
        for (index, name) in names.enumerated() {
            guard let meaning = name.meaning else { continue }
            candidates[meaning.field, default: []].append(Column(index: index, name: name, meaning: meaning))
        }
        for field in candidates.keys { candidates[field]?.sort { $0.meaning.rank < $1.meaning.rank } }
        let chosen = options.columns.compactMap { key, choice in
            LogField(rawValue: key).map { ($0, column(for: $0, choice: choice)) }
        }
        let taken = Set(chosen.compactMap { $1?.index })
        for field in candidates.keys { candidates[field]?.removeAll { taken.contains($0.index) } }
        for (field, column) in chosen { candidates[field] = column.map { [$0] } }
    }

    /// Finds the column that the user chose for `field`. `choice` is a column's name or its number, counted from 1, and
    /// may be followed by a unit in brackets.
    private func column(for field: LogField, choice: String) -> Column? {
        let wanted = FieldName(choice)
        let byName =
            names.firstIndex { $0.written == choice } ?? names.firstIndex { $0.written.simplified == choice.simplified }
            ?? names.firstIndex { $0.stem == wanted.stem }
        let byNumber = Int(wanted.stem).flatMap { (1...names.count).contains($0) ? $0 - 1 : nil }
        guard !choice.isEmpty, let index = byNumber ?? byName else { return nil }
        let name = names[index]
        let factor =
            wanted.factor(for: field) ?? name.factor(for: field)
            ?? name.meaning.flatMap { $0.field == field ? $0.factor : nil }
        return Column(index: index, name: name, meaning: FieldName.Meaning(field: field, rank: -1, factor: factor))
    }

    private func requireChosenColumns(_ options: LogOptions) throws {
        for (key, choice) in options.columns.sorted(by: <) where !choice.isEmpty {
            guard let field = LogField(rawValue: key), self[field] == nil else { continue }
            throw Failure(
                "there is no column \(choice.printable.quoted), which \(options.key("columns." + key)) names; \(listing)"
            )
        }
    }

    private mutating func takeSample(from lines: [Bytes], key: LogField, options: LogOptions) {
        var rows = lines.dropFirst(firstLine - 1).map(splitter.cells)[...]
        // Lap timers write rows of units and of data sources under the header. Those rows are recognised by having no
        // numbers.
        for count in 0..<6 {
            guard let row = rows.first else { break }
            // Under the row of units, a data logger may write a row that numbers its columns 1, 2, 3 and so on.
            let isNumbering =
                count > 0 && row.count > 2 && row[0].isEmpty
                && row.indices.dropFirst().allSatisfy { row[$0].digits == $0 || row[$0].isEmpty }
            guard
                isNumbering
                    || !row.contains(where: { $0.number != nil || WrittenTime($0) != nil || $0.degrees != nil })
                        && row[cell: self[key]?.index ?? 0].coordinatePair == nil
                        && (row.count > 1 || row[0].isEmpty)
            else { break }
            for (index, cell) in zip(names.indices, row) { names[index].add(unit: cell.prefix(40).cellText) }
            rows.removeFirst()
            firstLine += 1
        }
        sample = rows.filter { row in row.count { !$0.isEmpty } > 1 && !row[0].starts(with: "#") }
        assignColumns(options)
        // If several columns could hold a field, a column with numbers is preferred to one that is empty or holds text.
        for field in [.latitude, .longitude] + LogField.details {
            guard let columns = candidates[field], columns.count > 1 else { continue }
            if let filled = columns.first(where: { values(in: $0).contains { $0.degrees != nil } }) {
                candidates[field] = [filled]
            }
        }
    }

    /// Guesses the header and the separator. The header is the first line that has at least the median number of cells.
    private static func likeliestHeader(in lines: [Bytes]) -> (index: Int, splitter: RowSplitter)? {
        let lines = lines.prefix(titleLines)
        let choices = RowSplitter.all.compactMap { splitter -> (index: Int, splitter: RowSplitter, agreeing: Int)? in
            let widths = lines.map { line in splitter.cells(of: line).count { !$0.isEmpty } }
            guard let usual = widths.filter({ $0 > 1 }).median, let index = widths.firstIndex(where: { $0 >= usual })
            else { return nil }
            // Score this separator by the number of lines with at least the usual number of cells. Longer lines are
            // included, because decimal commas add cells to data lines. If the separator is a space, the score is
            // halved, because any text has spaces between its words.
            let agreeing = widths.count { $0 >= usual }
            return (index, splitter, splitter.separator == .space ? agreeing / 2 : agreeing)
        }
        return choices.max { $0.agreeing < $1.agreeing }.map { ($0.index, $0.splitter) }
    }
}

extension Bytes {
    /// Whether a cell is empty, or holds a mark such as `-` or `NaN`.
    var isMissing: Bool {
        isEmpty || (count <= 4 && !last.isDigit && ["", "nan", "na", "null", "none"].contains(string.simplified))
    }

    /// Latitude and longitude in one cell: `51.5, -0.12` or `51.5 -0.12`.
    var coordinatePair: (latitude: Double, longitude: Double)? {
        let text = self[0] == UInt8(ascii: "(") ? slice(1, count - 1) : self
        guard case (let latitude?, let length) = text.leadingNumber(allowsComma: false),
            text.prefix(length).index(of: .point) != nil
        else { return nil }
        let next = text.skipping(from: length) { $0 == .comma || $0 == .space || $0 == UInt8(ascii: ";") }
        guard next > length, let longitude = text.from(next).leadingNumber(allowsComma: false).value else { return nil }
        return (latitude, longitude)
    }
}
