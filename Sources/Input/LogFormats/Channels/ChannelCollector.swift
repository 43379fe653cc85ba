import Support
import Tracks

/// Keeps the numbers that a log holds beside its positions, row by row. A fix names its row, so the values follow it
/// through any sorting, dropping and change of clock.
struct ChannelCollector {
    private struct Column {
        let name: String
        let unit: String
        var values: [Float] = []
    }

    private static let lapNames = [
        "lap", "lapnumber", "lapindex", "lapno", "lapnr", "lapnum", "lapcount", "currentlap",
    ]

    /// Without this, only the lap column is kept.
    let keepsAll: Bool
    private var columns: [Column] = []
    private var lapColumn: Int?
    private var byName: [String: Int?] = [:]
    private var rowCount = 0
    private var valueCount = 0

    init(keepsAll: Bool) { self.keepsAll = keepsAll }

    /// Whether the limit on values cut the channels short.
    var isFull: Bool { valueCount >= LogLimits.channelValues }

    /// Starts a channel, and returns its number for `set`. Nil for one that is not kept.
    mutating func add(_ written: String, unit: String) -> Int? {
        let isLap = lapColumn == nil && Self.lapNames.contains(written.simplified)
        guard isLap || (keepsAll && columns.count < LogLimits.channels), !written.simplified.isEmpty else { return nil }
        let stem = String(written.prefix(60)).printable
        var (name, copy) = (stem, 1)
        while columns.contains(where: { $0.name == name }) {
            copy += 1
            name = "\(stem) \(copy)"
        }
        if isLap { lapColumn = columns.count }
        columns.append(Column(name: name, unit: unit.printable))
        return columns.count - 1
    }

    /// Gives the row that is being read a value of the channel of this name, which is started if it is new.
    mutating func set(_ name: String, unit: String = "", to value: Double?) {
        guard keepsAll, let value else { return }
        if byName[name] == nil, byName.count < LogLimits.channels { byName[name] = .some(add(name, unit: unit)) }
        if let channel = byName[name] ?? nil { set(channel, to: value) }
    }

    mutating func set(_ channel: Int, to value: Double?) {
        let missing = rowCount - columns[channel].values.count
        guard let value, missing >= 0, !isFull || channel == lapColumn else { return }
        if missing > 0 { columns[channel].values += repeatElement(.nan, count: missing) }
        columns[channel].values.append(Float(value))
        valueCount += missing + 1
    }

    /// Ends the row, and ties it to its reading.
    mutating func endRow(of reading: inout Reading) {
        guard !columns.isEmpty, rowCount < LogLimits.samples else { return }
        reading.row = Int32(rowCount)
        rowCount += 1
    }

    /// The lap column's value at each fix, or NaN. Nil without such a column.
    func lapNumbers(of fixes: [Fix]) -> [Float]? { lapColumn.map { values(of: $0, at: fixes) } }

    /// The channels that have a value at any of the fixes, whose ties to their rows are then undone.
    func channels(taking fixes: inout [Fix]) -> [Channel] {
        guard !columns.isEmpty else { return [] }
        let times = keepsAll ? fixes.map(\.time) : []
        let channels = (keepsAll ? columns.indices : 0..<0).compactMap {
            Channel(name: columns[$0].name, unit: columns[$0].unit, times: times, values: values(of: $0, at: fixes))
        }
        for index in fixes.indices { fixes[index].row = Fix.noRow }
        return channels
    }

    private func values(of channel: Int, at fixes: [Fix]) -> [Float] {
        let values = columns[channel].values
        return fixes.map { $0.row >= 0 && Int($0.row) < values.count ? values[Int($0.row)] : .nan }
    }
}
