import Geometry
import Settings
import Support
import Tracks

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

    private static let legLimit = 4096

    private let rules: Rules
    private var filter: FixFilter
    private var estimate: MotionEstimate?
    /// The recent glides, oldest first. If no newer glide has begun by a glide's `expiry`, the signal is lost.
    private var glides: [(glide: Glide, expiry: Instant)] = []
    private var lastTime: Instant?
    /// A moving average of the time between fixes, in seconds.
    private var interval = 1.0
    /// The position at which the course was last measured.
    private var waypoint: Coordinate?
    private var compass: Angle?
    private var wasJump = false
    private var trace = ThinnedLine()

    package init(_ rules: Rules) { (self.rules, filter) = (rules, FixFilter(rules.filter)) }

    package var outline: [[Coordinate]] { trace.stretches }
    var lackedDeclination: Bool { filter.lackedDeclination }
    var legCount: Int { glides.count }

    package func whereabouts(at time: Instant) -> Whereabouts {
        guard let (glide, expiry) = entry(at: time) else { return .waiting }
        return time > expiry && !rules.staysPut ? .lost : .at(glide.state(at: time).pose)
    }

    /// The direction that the vehicle faces. It keeps its last value while the signal is lost, and is nil until a
    /// heading or a course is known.
    package func attitude(at time: Instant, along direction: TravelAttitude.Direction) -> Attitude? {
        guard let state = entry(at: time)?.glide.state(at: time) else { return nil }
        if direction == .course { return state.pose.course.map { Attitude(heading: $0) } }
        return state.pose.heading.map { Attitude(heading: $0, pitch: state.pitch, roll: state.roll) }
    }

    /// Adds a fix, or returns the reason that it was dropped. `arrival` must not be earlier than in the previous call.
    package mutating func add(_ fix: Fix, at arrival: Instant) -> DropCause? {
        if abs((arrival - fix.time).seconds) > rules.filter.age { return fix.time < arrival ? .stale : .early }
        if let lastTime, fix.time <= lastTime { return .outOfOrder }
        guard filter.isAccurate(fix) else { return .inaccurate }
        var last = glides.last.flatMap { arrival <= $0.expiry || rules.staysPut ? $0.glide : nil }
        if last != nil, !rules.staysPut, estimate?.admits(fix) == false {
            // One impossible jump is dropped as a glitch. Two in a row mean that the estimate is wrong, so it restarts.
            wasJump.toggle()
            if wasJump { return .jump }
            last = nil
        }
        if last != nil, let lastTime { interval = interval.mixed(with: (fix.time - lastTime).seconds, 0.3) }
        (lastTime, wasJump) = (fix.time, false)
        if last == nil { (estimate, waypoint) = (nil, nil) }

        let placed = place(fix, after: last)
        if estimate == nil { estimate = MotionEstimate(placed) } else { estimate?.add(placed) }
        guard let estimate else { return nil }
        let glide = glide(to: target(placed, estimate, after: last), estimate, after: last, from: arrival)
        glides.append((glide, arrival + .seconds(rules.filter.gap)))
        let forgotten = glides.partitionPoint { $0.glide.start > arrival - rules.memory } - 1
        glides.removeFirst(max(forgotten, glides.count - Self.legLimit, 0))
        trace.add(placed.coordinate, afterGap: last == nil)
        return nil
    }

    private func entry(at time: Instant) -> (glide: Glide, expiry: Instant)? {
        let next = glides.partitionPoint { $0.glide.start > time }
        return next > 0 ? glides[next - 1] : nil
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
        var pose = VehicleState(coordinate: rules.placement.motion == .smooth ? estimate.coordinate : fix.coordinate)
        (pose.altitude, pose.accuracy) = (fix.altitude ?? old?.pose.altitude, fix.accuracy)
        // Below a walking pace, velocity is mostly the receiver's noise.
        pose.speed = estimate.velocity.length > 0.7 ? estimate.velocity.length : 0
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
            if let logged = fix.course, fix.speed ?? estimate.velocity.length > 0.7 {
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
        case .smooth:
            Glide(
                start: start, target: target, glide: interval.clamped(to: 0.25...1),
                prediction: (estimate, reach: (2 * interval).clamped(to: 1.5...4)), after: last)
        }
    }
}
