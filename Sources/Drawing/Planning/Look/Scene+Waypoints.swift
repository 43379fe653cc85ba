import Geometry
import Support
import Tracks
import World

/// Where a driver was at one instant of its trail, or of its path ahead.
struct Waypoint {
    let instant: Instant
    /// The driver's pose and the ground under it, or nil if the driver had no fix at that instant.
    let place: (pose: VehicleState, ground: Ground)?
}

extension Scene {
    /// The shortest interval between two waypoints, in microseconds.
    private static let finestStep: Int64 = 100_000
    /// A trail is first divided into at most this many equal steps. Steps are then halved where the path bends.
    private static let evenSteps = 200.0

    /// Returns the waypoints of each driver. The list is empty for a driver with no trail.
    func waypoints(for placement: Placement) -> [[Waypoint]] {
        zip(drivers, placement.drivers).map { driver, placed -> [Waypoint] in
            guard driver.settings.isShown, driver.settings.trail > 0, placed.car != nil else { return [] }
            return waypoints(of: driver, until: placement.instant, lasting: driver.settings.trail, in: placement)
        }
    }

    /// Returns the waypoints of the `seconds` of a driver's path that end at `now`, newest first. The lines between
    /// them follow the driven path to within about a pixel. Their times are multiples of a fixed step, so that the
    /// waypoints do not slide along the road from frame to frame.
    func waypoints(of driver: Driver, until now: Instant, lasting seconds: Double, in placement: Placement)
        -> [Waypoint]
    {
        func waypoint(at instant: Instant) -> Waypoint {
            let place = driver.whereabouts(at: instant).pose.flatMap { pose in
                filmedGround(in: placement.camera, at: placement.instant) { _ in pose }.map { (pose, $0.ground) }
            }
            return Waypoint(instant: instant, place: place)
        }
        let length = TimeSpan.seconds(seconds)
        var waypoints = [waypoint(at: now)]
        /// Adds waypoints as far as `end`, which is at most `step` earlier than the last waypoint added.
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

    /// Whether a straight line from `first` to `last` looks the same as the path through all three waypoints. `focal`
    /// is the focal length in pixels.
    private static func isStraight(_ first: Waypoint, _ middle: Waypoint, _ last: Waypoint, focal: Double) -> Bool {
        guard let a = first.place, let via = middle.place, let b = last.place else {
            return first.place == nil && middle.place == nil && last.place == nil
        }
        let (chord, driven) = (b.ground.point - a.ground.point, abs(a.pose.odometer - b.pose.odometer))
        // This is the farthest that a path of the driven length can stray sideways from the chord. The middle waypoint
        // reveals any crest or dip.
        let sideways = abs(driven * driven - chord.xy.dot(chord.xy)).squareRoot() / 2
        let stray = max(sideways, (via.ground.point - a.ground.point).cross(chord.normalized).length)
        let nearest = min(a.ground.point.length, b.ground.point.length) - max(driven, chord.length) / 2
        return stray * focal < nearest
    }
}
