import Foundation
import Geometry
import Settings
import Support

/// The motion that a log or an excerpt describes. `placement.motion` selects how it is interpolated between fixes.
package struct LoggedTrajectory: Trajectory {
    struct Knot: Sendable {
        let time: Instant
        /// Earth-centred position, velocity and acceleration.
        var state: Smoother.State
        /// The direction of travel. While the car is stationary, this keeps its value from the last knot at which the
        /// car moved.
        var course: Angle?
        var isMoving = false
        var odometer = 0.0
        var slope = Angle.zero
        var accuracy: Double?
        /// How the path from the previous knot to this one is interpolated. It is `unknown` across a gap.
        var approach = Approach.unknown
    }

    enum Approach: Sendable { case curve, line, unknown }

    package let track: Track
    /// The track's notes, followed by any notes from smoothing.
    package private(set) var notes: [Note]

    private(set) var knots: [Knot] = []
    private var altitudes: Series?
    private var headings: Series?
    private var tween: Tween?

    /// Only `filter.distance` is applied here. `Track` has already applied the other filters.
    package init(_ track: Track, placement: PlacementSettings, filter settings: FilterSettings = FilterSettings()) {
        let placement = placement.ofWholeLog
        self.track = track
        notes = track.notes
        var outliers = 0
        for stretch in track.stretches {
            let fixes = Self.thinned(track.fixes[stretch], by: FixFilter(settings))
            let smoothed = SmoothedStretch(fixes)
            outliers += smoothed.outliers
            append(fixes, smoothed, isSmooth: placement.motion == .smooth)
        }
        altitudes = Series(track.fixes.compactMap { fix in fix.altitude.map { (fix.time, $0) } })
        headings = Series(angles: track.fixes.compactMap { fix in fix.heading.map { (fix.time, $0) } })
        if placement.motion == .smooth {
            altitudes = altitudes?.smoothed(typical: .init(value: 1, rate: 1, jerk: 0.05), allowance: 10)
            headings = headings?.smoothed(typical: .init(value: 0.03, rate: 1, jerk: 0.3), allowance: 0.7)
            if outliers > 0 {
                notes.append(.note("left out \(outliers.counted("fix", "fixes")) far off the smooth path"))
            }
        }
        holdCourses()
        measureSlopes()
        if placement.motion == .tween { tween = Tween(following: self, duration: .seconds(placement.tween)) }
    }

    /// The periods in which the position is known. They exclude the short extrapolation at each end of the track.
    package var coverage: [ClosedRange<Instant>] {
        pieces.map { knots[$0.lowerBound].time...knots[$0.upperBound - 1].time }
    }

    /// The pose at each fix that was kept.
    package var poses: some Sequence<VehicleState> { knots.lazy.compactMap { untweened(at: $0.time).pose } }

    /// The total distance driven, in metres.
    package var length: Double { knots[knots.count - 1].odometer }

    /// Whether the vehicle really moves. It is false for a parked vehicle whose logged position only drifts.
    package var travels: Bool {
        let reach = max(8, 2 * (knots.compactMap(\.accuracy).median ?? 0))
        return knots.contains { $0.isMoving && ($0.state.x - knots[0].state.x).length > reach }
    }

    /// The pose at the last fix at or before `time`. If `time` is earlier than all the fixes, the first fix is used.
    func lastKnownPose(at time: Instant) -> VehicleState? {
        untweened(at: knots[max(knots.partitionPoint { $0.time > time } - 1, 0)].time).pose
    }

    package var outline: [[Coordinate]] {
        let step = knots.count / 3000 + 1
        return pieces.map { piece in
            (Array(stride(from: piece.lowerBound, to: piece.upperBound - 1, by: step)) + [piece.upperBound - 1])
                .map { Coordinate(earthCentred: knots[$0].state.x) }
        }
    }

    package func whereabouts(at time: Instant) -> Whereabouts {
        track.isTimeless ? untweened(at: knots[0].time) : tween?.whereabouts(at: time) ?? untweened(at: time)
    }

    func untweened(at time: Instant) -> Whereabouts {
        let next = knots.partitionPoint { $0.time > time }
        guard next > 0, next < knots.count, knots[next].approach != .unknown else {
            // The track is extrapolated for one usual interval before its first fix and after its last, but not into a
            // gap.
            let end = knots[max(next - 1, 0)]
            let beyond = time - end.time
            let limit = next == 0 || next == knots.count ? track.usualInterval : .zero
            guard abs(beyond.microseconds) <= limit.microseconds else { return next == 0 ? .waiting : .lost }
            var pose = pose(at: time, point: end.state.x + end.state.y * beyond.seconds, from: end, to: end, share: 0)
            pose.speed = end.state.y.length
            pose.odometer += pose.speed * beyond.seconds
            return .at(pose)
        }
        let (from, to) = (knots[next - 1], knots[next])
        let (elapsed, duration) = ((time - from.time).seconds, (to.time - from.time).seconds)
        let chord = to.state.x - from.state.x
        let (point, velocity) =
            to.approach == .curve
            ? Smoother.between(from.state, to.state, elapsed: elapsed, duration: duration)
            : (from.state.x + chord * (elapsed / duration), chord / duration)
        var pose = pose(at: time, point: point, from: from, to: to, share: elapsed / duration)
        pose.speed = velocity.length
        if from.isMoving, to.isMoving, let held = pose.course {
            let travel = Angle.bearing(of: LocalFrame(origin: pose.coordinate).horizontal(velocity))
            // The direction of a straight segment jumps at each fix, and is noisy if the segment is short. So it gets
            // less weight near a fix and on short segments.
            let trust =
                to.approach == .curve
                ? pose.speed.smoothStep(from: 0.2, to: 0.6)
                : min(elapsed, duration - elapsed).smoothStep(from: 0, to: min(0.5, duration / 2))
                    * chord.length.smoothStep(from: 2, to: 4)
            pose.course = held.mixed(with: travel, trust).positive
            pose.heading = loggedHeading(at: time) ?? pose.course
        }
        return .at(pose)
    }

    /// The logged compass heading at `time`. Nil if the log has no heading near that time, unless there is no course to
    /// use instead.
    package func loggedHeading(at time: Instant) -> Angle? {
        guard let headings else { return nil }
        let isNear = headings.hasSample(near: time, reach: max(track.usualInterval * 2, .seconds(5)))
        return isNear || knots[0].course == nil ? Angle.radians(headings.value(at: time)).positive : nil
    }

    private var pieces: [Range<Int>] { knots.runs { $1.approach != .unknown } }

    private func pose(at time: Instant, point: Vector3, from: Knot, to: Knot, share: Double) -> VehicleState {
        var pose = VehicleState(coordinate: Coordinate(earthCentred: point))
        pose.altitude = altitudes?.value(at: time)
        pose.course = from.course.map { $0.mixed(with: to.course ?? $0, share).positive }
        pose.heading = loggedHeading(at: time) ?? pose.course
        pose.slope = from.slope.mixed(with: to.slope, share)
        pose.odometer = from.odometer.mixed(with: to.odometer, share)
        pose.accuracy = from.accuracy.map { $0.mixed(with: to.accuracy ?? $0, share) }
        return pose
    }
}

// Building the knots.
extension LoggedTrajectory {
    /// If the position changes by less than this many metres across a gap, the car is assumed to have been parked while
    /// its logger was paused.
    private static let standingReach = 20.0
    /// The slope at a knot is measured over this many metres before and after it.
    private static let slopeReach = 8.0

    /// Removes the fixes that `filter.distance` ignores. If the last fix is ignored, its time is kept with the last
    /// accepted position, so that the stretch's duration does not change.
    private static func thinned(_ fixes: ArraySlice<Fix>, by filter: FixFilter) -> [Fix] {
        var filter = filter
        var kept: [Fix] = []
        var held: Fix?
        for fix in fixes {
            if filter.hasMoved(fix) {
                // After a long stop, keep the time of the last ignored fix. Otherwise the move would be spread over the
                // whole stop.
                if let held, let last = kept.last, held.time - last.time > .seconds(5) { kept.append(held) }
                kept.append(fix)
                held = nil
            } else if let last = kept.last {
                held = fix
                held?.coordinate = last.coordinate
            }
        }
        return kept + [held].compactMap { $0 }
    }

    private mutating func append(_ fixes: [Fix], _ smoothed: SmoothedStretch, isSmooth: Bool) {
        let movingSpeed = (0.2 + smoothed.jitter).clamped(to: 0.2...1)
        for (index, fix) in fixes.enumerated() {
            var knot = Knot(time: fix.time, state: smoothed.states[index], accuracy: fix.accuracy)
            let velocity = LocalFrame(origin: fix.coordinate).horizontal(knot.state.y)
            knot.isMoving = velocity.length > movingSpeed
            knot.course = knot.isMoving ? .bearing(of: velocity) : track.isTimeless ? fix.course : nil
            if !isSmooth { knot.state.x = fix.coordinate.earthCentred }
            if let last = knots.last {
                let step = (knot.state.x - last.state.x).length
                let stood = step < Self.standingReach && min(last.state.y.length, velocity.length) < 3
                knot.approach = index > 0 ? (isSmooth ? .curve : .line) : stood ? .line : .unknown
                let stillPinned = knot.state.y == .zero && last.state.y == .zero && step < Self.standingReach
                knot.odometer = last.odometer + (knot.approach == .unknown || stillPinned ? 0 : step)
            }
            knots.append(knot)
        }
    }

    private mutating func holdCourses() {
        var held = knots.lazy.compactMap(\.course).first
        for index in knots.indices {
            held = knots[index].course ?? held
            knots[index].course = held
        }
    }

    private mutating func measureSlopes() {
        guard let altitudes else { return }
        let heights = knots.map { altitudes.value(at: $0.time) }
        for piece in pieces {
            var (low, high) = (piece.lowerBound, piece.lowerBound)
            for index in piece {
                let here = knots[index].odometer
                while low < index, knots[low + 1].odometer <= here - Self.slopeReach { low += 1 }
                while high + 1 < piece.upperBound, knots[high].odometer < here + Self.slopeReach { high += 1 }
                let run = knots[high].odometer - knots[low].odometer
                // The slope is clamped to 0.35 radians (20°). Roads are not steeper, so a larger slope is noise in the
                // altitude.
                if run > 2 {
                    knots[index].slope = .radians(atan((heights[high] - heights[low]) / run).clamped(to: -0.35...0.35))
                }
            }
        }
    }
}
