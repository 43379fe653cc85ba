import Support

/// How a car slows down for a corner, measured from its speed at a circuit's stations.
struct Braking {
    /// A car that loses less speed than this before a corner, in metres a second, does not brake for it.
    static let leastDrop = 1.5
    /// The braking point is extrapolated from the two places where these shares of the whole drop in speed are done.
    /// The very start of the drop cannot be used, because smoothing rounds it off and noise hides it.
    private static let shares = (early: 0.2, late: 0.5)

    /// The station in the bend at which the car is slowest.
    let slowest: Int
    /// Where the car starts to slow down, as a station with a fraction. Nil if it does not brake.
    let onset: Double?

    /// The search for the onset begins at the station `approach`.
    init(for bend: ClosedRange<Int>, from approach: Int, speed: (Int) -> Double) {
        let slowest = bend.min { speed($0) < speed($1) } ?? bend.lowerBound
        let fastest = (min(approach, slowest)...slowest).max { speed($0) < speed($1) } ?? slowest
        let (top, drop) = (speed(fastest), speed(fastest) - speed(slowest))
        let (high, low) = (top - Self.shares.early * drop, top - Self.shares.late * drop)
        self.slowest = slowest
        guard drop >= Self.leastDrop, let below = (fastest...slowest).first(where: { speed($0) <= low }),
            let above = (fastest..<below).last(where: { speed($0) > high })
        else {
            onset = nil
            return
        }
        func crossing(of level: Double, after station: Int) -> Double {
            Double(station) + (speed(station) - level) / (speed(station) - speed(station + 1))
        }
        let (early, late) = (crossing(of: high, after: above), crossing(of: low, after: below - 1))
        let start = early - (late - early) * Self.shares.early / (Self.shares.late - Self.shares.early)
        onset = max(start, Double(min(approach, slowest)))
    }
}
