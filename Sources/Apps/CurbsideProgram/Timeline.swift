import Support

/// Draws time ranges as bars of text, all on the same time scale.
struct Timeline {
    private static let cells = 60

    /// The name and time ranges of each bar. A row whose `ranges` is nil covers all time.
    let rows: [(name: String, ranges: [ClosedRange<Instant>]?)]
    let isDated: Bool

    var lines: [String] {
        let all = rows.flatMap { $0.ranges ?? [] }
        guard let first = all.map(\.lowerBound).min(), let last = all.map(\.upperBound).max() else { return [] }
        func cells(of range: ClosedRange<Instant>) -> ClosedRange<Int> {
            let step = max((last - first).seconds, 1e-6) / Double(Self.cells)
            let start = ((range.lowerBound - first).seconds / step).rounded(.down).integer(in: 0...Self.cells - 1)
            return
                start...(((range.upperBound - first).seconds / step).rounded(.up) - 1).integer(
                    in: start...Self.cells - 1)
        }
        let rows = rows.map { (name: $0.name.printable, ranges: $0.ranges) }
        let width = rows.map(\.name.count).max() ?? 0
        let bars = rows.map { name, ranges in
            var bar = Array(repeating: ranges == nil ? "-" : " ", count: Self.cells)
            for range in ranges ?? [] {
                for index in cells(of: range) { bar[index] = "#" }
            }
            return name + String(repeating: " ", count: width - name.count) + " |\(bar.joined())|"
                + (ranges == nil ? " throughout" : "")
        }
        let ends = [first, last].map { isDated ? "\($0)" : $0.sinceEpoch.spoken }
        let between = String(repeating: " ", count: max(1, Self.cells + 2 - ends[0].count - ends[1].count))
        return bars + [String(repeating: " ", count: width + 1) + ends.joined(separator: between)]
    }
}
