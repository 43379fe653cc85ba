import Support

/// How long fixes took from their arrival to a finished frame, counted by the millisecond so that it never grows.
struct Latencies: Sendable {
    private var counts = [Int](repeating: 0, count: 10_001)
    private(set) var total = 0

    mutating func add(_ span: TimeSpan) {
        counts[(span.seconds * 1000).rounded(.up).integer(in: 0...counts.count - 1)] += 1
        total += 1
    }

    /// The milliseconds that this share of them did not exceed.
    func percentile(_ share: Double) -> Int {
        var missing = Int((Double(total) * share).rounded(.up))
        return counts.firstIndex { count in
            missing -= count
            return missing <= 0
        } ?? 0
    }
}
