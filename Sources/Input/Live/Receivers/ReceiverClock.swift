import Support

/// Corrects the times of fixes when a receiver's clock disagrees with this computer's. That happens when the computer's
/// clock has no battery, or when an old log is replayed.
///
/// A single fix with an old time proves nothing, because it may have been cached. If several such fixes arrive with
/// different times, the receiver must be live. From then on, each fix's time is replaced by its arrival time.
struct ReceiverClock {
    private let tolerance: TimeSpan
    /// The current series of fixes, with distinct times, that disagree with this computer's clock.
    private var run: (count: Int, firstArrival: Instant, lastTime: Instant)?

    /// True while fixes are given their arrival times in place of the receiver's times.
    private(set) var isOff = false

    init(tolerance: TimeSpan) { self.tolerance = tolerance }

    /// The time to give a fix: its stated time, or its arrival time once the clocks are known to disagree.
    mutating func time(of stated: Instant, arrival: Instant) -> Instant {
        guard abs((arrival - stated).seconds) > tolerance.seconds else {
            (run, isOff) = (nil, false)
            return stated
        }
        guard stated != run?.lastTime else { return stated }
        let (count, firstArrival) = ((run?.count ?? 0) + 1, run?.firstArrival ?? arrival)
        run = (count, firstArrival, stated)
        // Old fixes that were queued during a stall arrive all at once. To avoid mistaking them for a wrong clock, the
        // disagreement must last for a full second.
        isOff = count >= 3 && arrival - firstArrival >= .seconds(1)
        return isOff ? arrival : stated
    }
}
