extension Table {
    /// The table as its later rows show it, where its best clock is lacking in all of the first ones, as a receiver's
    /// is until it has a lock. `lines` are the first lines of `file`.
    func withLateClock<Result>(lines: [Bytes], of file: LogFile, options: LogOptions, _ body: (Table) throws -> Result)
        throws -> Result
    {
        let clocks = candidates[.time] ?? []
        guard lines.count >= Self.sampleLines || lines.reduce(0, { $0 + $1.count }) > MemorySource.pieceSize / 2,
            let clock = clocks.first(where: \.name.saysReceiver) ?? clocks.first, values(in: clock).isEmpty
        else { return try body(self) }
        var (later, cells, count) = ([UInt8](), [Bytes](), 0)
        try file.open().forEachLine { line in
            guard line.number >= firstLine, count < Self.sampleLines, later.count < MemorySource.pieceSize,
                splitter.split(line.text, into: &cells), cells[cell: clock.index].buffer.contains(where: \.isDigit)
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
