import Support

/// Copes with a receiver whose time is not this computer's, as when the computer has no battery for its clock, or an
/// old log is replayed. A receiver's first old fix may be a cached one, but a run of them that keeps ticking is new.
struct ReceiverClock {
    private let tolerance: TimeSpan
    /// The run of fixes, each with a time of its own, that disagree with this computer's clock.
    private var run: (count: Int, firstArrival: Instant, lastTime: Instant)?

    /// True while the receiver's times are replaced.
    private(set) var isOff = false

    init(tolerance: TimeSpan) { self.tolerance = tolerance }

    /// The time to give a fix: its own, or its arrival once the clocks are known to disagree.
    mutating func time(of stated: Instant, arrival: Instant) -> Instant {
        guard abs((arrival - stated).seconds) > tolerance.seconds else {
            (run, isOff) = (nil, false)
            return stated
        }
        guard stated != run?.lastTime else { return stated }
        let (count, firstArrival) = ((run?.count ?? 0) + 1, run?.firstArrival ?? arrival)
        run = (count, firstArrival, stated)
        // A backlog after a stall comes all at once, so it never lasts this long.
        isOff = count >= 3 && arrival - firstArrival >= .seconds(1)
        return isOff ? arrival : stated
    }
}
