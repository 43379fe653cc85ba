import Geometry
import Support
import Tracks
import World

/// Where a driver was at one instant of its trail.
struct Waypoint {
    let instant: Instant
    /// Its pose, and the ground under it. Nil when it had no fix.
    let place: (pose: VehicleState, ground: Ground)?
}

extension Scene {
    /// Microseconds between the closest waypoints.
    private static let finestStep: Int64 = 100_000
    /// A trail starts with at most this many even steps, which are halved where the way bends.
    private static let evenSteps = 200.0

    /// Those of each driver. One that shows no trail has none.
    func waypoints(for placement: Placement) -> [[Waypoint]] {
        zip(drivers, placement.drivers).map { driver, placed -> [Waypoint] in
            guard driver.settings.isShown, driver.settings.trail > 0, placed.car != nil else { return [] }
            return waypoints(of: driver, in: placement)
        }
    }

    /// Along a driver's trail, newest first. The lines between them keep to the way driven within about a pixel. They
    /// lie on a fixed grid of time, so that they do not crawl along the road.
    private func waypoints(of driver: Driver, in placement: Placement) -> [Waypoint] {
        func waypoint(at instant: Instant) -> Waypoint {
            let place = driver.whereabouts(at: instant).pose.flatMap { pose in
                filmedGround(in: placement.camera, at: placement.instant) { _ in pose }.map { (pose, $0.ground) }
            }
            return Waypoint(instant: instant, place: place)
        }
        let (now, length) = (placement.instant, TimeSpan.seconds(driver.settings.trail))
        var waypoints = [waypoint(at: now)]
        /// Adds those up to `end`, which is at most `step` before the last.
        func extend(to end: Waypoint, step: Int64) {
            let (start, half) = (waypoints[waypoints.count - 1], step / 2)
            guard half >= Self.finestStep else { return waypoints.append(end) }
            let before = start.instant.microseconds - 1
            let between = Instant(microseconds: before - (before % half + half) % half)
            guard end.instant < between else { return extend(to: end, step: half) }
            let middle = waypoint(at: between)
            if Self.isStraight(start, middle, end, focal: placement.camera.lens.focal.x) {
                return waypoints.append(end)
            }
            extend(to: middle, step: half)
            extend(to: end, step: half)
        }
        var step = Self.finestStep
        while Double(length.microseconds) > Double(step) * Self.evenSteps { step *= 2 }
        let grid = stride(from: now.microseconds / step * step, to: (now - length).microseconds, by: -Int(step))
        for instant in grid.map(Instant.init(microseconds:)).filter({ $0 < now }) + [now - length] {
            extend(to: waypoint(at: instant), step: step)
        }
        return waypoints
    }

    /// Whether a line from the first to the last looks like the way through all three, at a focal length in pixels.
    private static func isStraight(_ first: Waypoint, _ middle: Waypoint, _ last: Waypoint, focal: Double) -> Bool {
        guard let a = first.place, let via = middle.place, let b = last.place else {
            return first.place == nil && middle.place == nil && last.place == nil
        }
        let (chord, driven) = (b.ground.point - a.ground.point, abs(a.pose.odometer - b.pose.odometer))
        // No way of that length between the two ends strays farther than this. The middle shows a crest or a dip.
        let sideways = abs(driven * driven - chord.xy.dot(chord.xy)).squareRoot() / 2
        let stray = max(sideways, (via.ground.point - a.ground.point).cross(chord.normalized).length)
        let nearest = min(a.ground.point.length, b.ground.point.length) - max(driven, chord.length) / 2
        return stray * focal < nearest
    }
}
