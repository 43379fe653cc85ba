import Foundation
import Geometry
import Support

// These methods examine the values in a table's time columns, to decide what the column names alone leave unclear.
extension Table {
    /// The columns whose names suggest a time but are not among the known names of `LogField.time`, such as
    /// `time_unix_usec`, `Absolute Time` or `time_boot_ms`. They are a fallback for when no known column is suitable.
    var otherClocks: [Column] {
        let words = ["time", "stamp", "utc", "gmt", "unix", "epoch", "posix", "elapsed"]
        let taken = Set(candidates.values.joined().map(\.index))
        return names.enumerated().compactMap { index, name in
            guard !taken.contains(index), name.saysUTC || words.contains(where: name.stem.contains) else { return nil }
            let lastWord = name.title.split { !$0.isLetter }.last.map { String($0).simplified }
            let factor = name.factor(for: .time) ?? lastWord.flatMap(Measure.time.factor)
            return Column(index: index, name: name, meaning: FieldName.Meaning(field: .time, rank: 0, factor: factor))
        }
    }

    /// Infers the unit of a time column that names none. Returns the unit in seconds: 1, 1e-3, 1e-6 or 1e-9.
    func unit(ofCounter counter: TableClock.Candidate) -> Double {
        // A logger whose time unit is smaller than a second writes its rows less than this many seconds apart. The
        // fastest loggers write 400 rows a second.
        let longestFineStep = 2.5
        // The highest plausible speed, in metres a second. A time unit is rejected as too small if it would imply a
        // higher speed.
        let highestSpeed = 150.0
        guard let step = counter.step, counter.numbers.count > 2, counter.numbers.allSatisfy({ $0 == $0.rounded() })
        else { return 1 }
        let places = sample.compactMap { row -> Coordinate? in
            let pair = [LogField.latitude, .longitude].compactMap { self[$0].flatMap { row[cell: $0.index].degrees } }
            return pair.count == 2 ? Coordinate(latitude: pair[0], longitude: pair[1]) : nil
        }
        let metres = zip(places, places.dropFirst()).map { $0.distance(to: $1) }.median ?? 0
        var unit = 1.0
        for finer in [1e-3, 1e-6, 1e-9] {
            let limit = unit == 1 ? TableClock.Candidate.longestStep : longestFineStep
            guard step * unit >= limit, metres <= highestSpeed * step * finer else { break }
            unit = finer
        }
        return unit
    }

    /// Calls `body` with a table whose sample rows contain times. Normally that is this table. But a receiver's time is
    /// empty or zero until it has a lock. If that is so in all the first rows, `body` gets a table that is sampled from
    /// later rows. `lines` are the first lines of `file`.
    func withLateClock<Result>(lines: [Bytes], of file: LogFile, options: LogOptions, _ body: (Table) throws -> Result)
        throws -> Result
    {
        func isSet(_ cell: Bytes) -> Bool { cell.buffer.contains { $0.isDigit && $0 != UInt8(ascii: "0") } }
        let clocks = candidates[.time] ?? []
        guard lines.count >= Self.sampleLines || lines.reduce(0, { $0 + $1.count }) > MemorySource.pieceSize / 2,
            let clock = clocks.first(where: \.name.saysReceiver) ?? (clocks + otherClocks).first(where: \.name.saysUTC)
                ?? clocks.first,
            !values(in: clock).contains(where: isSet)
        else { return try body(self) }
        var (later, cells, count) = ([UInt8](), [Bytes](), 0)
        try file.open().forEachLine { line in
            guard line.number >= firstLine, count < Self.sampleLines, later.count < MemorySource.pieceSize,
                splitter.split(line.text, into: &cells), isSet(cells[cell: clock.index])
            else { return }
            later += line.text.buffer + [.lineFeed]
            count += 1
        }
        return try later.withBytes { text in
            var rows: [Bytes] = []
            text.split(at: .lineFeed, into: &rows)
            let table = try? Table(
                lines: lines.prefix(firstLine - 1) + rows, requiring: [[.latitude, .longitude], [.position]],
                options: options)
            return try body(count > 0 ? table ?? self : self)
        }
    }
}
