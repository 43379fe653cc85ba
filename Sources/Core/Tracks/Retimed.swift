import Geometry
import Support

/// A trajectory shifted in time. The shift is either one constant offset, or changes at each restart of a repeating
/// lap.
package struct Retimed: Trajectory {
    private var base: any Trajectory
    /// The time shifts. Each `offset` is added to the times of `base` from the instant `from` onwards. The first offset
    /// also applies to all earlier times.
    private let restarts: [(from: Instant, offset: TimeSpan)]

    package init(_ base: any Trajectory, by offset: TimeSpan) { (self.base, restarts) = (base, [(.epoch, offset)]) }

    /// Replays `base` repeatedly. At each of `instants`, it jumps back to the time `start` in `base`. Returns nil if
    /// `instants` is empty.
    package init?(_ base: any Trajectory, from start: Instant, at instants: [Instant]) {
        guard !instants.isEmpty else { return nil }
        (self.base, restarts) = (base, instants.map { ($0, $0 - start) })
    }

    /// The offset that is added to the times of `base` at `time`.
    package func offset(at time: Instant) -> TimeSpan {
        restarts[max(restarts.partitionPoint { $0.from > time } - 1, 0)].offset
    }

    package func whereabouts(at time: Instant) -> Whereabouts { base.whereabouts(at: time - offset(at: time)) }
    package func unbroken(at time: Instant) -> any Trajectory { Retimed(base, by: offset(at: time)) }
    package var outline: [[Coordinate]] { base.outline }

    package func known(at time: Instant) -> any Trajectory {
        var known = self
        known.base = base.known(at: time - offset(at: time))
        return known
    }
}

/// An attitude with an offset added to its times.
package struct RetimedAttitude: AttitudeSource {
    private let base: any AttitudeSource
    private let offset: TimeSpan

    package init(_ base: any AttitudeSource, by offset: TimeSpan) { (self.base, self.offset) = (base, offset) }

    package func attitude(at time: Instant) -> Attitude { base.attitude(at: time - offset) }
}
