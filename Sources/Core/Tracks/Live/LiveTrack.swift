import Geometry
import Settings
import Support

/// One rider's or driver's motion, estimated from the fixes received so far. It is a value type, so a copy is a
/// snapshot that a `Scene` can draw in the same way as a logged track. Only the recent past is kept, so its size is
/// bounded.
package struct LiveTrack: Trajectory {
    package struct Rules: Sendable {
        package var filter: FilterSettings
        package var placement: PlacementSettings
        /// How much history to keep. A trail, for example, needs past positions.
        package var memory = TimeSpan.seconds(5)
        /// Whether the subject is stationary. If so, it stays at its first good fix for the whole session.
        package var staysPut = false

        package init(filter: FilterSettings, placement: PlacementSettings) {
            (self.filter, self.placement) = (filter, placement)
        }
    }

    /// A position that repeats for less than this time may be stale. The slowest receivers update every two seconds,
    /// so a longer repeat means that the vehicle really stopped.
    package static let longestHold = TimeSpan.seconds(2.2)

    private static let legLimit = 4096
    /// Below this speed, in metres a second, a velocity is mostly the receiver's noise.
    private static let leastSpeed = 0.7
    /// Fixes that come at shorter intervals than this, and repeat a position, come faster than their receiver updates.
    private static let shortInterval = TimeSpan.seconds(0.5)

    private let rules: Rules
    private var filter: FixFilter
    private var estimate: MotionEstimate?
    /// One leg for each recent fix, oldest first.
    private(set) var legs: [Leg] = []
    private var lastTime: Instant?
    /// The last position that was reported, and the time of the first fix that reported it.
    private var reported: (place: Coordinate, since: Instant)?
    /// A moving average of the time between fixes, in seconds.
    private var interval = 1.0
    /// The position at which the course was last measured.
    private var waypoint: Coordinate?
    private var compass: Angle?
    private var wasJump = false
    private var trace = ThinnedLine()

    package init(_ rules: Rules) { (self.rules, filter) = (rules, FixFilter(rules.filter)) }

    package var outline: [[Coordinate]] { trace.stretches }
    package var lackedDeclination: Bool { filter.lackedDeclination }

    package func whereabouts(at time: Instant) -> Whereabouts { legs[...].whereabouts(at: time) }

    /// The direction that the vehicle faces. It keeps its last value while the signal is lost, and is nil until a
    /// heading or a course is known.
    package func attitude(at time: Instant, along direction: TravelAttitude.Direction) -> Attitude? {
        legs[...].attitude(at: time, along: direction)
    }

    /// Adds a fix, or returns the reason that it was dropped. If the clock was set back, the fix counts as arriving
    /// together with the previous one.
    package mutating func add(_ fix: Fix, at now: Instant) -> DropCause? {
        if abs((now - fix.time).seconds) > rules.filter.age { return fix.time < now ? .stale : .early }
        if let lastTime, fix.time <= lastTime { return .outOfOrder }
        guard filter.isAccurate(fix) else { return .inaccurate }
        let arrival = max(now, legs.last?.glide.start ?? now)
        var last = legs.last.flatMap { $0.lasts(until: arrival) ? $0.glide : nil }
        let isHeld = last != nil && isHeld(fix)
        if last != nil, !isHeld, !rules.staysPut, estimate?.admits(fix) == false {
            // One impossible jump is dropped as a glitch. Two in a row mean that the estimate is wrong, so it restarts.
            wasJump.toggle()
            if wasJump { return .jump }
            last = nil
        }
        if last != nil, let lastTime { interval = interval.mixed(with: (fix.time - lastTime).seconds, 0.3) }
        (lastTime, wasJump) = (fix.time, false)
        if reported?.place != fix.coordinate { reported = (fix.coordinate, fix.time) }
        if last == nil { (estimate, waypoint) = (nil, nil) }

        let placed = place(fix, after: last)
        if estimate == nil { estimate = MotionEstimate(placed) } else if !isHeld { estimate?.add(placed) }
        guard let estimate else { return nil }
        let glide = glide(to: target(placed, estimate, after: last), estimate, after: last, from: arrival)
        let expiry = rules.staysPut ? nil : arrival + .seconds(rules.filter.gap)
        legs.append(Leg(glide: glide, expiry: expiry, followsGap: last == nil))
        let forgotten = legs.partitionPoint { $0.glide.start > arrival - rules.memory } - 1
        legs.removeFirst(max(forgotten, legs.count - Self.legLimit, 0))
        trace.add(placed.coordinate, afterGap: last == nil)
        return nil
    }

    /// Whether the fix only repeats the receiver's last position, as when a phone sends a new compass heading. Taking
    /// such a position as a measurement would stop a moving car between updates.
    private func isHeld(_ fix: Fix) -> Bool {
        guard let reported, let lastTime, reported.place == fix.coordinate, fix.time - reported.since < Self.longestHold
        else { return false }
        return fix.speed.map { $0 > Self.leastSpeed } ?? (fix.time - lastTime < Self.shortInterval)
    }

    /// Returns the fix with its position replaced by the previous position, if the subject is set to be stationary or
    /// has not moved. Such a fix is not dropped, because it proves that the sender is still there and reports its
    /// heading.
    private mutating func place(_ fix: Fix, after last: Glide?) -> Fix {
        var placed = fix
        if rules.staysPut {
            (placed.coordinate, placed.speed) = (last?.target.pose.coordinate ?? fix.coordinate, 0)
        } else if !filter.hasMoved(fix), let kept = trace.last {
            (placed.coordinate, placed.speed) = (kept, nil)
        }
        return placed
    }

    private mutating func target(_ fix: Fix, _ estimate: MotionEstimate, after last: Glide?) -> Glide.State {
        let old = last?.target
        let isPredicted = [.smooth, .live].contains(rules.placement.motion)
        var pose = VehicleState(coordinate: isPredicted ? estimate.coordinate : fix.coordinate)
        (pose.altitude, pose.accuracy) = (fix.altitude ?? old?.pose.altitude, fix.accuracy)
        pose.speed = estimate.velocity.length > Self.leastSpeed ? estimate.velocity.length : 0
        pose.course = course(of: fix, estimate) ?? old?.pose.course
        if let heading = filter.trueHeading(of: fix) {
            // A compass reads exactly 0 until its first measurement.
            if compass != nil || heading != .zero { compass = heading }
        } else {
            compass = nil
        }
        pose.heading = compass ?? pose.course ?? old?.pose.heading
        if let old {
            let step = old.pose.coordinate.distance(to: pose.coordinate)
            pose.odometer = old.pose.odometer + (pose.speed > 0 ? step : 0)
            pose.slope = old.pose.slope
            if let low = old.pose.altitude, let high = pose.altitude, pose.speed > 2, step > 0 {
                // Altitudes are noisy, so the slope is averaged over about 40 m.
                pose.slope = pose.slope.mixed(
                    with: .radians(((high - low) / step).clamped(to: -1...1)), step / (step + 40))
            }
        }
        return Glide.State(pose: pose, pitch: fix.pitch ?? old?.pitch ?? .zero, roll: fix.roll ?? old?.roll ?? .zero)
    }

    /// The direction of travel, or nil while the vehicle moves too little for it to be measured.
    private mutating func course(of fix: Fix, _ estimate: MotionEstimate) -> Angle? {
        let moved = (waypoint ?? estimate.coordinate).offset(to: estimate.coordinate)
        let course: Angle? =
            if let logged = fix.course, fix.speed ?? estimate.velocity.length > Self.leastSpeed {
                logged.positive
            } else if estimate.velocity.length > 3 {
                .bearing(of: estimate.velocity)
            } else {
                moved.length > 5 ? .bearing(of: moved) : nil
            }
        if course != nil || waypoint == nil { waypoint = estimate.coordinate }
        return course
    }

    private func glide(to target: Glide.State, _ estimate: MotionEstimate, after last: Glide?, from start: Instant)
        -> Glide
    {
        switch rules.placement.motion {
        case .tween: Glide(start: start, target: target, glide: rules.placement.tween, prediction: nil, after: last)
        case .linear: Glide(start: start, target: target, glide: interval, prediction: nil, after: last)
        case .smooth, .live:
            // The angles must arrive before the next fix does. Otherwise each fix of a fast feed would restart the
            // blend at its slow beginning, and the heading would trail by seconds.
            Glide(
                start: start, target: target, glide: interval.clamped(to: 0.25...1), blend: min(interval, 1),
                prediction: (estimate, reach: (2 * interval).clamped(to: 1.5...4)), after: last)
        }
    }
}
