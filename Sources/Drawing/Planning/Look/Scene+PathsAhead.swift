import Geometry
import Settings
import Support
import Tracks

// Draws `driver.NAME.ahead`: a driver's path on the road in front of the camera, coloured by how the speed changes.
extension Scene {
    /// The path is red where the car slows by more than `braking`, and green where it speeds up by more than
    /// `accelerating`. Both are in g. They are low enough for a rental kart, and above the noise of a smoothed log.
    private static let pedalLimits = (braking: 0.08, accelerating: 0.03)
    /// The path's opacity, and the share of its length over which it fades out at the far end.
    private static let pathOpacity = 0.75
    private static let pathFade = 0.3

    /// Returns the waypoints of each driver's path, farthest first. A path starts where the driver passes the rider,
    /// wherever the car itself is now. If the driver does not pass there, it starts at the car.
    func waypointsAhead(for placement: Placement) -> [[Waypoint]] {
        drivers.map { driver -> [Waypoint] in
            guard driver.settings.isShown, driver.settings.ahead > 0 else { return [] }
            let (now, seconds) = (placement.instant, driver.settings.ahead)
            let start = now - (timeSincePassingRider(of: driver, at: now) ?? .zero)
            return waypoints(
                of: driver.unbroken(at: now), until: start + .seconds(seconds), lasting: seconds, in: placement)
        }
    }

    /// Returns one ribbon for each stretch of a path in which its driver brakes, accelerates or holds its speed.
    func pathsAhead(for placement: Placement, along paths: [[Waypoint]], in layout: Layout) -> [Ribbon] {
        zip(drivers, paths).flatMap { driver, path -> [Ribbon] in
            guard let end = path.first?.instant else { return [] }
            let trajectory = driver.trajectory.unbroken(at: placement.instant)
            // Each step between two waypoints takes the colour of its far end. That end keeps its time from frame to
            // frame, so the colours stay in their places on the road.
            let colors: [Color] = path.dropLast().map { waypoint in
                let forward = trajectory.acceleration(at: waypoint.instant)?.y ?? 0
                if forward < -Self.pedalLimits.braking { return GaugeFace.loss }
                return forward > Self.pedalLimits.accelerating ? GaugeFace.gain : .white
            }
            return colors.runs(joinedWhere: ==).flatMap { run -> [Ribbon] in
                let part = Array(path[run.lowerBound...run.upperBound])
                return ribbons(
                    through: part, color: colors[run.lowerBound], scale: 1, camera: placement.camera, in: layout
                ) {
                    let share = (end - $0).seconds / driver.settings.ahead
                    return Self.pathOpacity * share.smoothStep(from: 0, to: Self.pathFade)
                }
            }
        }
    }
}

extension Driver {
    /// This driver without the jump back to the line that a ghost makes when the rider starts a lap.
    fileprivate func unbroken(at time: Instant) -> Driver {
        var driver = self
        driver.trajectory = trajectory.unbroken(at: time)
        return driver
    }
}
