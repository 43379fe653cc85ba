import Support
import Tracks

/// Collects a log's channels, which are the numeric columns other than time and position, row by row. Each fix stores
/// its row number, so its values can still be found after the fixes are sorted, dropped or shifted in time.
struct ChannelCollector {
    private struct Column {
        let name: String
        let unit: String
        var values: [Float] = []
    }

    private static let lapNames = [
        "lap", "lapnumber", "lapindex", "lapno", "lapnr", "lapnum", "lapcount", "currentlap",
    ]

    /// Whether every channel is kept. If false, only the column of lap numbers is kept.
    let keepsAll: Bool
    private var columns: [Column] = []
    private var lapColumn: Int?
    private var byName: [String: Int?] = [:]
    private var rowCount = 0
    private var valueCount = 0

    init(keepsAll: Bool) { self.keepsAll = keepsAll }

    /// Whether the limit on the total number of values has been reached, so that later values are left out.
    var isFull: Bool { valueCount >= LogLimits.channelValues }

    /// Adds a channel, and returns the index to pass to `set`. Returns nil if the channel is not wanted, has no name,
    /// or would exceed the limit on the number of channels.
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

    /// Sets the named channel's value in the current row. The channel is added if it is new.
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

    /// Ends the current row, and stores the row's number in `reading`.
    mutating func endRow(of reading: inout Reading) {
        guard !columns.isEmpty, rowCount < LogLimits.samples else { return }
        reading.row = Int32(rowCount)
        rowCount += 1
    }

    /// Returns the lap number of each fix, with NaN where it is missing. Returns nil if the log has no lap column.
    func lapNumbers(of fixes: [Fix]) -> [Float]? { lapColumn.map { values(of: $0, at: fixes) } }

    /// Returns the channels that have a value at one or more of the fixes, and clears the row numbers in the fixes.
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
