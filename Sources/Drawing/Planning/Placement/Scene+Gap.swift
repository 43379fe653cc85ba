import Geometry
import Support
import Tracks

extension Scene {
    /// Whether the scene is about laps, so that each driver has a gap.
    var isOnCircuit: Bool { settings.lapLine != nil || drivers.contains { $0.settings.lap != nil } }

    /// Returns the time since a driver passed the rider's position. It is positive if the driver is ahead, and negative
    /// if behind. It is nil if the rider has no fix, or the driver does not pass there at a nearby time. On a lap, the
    /// matching position is the same distance along the driver's own lap.
    package func gap(to driver: Driver, at instant: Instant) -> TimeSpan? {
        if let gaps = driver.gaps, gaps.hasBegun(at: instant) { return gaps.gap(at: instant) }
        guard let rider = rider.whereabouts(at: instant).pose else { return nil }
        let spot = rider.coordinate.moved(by: -driver.settings.shift)
        return driver.trajectory.timeSincePassing(spot, course: rider.speed > 2 ? rider.course : nil, at: instant)
    }
}
