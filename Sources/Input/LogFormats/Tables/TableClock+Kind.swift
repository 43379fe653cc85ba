import Support

extension TableClock {
    /// The kind of value that most of a column's cells hold.
    enum Kind {
        case dated, date, clock, packedClock, serialDays, counter, other

        /// The years 1970 to 2100, as a spreadsheet's serial day numbers.
        static let serialRange = 25569.0..<73051
    }

    /// A column that may hold the time, with the values of its first rows.
    struct Candidate {
        /// No real log has this many seconds between its rows. If a column seems to, it is a counter in a smaller unit,
        /// even if its values look like Unix time. An example is the microseconds since a flight controller started.
        private static let impossibleStep = 1e4
        /// A log with this many seconds between its rows is too sparse to use with a video.
        static let longestStep = 20.0

        let column: Table.Column
        private(set) var kind: Kind
        /// The column's values in the sample rows. Numbers are unchanged, and times written as text are converted to
        /// seconds.
        let numbers: [Double]
        /// The median difference between consecutive `numbers`, ignoring repeated values.
        let step: Double?
        /// Set only for a column with both dates and times. `usual` is the column's median instant, and `unit` converts
        /// `numbers` to seconds.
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
            // Zeros are ignored, because a receiver's clock may read zero until it has a lock.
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
                // The step is checked only if there are more than two rows, because a single step may not be typical.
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

        /// Whether the values drop back to about zero, as they do when a lap clock restarts. The drop in a time of day
        /// at midnight is ignored.
        var startsAgain: Bool {
            zip(numbers, numbers.dropFirst()).contains {
                $1 < $0 && $1 <= 2 * (step ?? 0) && (kind != .clock || $0 < 86000)
            }
        }

        /// Whether the values behave like a clock: they rise in small steps, and rise far more often than they fall.
        var rises: Bool {
            let steps = zip(numbers, numbers.dropFirst()).map { $1 - $0 }
            let up = steps.count { $0 > 0 }
            return up >= 2 && (step ?? 0) * (dating?.unit ?? 0) < Self.longestStep && up > 4 * steps.count { $0 < 0 }
        }
    }
}

extension [TableClock.Candidate] {
    /// The candidates, without any column whose apparent dates are contradicted by another column. One example is a
    /// clock that was never set and is years behind. Another is a count of milliseconds since the device started, which
    /// looks like a Unix time that runs a thousand times too fast.
    var withoutFalseDates: [Element] {
        // Returns the seconds between rows according to a column of dates. The results for two real clocks never differ
        // by a factor of 100.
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
