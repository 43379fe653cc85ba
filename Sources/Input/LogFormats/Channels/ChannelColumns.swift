/// The columns of a table that are read as channels, which are numeric values other than time and position.
struct ChannelColumns {
    private var columns: [(index: Int, channel: Int)] = []
    private var decimalMark = UInt8.point

    /// Uses every column of a CSV as a channel, except for the columns of times, positions, roles and drivers.
    init(_ table: Table, collector: FixCollector) {
        let others: [LogField] = [
            .time, .date, .latitude, .longitude, .position, .northSouth, .eastWest, .role, .driver,
        ]
        let taken = Set(others.flatMap { table.candidates[$0] ?? [] }.map(\.index))
        decimalMark = table.decimalMark(of: table[.latitude])
        for (index, name) in table.names.enumerated() where !taken.contains(index) {
            add(name.title, unit: name.writtenUnit, at: index, to: collector)
        }
    }

    /// Uses every column of a VBO file as a channel, except for the columns whose indices are in `taken`. `header` has
    /// each column's long name, which may end in a unit, and `names` has the short names. If `units` has n elements,
    /// they are the units of the last n columns.
    init(names: [String], header: [String], units: [String], taken: [Int], collector: FixCollector) {
        let known = ["g", "kmh", "km/h", "mph", "kts", "knots", "rpm", "%", "bar", "psi", "m", "deg", "V", "C", "°C"]
        // The long names are more reliable. Short names are separated by spaces, so a short name that contains a space
        // puts all the later names in the wrong columns.
        let all = header.count > 3 && header.count <= names.count || names.isEmpty ? header : names
        for (index, written) in all.enumerated() where !taken.contains(index) {
            var words = written.split(separator: " ").map(String.init)
            let stated = index - (all.count - units.count)
            let suffix = words.count > 1 && known.contains(words[words.count - 1]) && words.last != "rpm"
            let unit = suffix ? words.removeLast() : stated >= 0 ? units[stated] : ""
            add(words.joined(separator: " "), unit: unit == "kmh" ? "km/h" : unit, at: index, to: collector)
        }
    }

    /// Parses the channel values in one row, and stores them in `collector`.
    func read(_ cells: [Bytes], for reading: inout Reading, into collector: FixCollector) {
        guard !columns.isEmpty, reading.flaw == nil else { return }
        for (index, channel) in columns {
            let cell = cells[cell: index]
            collector.channels.set(channel, to: cell.number(decimalMark: decimalMark) ?? cell.numberBeforeUnit)
        }
        collector.channels.endRow(of: &reading)
    }

    /// Updates the column indices when the file repeats its header, possibly in another order. `place` maps an old
    /// index to the new index, or to nil if the column is gone.
    mutating func move(_ place: (Int) -> Int?) {
        columns = columns.compactMap { column in place(column.index).map { ($0, column.channel) } }
    }

    private mutating func add(_ name: String, unit: String, at index: Int, to collector: FixCollector) {
        if let channel = collector.channels.add(name, unit: unit) { columns.append((index, channel)) }
    }
}

extension Bytes {
    /// The number in a cell such as `85 %`. Nil if more digits follow the number, as they do in a date or a time.
    fileprivate var numberBeforeUnit: Double? {
        let (value, length) = leadingNumber()
        return count - length <= 6 && !from(length).buffer.contains(where: \.isDigit) ? value : nil
    }
}
