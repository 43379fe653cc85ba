import Geometry
import Support

/// A trajectory moved in time: once, for an offset, or again at each restart, for a lap that repeats.
package struct Retimed: Trajectory {
    private let base: any Trajectory
    /// From each instant on, that span is added to the base's times. The first also holds before its instant.
    private let restarts: [(from: Instant, offset: TimeSpan)]

    package init(_ base: any Trajectory, by offset: TimeSpan) { (self.base, restarts) = (base, [(.epoch, offset)]) }

    /// The base is at `start` at each of `instants`. Nil when there are none.
    package init?(_ base: any Trajectory, from start: Instant, at instants: [Instant]) {
        guard !instants.isEmpty else { return nil }
        (self.base, restarts) = (base, instants.map { ($0, $0 - start) })
    }

    /// What is added to the base's times at this instant.
    package func offset(at time: Instant) -> TimeSpan {
        restarts[max(restarts.partitionPoint { $0.from > time } - 1, 0)].offset
    }

    package func whereabouts(at time: Instant) -> Whereabouts { base.whereabouts(at: time - offset(at: time)) }
    package func unbroken(at time: Instant) -> any Trajectory { Retimed(base, by: offset(at: time)) }
    package var outline: [[Coordinate]] { base.outline }
}

/// An attitude with an offset added to its times.
package struct RetimedAttitude: AttitudeSource {
    private let base: any AttitudeSource
    private let offset: TimeSpan

    package init(_ base: any AttitudeSource, by offset: TimeSpan) { (self.base, self.offset) = (base, offset) }

    package func attitude(at time: Instant) -> Attitude { base.attitude(at: time - offset) }
}
