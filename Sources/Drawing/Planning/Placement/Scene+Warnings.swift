import Geometry
import Settings
import Support
import Tracks

// Warnings that explain why a scene may not look as the user expects.
extension Scene {
    /// The distance in metres beyond which no camera can see a car.
    private static let absurdDistance = 50_000.0
    /// The shortest length at which a car is recognisable, in pixels.
    private static let leastLength = 2.0

    /// Returns a warning for each driver that is implausibly far away, or that lacks the altitudes that
    /// `placement.ground` needs.
    package func warnings(during range: ClosedRange<Instant>) -> [Note] {
        drivers.compactMap { driver in
            guard let (rider, pose, _) = driver.firstMeeting(with: self.rider, during: range) else { return nil }
            let distance = rider.coordinate.distance(to: pose.coordinate)
            if distance > Self.absurdDistance {
                let swapped = Coordinate(latitude: pose.coordinate.longitude, longitude: pose.coordinate.latitude)
                let isSwap = swapped.map { rider.coordinate.distance(to: $0) < Self.absurdDistance } == true
                let cause =
                    isSwap ? "latitude and longitude seem to be swapped in its log or the rider's" : "check its log"
                return .warning("\(driver.name) is \((distance / 1000).fixed(0)) km from the camera; \(cause)")
            }
            guard let ground = settings.placement.ground, ground == .logged || ground == .path,
                rider.altitude == nil || (ground == .logged && pose.altitude == nil)
            else {
                return nil
            }
            let lacking = rider.altitude == nil ? "the rider" : driver.name
            return .warning(
                "placement.ground is \(ground.rawValue.quoted), but \(lacking) has no altitude, so it is flat")
        }
    }

    /// Explains why no car is visible at any of the given video times. Returns nil if a car is visible.
    package func whyNothingAppears(at times: [TimeSpan]) -> String? {
        let shown = drivers.indices.filter { drivers[$0].settings.isShown && drivers[$0].settings.opacity > 0 }
        // A scene with gauges and no drivers is a valid overlay, so it needs no warning.
        if drivers.isEmpty, !settings.hud.gauges.isEmpty { return nil }
        if shown.isEmpty {
            return drivers.isEmpty
                ? "the scene has no driver; add one with --driver or driver.NAME.log"
                : "every driver is hidden by driver.NAME.show or driver.NAME.opacity"
        }
        var nearest: (name: String, car: PlacedCar)?
        var isRiderKnown = false
        for time in times {
            let placement = placement(at: time)
            isRiderKnown = isRiderKnown || placement.camera.position != nil
            for driver in shown.map({ placement.drivers[$0] }) {
                guard let car = driver.car else { continue }
                let length = placement.camera.lens.focal.x * car.shape.length * car.scale / car.ground.length
                if car.visibility == .visible, car.fade > 0, length >= Self.leastLength { return nil }
                if nearest.map({ car.closeness < $0.car.closeness }) ?? true { nearest = (driver.name, car) }
            }
        }
        guard let (name, car) = nearest else {
            let who = isRiderKnown ? "no driver has a fix" : "the rider has no fix"
            return "\(who) at these times; `curbside inspect` shows the scene's times on one line"
        }
        let distance = car.distance < 10_000 ? "\(car.distance.fixed(0)) m" : "\((car.distance / 1000).fixed(0)) km"
        let aim = "check camera.heading, camera.yaw and video.offset"
        if car.distance > Self.absurdDistance { return "\(name) is too far away, at \(distance); check its log" }
        if car.fade == 0 { return "the camera is inside \(name); give it an offset, or another log than the rider's" }
        switch car.visibility {
        case .visible: return "\(name) is too small to see at \(distance); set scale.rule = \"legible\""
        case .offscreen: return "\(name) stays outside the picture, \(distance) away; \(aim)"
        case .behind: return "\(name) stays behind the camera, \(distance) away; \(aim)"
        }
    }
}

extension Driver {
    /// Returns the poses of the rider and of this driver, at the first time when both have a fix.
    package func firstMeeting(with rider: any Trajectory, during range: ClosedRange<Instant>) -> (
        rider: VehicleState, driver: VehicleState, instant: Instant
    )? {
        let length = range.upperBound - range.lowerBound
        return (0...500).lazy.compactMap { step in
            let instant = range.lowerBound + length * (Double(step) / 500)
            guard let own = rider.whereabouts(at: instant).pose else { return nil }
            return whereabouts(at: instant).pose.map { (own, $0, instant) }
        }.first
    }
}

extension PlacedCar {
    /// A sort key that ranks cars by visibility and then by distance. The car that is closest to being seen sorts
    /// first.
    fileprivate var closeness: (Int, Double) {
        (visibility == .visible ? 0 : visibility == .offscreen ? 1 : 2, distance)
    }
}
