import Geometry
import Support
import Tracks

extension Scene {
    /// Whether the scene is about laps, so that each driver has a gap.
    var isOnCircuit: Bool { settings.lapLine != nil || drivers.contains { $0.settings.lap != nil } }

    /// The time since a driver passed the rider's spot: positive when it is ahead, negative when it has yet to come.
    /// Nil when it passes there at no time near, or the rider has no fix. On a lap, the spot is the same distance along
    /// the driver's own lap.
    package func gap(to driver: Driver, at instant: Instant) -> TimeSpan? {
        if let gaps = driver.gaps, gaps.hasBegun(at: instant) { return gaps.gap(at: instant) }
        guard let rider = rider.whereabouts(at: instant).pose else { return nil }
        let spot = rider.coordinate.moved(by: -driver.settings.shift)
        return driver.trajectory.timeSincePassing(spot, course: rider.speed > 2 ? rider.course : nil, at: instant)
    }
}
