import Geometry
import Support

/// How two laps differ in one corner's section, and why.
package struct CornerReport: Sendable {
    /// How one lap takes the corner. Speeds are in metres a second.
    package struct Pass: Sendable {
        /// The metres from the start line at which the car starts to brake, and that place. Nil if it does not brake.
        package let braking: (distance: Double, place: Vector2)?
        package let lowestSpeed: Double
        /// The speed where the road stops turning.
        package let exitSpeed: Double
        /// The metres driven in the section.
        package let driven: Double
        /// The lap's running time at the start of the section. It is negative if that is before the start line.
        package let startTime: Double
        /// The car's path from the start of the section to just past the bend.
        package let line: [Vector2]
    }

    /// The main reason for a loss.
    package enum Cause: String, Sendable {
        /// The car brakes earlier, or brakes where the other does not.
        case braking
        /// The car is slower on the way in, and an earlier braking point does not explain it.
        case entry
        /// The car is slower at its slowest point.
        case apex
        /// The car is slower on the way out.
        case exit
        /// The car drives farther.
        case line
        /// The lap begins from rest in this section, and the other does not.
        case start
        /// The lap uses the pit lane in this section.
        case pits
        /// One of the laps leaves the circuit in this section, so its figures here mean nothing.
        case route
        /// The car crosses the start line more slowly, because of how the previous lap ended.
        case previousLap = "previous_lap"
    }

    struct Noise {
        /// The standard deviation of one lap's position relative to the other's, in metres.
        let position: Double
        /// The seconds between the fixes of the slower log.
        let interval: Double
    }

    /// The uncertainty is this many standard deviations, which covers 19 cases in 20, and at least so many seconds.
    private static let deviations = 2.0
    private static let leastUncertainty = 0.03
    /// Where a speed divides a distance, it is taken to be at least this, in metres a second.
    private static let leastSpeed = 3.0
    /// The steps in metres to which a braking point may be rounded.
    private static let brakingSteps = [1.0, 2, 5, 10, 20, 50, 100]
    /// Even in a fast log, the moment of braking is uncertain by this many seconds, because the speed is smoothed.
    private static let leastBrakingTime = 0.1
    /// Speeds are averaged over this many seconds on each side of a place before they are blamed for a loss.
    private static let averaging = 0.3
    /// A car that enters a section with this share of its largest shortfall in speed brought that shortfall with it.
    private static let carriedShare = 0.8
    /// `Pass.line` continues for this many seconds after the bend.
    private static let runOut = 1.0

    package let corner: Circuit.Corner
    package let own: Pass
    package let other: Pass
    /// The seconds lost from the start of this corner's section to the start of the next. A gain is negative.
    package let lost: Double
    /// The true loss is within this many seconds of `lost`, 19 times in 20.
    package let uncertainty: Double
    /// The finest step in metres at which the logs can tell two braking points apart.
    package let brakingStep: Double
    /// How many metres earlier than the other the lap brakes, rounded to `brakingStep`. Nil unless both brake.
    package let brakesEarlier: Double?
    /// Nil for a gain, and for a loss that is within the uncertainty.
    package private(set) var cause: Cause?

    init(
        _ corner: Circuit.Corner, of own: AlignedLap, against other: AlignedLap, laps: (own: Laps.Lap, other: Laps.Lap),
        noise: Noise
    ) {
        let (stations, section) = (own.stations, corner.section)
        let (first, last) = (section.lowerBound, section.upperBound)
        let (mine, theirs) = (Self.pass(of: own, through: corner), Self.pass(of: other, through: corner))
        (self.corner, self.own, self.other) = (corner, mine.pass, theirs.pass)
        lost = own.timeLost(to: other, from: first, until: last)

        // The times at the two ends of an open course are the lap's own start and finish, and add no error.
        let errors: [Double] = [first, last].map { station in
            let isEnd = !stations.isClosed && (station == 0 || station == stations.count)
            return isEnd
                ? 0 : noise.position / max(min(own.speed(at: station), other.speed(at: station)), Self.leastSpeed)
        }
        uncertainty = max(Self.deviations * Vector2(errors[0], errors[1]).length, Self.leastUncertainty)

        let blur = max(noise.position, other.speed(at: first) * max(noise.interval / 2, Self.leastBrakingTime))
        let step = Self.brakingSteps.first { $0 >= blur } ?? blur
        brakingStep = step
        brakesEarlier = mine.onset.flatMap { onset in theirs.onset.map { (($0 - onset) / step).rounded() * step } }

        guard lost > uncertainty else { return }
        let hasStart = first <= 0 || last > stations.count
        if hasStart, laps.own.isStandingStart, !laps.other.isStandingStart {
            cause = .start
        } else if hasStart || last == stations.count, laps.own.isThroughPits {
            cause = .pits
        } else if own.strays(over: section) || other.strays(over: section) {
            cause = .route
        } else if stations.isClosed, hasStart, isCarriedOver(own, other) {
            cause = .previousLap
        } else {
            cause = likeliestCause(own, other)
        }
    }

    /// Returns the pass, and its braking point as a distance that does not wrap at the start line.
    private static func pass(of lap: AlignedLap, through corner: Circuit.Corner) -> (pass: Pass, onset: Double?) {
        let stations = lap.stations
        let braking = Braking(for: corner.bend, from: corner.approach, speed: lap.speed(at:))
        let point: (distance: Double, place: Vector2)? = braking.onset.map {
            (stations.withinLap(stations.distance(between: $0)), lap.sample(at: Int($0.rounded())).place)
        }
        let shown = corner.section.lowerBound...corner.bend.upperBound + stations.count(in: runOut)
        let pass = Pass(
            braking: point, lowestSpeed: lap.speed(at: braking.slowest),
            exitSpeed: lap.speed(at: corner.bend.upperBound), driven: lap.driven(over: corner.section),
            startTime: lap.time(at: corner.section.lowerBound), line: shown.map { lap.sample(at: $0).place })
        return (pass, braking.onset.map(stations.distance(between:)))
    }

    /// Whether the corner comes before the start line, and the time is lost after it because the lap starts slowly.
    private func isCarriedOver(_ mine: AlignedLap, _ theirs: AlignedLap) -> Bool {
        let line = corner.section.lowerBound <= 0 ? 0 : mine.stations.count
        guard corner.bend.upperBound <= line else { return false }
        func shortfall(at station: Int) -> Double { theirs.speed(at: station) - mine.speed(at: station) }
        return mine.timeLost(to: theirs, from: line, until: corner.section.upperBound) > lost / 2
            && shortfall(at: line + 1) > 2 * max(shortfall(at: line - 1), 0)
    }

    /// Blames the line if the extra distance explains half of the loss. Otherwise the speed is to blame. A slow apex
    /// also makes the way in and the way out slower, so the apex is blamed if it has at least half of the largest
    /// shortfall in speed. If it does not, the half of the section that loses more time is blamed.
    private func likeliestCause(_ mine: AlignedLap, _ theirs: AlignedLap) -> Cause {
        let (section, bend) = (corner.section, corner.bend)
        let bendSpeed = bend.reduce(0.0) { $0 + theirs.speed(at: $1) } / Double(bend.count)
        if (own.driven - other.driven) / max(bendSpeed, Self.leastSpeed) >= lost / 2 { return .line }

        let reach = mine.stations.count(in: Self.averaging)
        func speeds(of lap: AlignedLap, over range: ClosedRange<Int>) -> [Double] {
            range.map { station in
                (station - reach...station + reach).reduce(0.0) { $0 + lap.speed(at: $1) } / Double(2 * reach + 1)
            }
        }
        func shortfall(_ speed: Double, _ wanted: Double) -> Double { 1 - speed / max(wanted, Self.leastSpeed) }
        let largest = zip(speeds(of: mine, over: section), speeds(of: theirs, over: section)).map(shortfall).max() ?? 0
        // In a bend that is taken without braking, a slow exit from the previous corner is still costing time.
        let carried = shortfall(mine.speed(at: section.lowerBound), theirs.speed(at: section.lowerBound))
        if own.braking == nil, carried > 0, carried >= Self.carriedShare * largest { return .entry }
        let atApex = shortfall(speeds(of: mine, over: bend).min() ?? 0, speeds(of: theirs, over: bend).min() ?? 0)
        if atApex > 0, atApex >= largest / 2 { return .apex }

        guard mine.timeLost(to: theirs, from: section.lowerBound, until: corner.middle) >= lost / 2 else {
            return .exit
        }
        guard let brakesEarlier else { return own.braking == nil ? .entry : .braking }
        // Braking earlier moves that many metres from the speed of the straight to the speed of the corner. It is
        // blamed only if that explains a third of the loss.
        let top = (section.lowerBound...corner.middle).map(theirs.speed(at:)).max() ?? 0
        let cost = brakesEarlier * (1 / max(own.lowestSpeed, Self.leastSpeed) - 1 / max(top, Self.leastSpeed))
        return cost >= lost / 3 ? .braking : .entry
    }
}
