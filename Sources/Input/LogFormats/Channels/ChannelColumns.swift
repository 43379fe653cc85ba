/// The columns of a table that are channels.
struct ChannelColumns {
    private var columns: [(index: Int, channel: Int)] = []
    private var decimalMark = UInt8.point

    /// Every column of a CSV but those of times, places and names.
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

    /// The columns of a VBO, but those at `taken`. `header` has a long name for each, which may end in a unit. `names` are
    /// the short ones, and `units` are those of the last columns.
    init(names: [String], header: [String], units: [String], taken: [Int], collector: FixCollector) {
        let known = ["g", "kmh", "km/h", "mph", "kts", "knots", "rpm", "%", "bar", "psi", "m", "deg", "V", "C", "°C"]
        // A short name with a space in it shifts the later ones, so the long names are surer.
        let all = header.count > 3 && header.count <= names.count || names.isEmpty ? header : names
        for (index, written) in all.enumerated() where !taken.contains(index) {
            var words = written.split(separator: " ").map(String.init)
            let stated = index - (all.count - units.count)
            let suffix = words.count > 1 && known.contains(words[words.count - 1]) && words.last != "rpm"
            let unit = suffix ? words.removeLast() : stated >= 0 ? units[stated] : ""
            add(words.joined(separator: " "), unit: unit == "kmh" ? "km/h" : unit, at: index, to: collector)
        }
    }

    /// Gives the collector one row's values.
    func read(_ cells: [Bytes], for reading: inout Reading, into collector: FixCollector) {
        guard !columns.isEmpty, reading.flaw == nil else { return }
        for (index, channel) in columns {
            let cell = cells[cell: index]
            collector.channels.set(channel, to: cell.number(decimalMark: decimalMark) ?? cell.numberBeforeUnit)
        }
        collector.channels.endRow(of: &reading)
    }

    /// Follows a header that is written again, perhaps with its columns elsewhere.
    mutating func move(_ place: (Int) -> Int?) {
        columns = columns.compactMap { column in place(column.index).map { ($0, column.channel) } }
    }

    private mutating func add(_ name: String, unit: String, at index: Int, to collector: FixCollector) {
        if let channel = collector.channels.add(name, unit: unit) { columns.append((index, channel)) }
    }
}

extension Bytes {
    /// The number in a cell such as `85 %`. A date or a time has more digits after its first.
    fileprivate var numberBeforeUnit: Double? {
        let (value, length) = leadingNumber()
        return count - length <= 6 && !from(length).buffer.contains(where: \.isDigit) ? value : nil
    }
}
