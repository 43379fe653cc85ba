import Support

/// A histogram of the time from a fix's arrival to a finished frame. It has a fixed number of one-millisecond bins, so
/// its memory use never grows.
struct Latencies: Sendable {
    private var counts = [Int](repeating: 0, count: 10_001)
    private(set) var total = 0

    mutating func add(_ span: TimeSpan) {
        counts[(span.seconds * 1000).rounded(.up).integer(in: 0...counts.count - 1)] += 1
        total += 1
    }

    /// Returns the latency, in milliseconds, that the fraction `share` of the fixes did not exceed.
    func percentile(_ share: Double) -> Int {
        var missing = Int((Double(total) * share).rounded(.up))
        return counts.firstIndex { count in
            missing -= count
            return missing <= 0
        } ?? 0
    }
}
