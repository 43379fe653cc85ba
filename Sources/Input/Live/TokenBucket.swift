import Support

/// A rate limiter. It admits events at a steady average rate, and allows bursts of a limited size.
struct TokenBucket: Sendable {
    private let perSecond: Double
    private let burst: Double
    private var tokens: Double
    private var filled: Instant?

    init(perSecond: Double, burst: Double) { (self.perSecond, self.burst, tokens) = (perSecond, burst, burst) }

    mutating func admits(at time: Instant) -> Bool {
        tokens = min(burst, tokens + max(0, (time - (filled ?? time)).seconds) * perSecond)
        filled = time
        guard tokens >= 1 else { return false }
        tokens -= 1
        return true
    }
}
