import Geometry
import Support

/// The motion that a `LiveTrack` shows when it is fed a log's fixes one by one. At each instant, the position depends
/// only on the fixes that had arrived by then. Unlike a `LiveTrack`, it keeps its whole history, so it can be sought.
package struct ReplayedTrack: Trajectory {
    /// The most points that the outline has.
    private static let outlineLimit = 1024

    private var legs: ArraySlice<Leg> = []
    /// The index of the first leg of each stretch between gaps.
    private var starts: [Int] = []
    /// How many fixes were used, and why the others were dropped.
    package private(set) var tally = Tally()
    package let lackedDeclination: Bool

    /// Fixes that arrive at the same instant are taken in the order given.
    package init(_ fixes: [(fix: Fix, arrival: Instant)], rules: LiveTrack.Rules) {
        var rules = rules
        rules.memory = .zero
        var track = LiveTrack(rules)
        for (fix, arrival) in fixes.sorted(by: { $0.arrival < $1.arrival }) {
            if let cause = track.add(fix, at: arrival) {
                tally.dropped[cause, default: 0] += 1
            } else if let leg = track.legs.last {
                tally.used += 1
                if leg.followsGap { starts.append(legs.endIndex) }
                legs.append(leg)
            }
        }
        lackedDeclination = track.lackedDeclination
    }

    package func whereabouts(at time: Instant) -> Whereabouts { legs.whereabouts(at: time) }

    /// The same as `LiveTrack.attitude(at:along:)`.
    package func attitude(at time: Instant, along direction: TravelAttitude.Direction) -> Attitude? {
        legs.attitude(at: time, along: direction)
    }

    package func known(at time: Instant) -> any Trajectory {
        var known = self
        known.legs = legs.arrived(by: time)
        return known
    }

    package var outline: [[Coordinate]] {
        // The step is a power of two, so that a growing outline keeps its points from one frame to the next.
        var step = 1
        while legs.count > step * Self.outlineLimit { step *= 2 }
        let firsts = starts.prefix { $0 < legs.endIndex }
        return zip(firsts, firsts.dropFirst() + [legs.endIndex]).map { first, end in
            (Array(stride(from: first, to: end - 1, by: step)) + [end - 1]).map {
                legs[$0].glide.target.pose.coordinate
            }
        }
    }
}
