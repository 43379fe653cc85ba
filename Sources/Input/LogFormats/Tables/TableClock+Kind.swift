import Support

extension TableClock {
    /// What most of a column's values are.
    enum Kind {
        case dated, date, clock, packedClock, serialDays, counter, other

        /// 1970 to 2100.
        static let serialRange = 25569.0..<73051

        init(_ values: [Bytes], _ column: Table.Column, _ decimalMark: UInt8) {
            func most(_ passes: (Bytes) -> Bool) -> Bool { values.count(where: passes) * 2 > values.count }
            let numbers = values.compactMap { $0.number ?? $0.number(decimalMark: decimalMark) }
            guard numbers.count * 2 > values.count, let usual = numbers.median else {
                let stamps = values.prefix(50).compactMap { WrittenTime($0) }
                let hasDate = stamps.count { $0.midnight != nil } * 2 > stamps.count
                let hasClock = stamps.count { $0.clock != nil } * 2 > stamps.count
                self = hasDate ? (hasClock ? .dated : .date) : hasClock ? .clock : .other
                return
            }
            let step = zip(numbers, numbers.dropFirst()).map { abs($1 - $0) }.filter { $0 > 0 }.median
            let isPlain = column.meaning.factor == nil
            if TimeReader.instant(number: usual, unit: column.meaning.factor ?? 1) ?? .epoch >= TimeReader.firstDate {
                self = .dated
            } else if isPlain, Self.serialRange.contains(usual), let step, step < 0.0009 {
                self = .serialDays
            } else if column.meaning.field == .date {
                self = most { WrittenTime($0)?.midnight != nil } ? .date : .other
            } else {
                self =
                    isPlain && most { TimeSpan(packedClock: $0) != nil }
                        && (usual >= 1000 || most { $0.count >= 6 && $0[0] == 48 && $0[1].isDigit })
                    ? .packedClock : .counter
            }
        }
    }
}
