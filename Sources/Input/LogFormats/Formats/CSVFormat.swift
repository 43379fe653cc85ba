import Support
import Tracks

/// CSV tables from phone apps, lap timers, drones and spreadsheets. Each column is identified by its name and unit.
enum CSVFormat: LogFormat {
    static let name = "csv"

    static func matches(_ head: Bytes) -> Bool {
        let start = head.trimmed.prefix(1000)
        let controls = start.buffer.count { $0 < 32 && !(9...13).contains($0) }
        return !start.isEmpty && controls * 50 <= start.count && XMLScanner.rootName(of: head) == nil
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        var (layout, rows) = try input.withFirstLines(Table.sampleLines) { lines in
            let table = try Table(
                lines: lines, requiring: [[.latitude, .longitude], [.position]], options: collector.options)
            for line in lines.prefix(table.firstLine - 1) {
                collector.timerNotes.read(title: table.splitter.cells(of: line))
            }
            return try table.withLateClock(lines: lines, of: collector.file, options: collector.options) { table in
                let layout = try CSVLayout(table, collector: collector)
                return (layout, RowReader(table, reading: layout.columnsRead, timeColumn: layout.clock?.index))
            }
        }
        var picker = TrackPicker()
        var (hasOwnWidth, wasRecording) = (true, false)
        let marksRecording = layout.marksRecording
        try rows.read(input) { event in
            switch event {
            case .cut(let line): collector.reportCut(atLine: line)
            case .damaged(let line): collector.dropped.add(.damaged, example: "line \(line)")
            case .row(let cells, let line):
                var reading = layout.reading(in: cells)
                if reading.flaw == .noPosition, layout.follow(header: line) {
                    hasOwnWidth = false
                    return
                }
                if (hasOwnWidth && rows.isOverlong(cells))
                    || (reading.flaw == .noPosition && layout.hasGarbledPosition(in: cells))
                {
                    return collector.dropped.add(.damaged, example: "line \(line.number): \(line.text.excerpt)")
                }
                if let clock = layout.clock, !clock.isMissing(in: cells),
                    try !collector.setTime(of: &reading, { try clock.instant(in: cells, times: $0) })
                {
                    return collector.dropped.add(.badTime, example: "line \(line.number): \(clock.excerpt(of: cells))")
                }
                if marksRecording, reading.flaw == nil, let time = reading.time {
                    let start = wasRecording ? collector.recordings.popLast()?.lowerBound ?? time : time
                    let isRecording = layout.isRecording(in: cells)
                    if isRecording || wasRecording { collector.recordings.append(min(start, time)...time) }
                    wasRecording = isRecording
                }
                layout.channels.read(cells, for: &reading, into: collector)
                if let owner = layout.owner(of: cells) {
                    try picker.add(reading, of: owner)
                } else {
                    try collector.add(reading, place: "line \(line.number)")
                }
            }
        }
        try picker.handOver(to: collector)
        if layout.clock?.mayBePacked == true, let note = collector.fixes.unpackClocks() { collector.notes.append(note) }
        if layout.isPhyphox { PhyphoxClock(collector.file)?.date(&collector.fixes) }
    }
}

/// Converts the times in a log from the phyphox app to dates. The log has only the seconds of recording. A separate
/// file lists the date and time at which each recording started.
private struct PhyphoxClock {
    private let starts: [(recorded: Instant, wall: Instant)]

    init?(_ file: LogFile) {
        guard let input = file.sibling("meta/time.csv") else { return nil }
        starts = input.withFirstLines(Table.sampleLines) { lines in
            lines.compactMap { line in
                let rows = RowSplitter.all.map { $0.cells(of: line) }
                guard let cells = rows.first(where: { $0[0] == "START" && $0[cell: 1].number != nil }),
                    let recorded = cells[cell: 1].number, let wall = cells[cell: 2].number, abs(recorded) < 1e8,
                    abs(wall) < 1e11
                else { return nil }
                return (Instant(unixSeconds: recorded), Instant(unixSeconds: wall))
            }
        }
        if starts.isEmpty { return nil }
    }

    func date(_ fixes: inout [Fix]) {
        for index in fixes.indices {
            let start = starts.last { $0.recorded <= fixes[index].time } ?? starts[0]
            fixes[index].time = start.wall + (fixes[index].time - start.recorded)
        }
    }
}
