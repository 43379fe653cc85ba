import Geometry
import Support
import Tracks

extension Scene {
    /// The time since a driver passed the rider's spot: positive when it is ahead, negative when it has yet to come.
    /// Nil when it passes there at no time near, or the rider has no fix.
    package func gap(to driver: Driver, at instant: Instant) -> TimeSpan? {
        guard let rider = rider.whereabouts(at: instant).pose else { return nil }
        let spot = rider.coordinate.moved(by: -driver.settings.shift)
        return driver.trajectory.timeSincePassing(spot, course: rider.speed > 2 ? rider.course : nil, at: instant)
    }
}
