import Support

extension TableClock {
    /// What most of a column's values are.
    enum Kind {
        case dated, date, clock, packedClock, serialDays, counter, other

        /// 1970 to 2100.
        static let serialRange = 25569.0..<73051
    }

    /// A column that may tell the time, and what its first rows hold.
    struct Candidate {
        /// A logger's rows are never this many seconds apart as a rule. Numbers that read so count a finer unit, as
        /// the microseconds since a flight controller started do, however much they look like Unix time.
        private static let impossibleStep = 1e4
        /// A log with this many seconds between its rows is of no use beside a video.
        static let longestStep = 20.0

        let column: Table.Column
        private(set) var kind: Kind
        /// The sample's numbers as they are written, or the seconds of its written times.
        let numbers: [Double]
        /// The usual difference between two of `numbers` that follow each other and differ.
        let step: Double?
        /// For a dated column, a usual instant, and the seconds that one of `numbers` stands for.
        private(set) var dating: (usual: Instant, unit: Double)?

        init(_ column: Table.Column, in table: Table, decimalMark: UInt8) {
            self.column = column
            let values = table.values(in: column)
            func most(_ passes: (Bytes) -> Bool) -> Bool { values.count(where: passes) * 2 > values.count }
            let isFine = column.meaning.factor ?? 1 < 1
            let written = values.compactMap {
                isFine ? $0.wholeCount(decimalMark: decimalMark) : $0.number ?? $0.number(decimalMark: decimalMark)
            }
            let isNumeric = written.count * 2 > values.count
            let stamps = isNumeric ? [] : values.compactMap { WrittenTime($0) }
            numbers = isNumeric ? written : stamps.map { (($0.midnight ?? .epoch) + ($0.clock ?? .zero)).unixSeconds }
            step = zip(numbers, numbers.dropFirst()).map { abs($1 - $0) }.filter { $0 > 0 }.median
            // A receiver's clock may read zero until it has a lock.
            let usual = numbers.filter { $0 != 0 }.median ?? 0
            guard isNumeric else {
                let hasDate = stamps.count { $0.midnight != nil } * 2 > stamps.count
                let hasClock = stamps.count { $0.clock != nil } * 2 > stamps.count
                kind = hasDate ? (hasClock ? .dated : .date) : hasClock ? .clock : .other
                if kind == .dated { dating = (Instant(unixSeconds: usual), 1) }
                return
            }
            let isPlain = column.meaning.factor == nil
            let instant = TimeReader.instant(number: usual, unit: column.meaning.factor ?? 1) ?? .epoch
            if instant >= TimeReader.firstDate {
                let unit = instant.unixSeconds / usual
                // Two rows are too few to show a usual step.
                kind = numbers.count > 2 && (step ?? 0) * unit >= Self.impossibleStep ? .counter : .dated
                if kind == .dated { dating = (instant, unit) }
            } else if isPlain, Kind.serialRange.contains(usual), let step, step < 0.0009 {
                kind = .serialDays
            } else if column.meaning.field == .date {
                kind = most { WrittenTime($0)?.midnight != nil } ? .date : .other
            } else {
                kind =
                    isPlain && most { TimeSpan(packedClock: $0) != nil }
                        && (usual >= 1000 || most { $0.count >= 6 && $0[0] == 48 && $0[1].isDigit })
                    ? .packedClock : .counter
            }
        }

        var goesBack: Bool { zip(numbers, numbers.dropFirst()).contains { $1 < $0 } }

        /// Whether its values go back to about zero, as those of a lap's clock do. A time of day at midnight does not count.
        var startsAgain: Bool {
            zip(numbers, numbers.dropFirst()).contains {
                $1 < $0 && $1 <= 2 * (step ?? 0) && (kind != .clock || $0 < 86000)
            }
        }

        /// Whether its values rise as a clock's do: often, and far more often than they fall.
        var rises: Bool {
            let steps = zip(numbers, numbers.dropFirst()).map { $1 - $0 }
            let up = steps.count { $0 > 0 }
            return up >= 2 && (step ?? 0) * (dating?.unit ?? 0) < Self.longestStep && up > 4 * steps.count { $0 < 0 }
        }
    }
}

extension [TableClock.Candidate] {
    /// Without the dated columns that another shows to be no date: a clock that was never set and is years behind, or a
    /// count of milliseconds since the device started, which reads as Unix time that runs a thousand times too fast.
    var withoutFalseDates: [Element] {
        // The seconds between rows, by a dated column. Two true clocks agree on that far better than a hundredfold.
        func pace(_ candidate: Element) -> Double? {
            candidate.dating.flatMap { dating in candidate.step.map { $0 * dating.unit } }
        }
        let finest = compactMap(pace).min() ?? .infinity
        let steady = filter { pace($0).map { $0 < Element.longestStep || $0 < 100 * finest } ?? true }
        let year2100 = Instant(unixSeconds: 4_102_444_800)
        guard let latest = steady.compactMap(\.dating?.usual).filter({ $0 < year2100 }).max() else { return steady }
        return steady.filter { $0.dating.map { $0.usual < year2100 && latest - $0.usual < .day * 366 } ?? true }
    }
}
