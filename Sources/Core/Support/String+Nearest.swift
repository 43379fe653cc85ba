extension String {
    /// The candidate that this string most likely misspells. Nil if no candidate is similar enough.
    package func nearest(in candidates: [String]) -> String? {
        let scored = candidates.map { (text: $0, edits: lowercased().edits(to: $0.lowercased())) }
        guard let best = scored.min(by: { $0.edits < $1.edits }) else { return nil }
        return best.edits <= Swift.max(2, best.text.count / 2) ? best.text : nil
    }

    /// The edit distance: the number of insertions, deletions, replacements and swaps of adjacent characters.
    private func edits(to other: String) -> Int {
        let (a, b) = (Array(utf8.prefix(100)), Array(other.utf8.prefix(100)))
        var rows = [Array(0...b.count)]
        for i in a.indices {
            var row = [i + 1]
            for j in b.indices {
                var cost = Swift.min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (a[i] == b[j] ? 0 : 1))
                if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { cost = Swift.min(cost, rows[i - 1][j - 1] + 1) }
                row.append(cost)
            }
            rows.append(row)
        }
        return rows[a.count][b.count]
    }
}
