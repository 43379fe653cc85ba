import Geometry
import Support
import Tracks

extension Scene {
    /// Whether the scene has a lap line or a ghost lap. If so, each driver has a time gap to the rider.
    var isOnCircuit: Bool { settings.lapLine != nil || drivers.contains { $0.settings.lap != nil } }

    /// Returns the time since a driver passed the rider's position. It is positive if the driver is ahead, and negative
    /// if the driver is behind. It is nil if the rider has no fix, or if the driver does not pass that position at
    /// around this time. For a ghost lap, the rider and the driver are compared at the same distance along the lap.
    package func gap(to driver: Driver, at instant: Instant) -> TimeSpan? {
        let held = dashboard.gapInstant(at: instant)
        if let gaps = driver.gaps, gaps.hasBegun(at: held) { return gaps.gap(at: held) }
        let lead = TimeSpan.seconds(driver.settings.lap == nil ? 0 : driver.settings.lead)
        return timeSincePassingRider(of: driver, at: instant).map { $0 - lead }
    }

    /// Returns the time since the drawn car passed the rider's position, so it includes a ghost's head start.
    func timeSincePassingRider(of driver: Driver, at instant: Instant) -> TimeSpan? {
        guard let rider = rider.whereabouts(at: instant).pose else { return nil }
        let spot = rider.coordinate.moved(by: -driver.settings.shift)
        return driver.trajectory.known(at: instant).timeSincePassing(
            spot, course: rider.speed > 2 ? rider.course : nil, at: instant)
    }
}
