import Geometry
import Settings
import Support

/// The smoothed path of a whole log, stored as a point every few metres, and the places where the car stops. Laps are
/// found and timed on this path.
struct Route {
    struct Point {
        let time: Instant
        /// Metres east and north, in `frame`.
        let place: Vector2
        /// The metres driven so far. This excludes a stationary receiver's drift, and any movement during a gap in the
        /// log.
        let odometer: Double
        /// The total seconds for which the car has been stationary so far.
        let stood: Double
        /// The number of gaps in the log before this point.
        let losses: Int
    }

    /// One occasion on which the car drives past a place.
    struct Pass {
        let time: Instant
        let odometer: Double
        /// How far the car passes to the right of the place, in metres.
        let aside: Double
        /// The velocity, in metres a second east and north.
        let velocity: Vector2
    }

    /// A period during which the car stands still.
    struct Stop {
        let start: Instant
        var end: Instant
        /// The car's position at the end of the stop, in `frame`.
        var place: Vector2
        let odometer: Double
    }

    /// A pass within this many metres of a line's middle is on the track. This allows for the track's width and a
    /// receiver's error, but excludes the pit lane.
    static let trackReach = 10.0
    /// The distance between points, in metres. At this spacing, linear interpolation is accurate to about a
    /// millisecond.
    private static let spacing = 2.0
    /// If two fixes are more than this many seconds apart, extra points are sampled from the smoothed curve between
    /// them.
    private static let longestStep = 0.2
    /// Below this speed, in metres a second, the car is treated as stationary. The value lies between the speed of a
    /// receiver's drift and walking speed.
    static let standingSpeed = 0.8
    /// A log that begins or ends below these speeds, in metres a second, is taken to begin or end at a stop. The reason
    /// is that many loggers record only while the car moves.
    private static let edgeSpeed = (first: 2.0, last: 4.0)
    /// The shortest time that is treated as a stop. Anything shorter is only a dip in speed, as in a tight turn.
    private static let shortestStop = TimeSpan.seconds(0.8)

    let track: Track
    let frame: LocalFrame
    /// The points in order of time. There is at least one.
    private(set) var points: [Point] = []
    /// The stops, in order of time.
    private(set) var stops: [Stop] = []

    init(_ track: Track, settings: SceneSettings, partSize: Int) {
        self.track = track
        frame = LocalFrame(origin: track.fixes[track.fixes.count / 2].coordinate)
        var (stop, latest): (Stop?, Instant?)
        track.forEachSmoothedPart(settings: settings, partSize: partSize) { span, smoothed in
            let knots = smoothed.knots
            for (index, knot) in knots.enumerated() where span.contains(knot.time) {
                if let latest, knot.time <= latest { continue }
                latest = knot.time
                let isFirst = knot.approach == .unknown
                let isLast = index + 1 == knots.count || knots[index + 1].approach == .unknown
                if isFirst {
                    close(&stop, isAtEdge: true)
                } else {
                    let (from, interval) = (knots[index - 1].time, knot.time - knots[index - 1].time)
                    let steps = (interval.seconds / Self.longestStep).rounded().integer(in: 1...20)
                    for time in (1..<steps).map({ from + interval * (Double($0) / Double(steps)) }) {
                        guard let pose = smoothed.untweened(at: time).pose else { continue }
                        add(pose.coordinate, at: time, isStanding: pose.speed < Self.standingSpeed, stop: &stop)
                    }
                }
                let limit = isFirst ? Self.edgeSpeed.first : isLast ? Self.edgeSpeed.last : Self.standingSpeed
                add(
                    Coordinate(earthCentred: knot.state.x), at: knot.time, isStanding: knot.state.y.length < limit,
                    isFirst: isFirst, isLast: isLast, stop: &stop)
            }
        }
        close(&stop, isAtEdge: true)
    }

    /// Adds the next sample of the motion. `isFirst` and `isLast` mark the ends of an unbroken piece of the log.
    private mutating func add(
        _ coordinate: Coordinate, at time: Instant, isStanding: Bool, isFirst: Bool = false, isLast: Bool = false,
        stop: inout Stop?
    ) {
        let place = frame.offset(to: coordinate)
        func append(_ place: Vector2, at time: Instant, hasStood: Bool) {
            let last = points.last ?? Point(time: time, place: place, odometer: 0, stood: 0, losses: -1)
            guard isFirst || time > last.time else { return }
            points.append(
                Point(
                    time: time, place: place,
                    odometer: last.odometer + (isFirst || hasStood ? 0 : (place - last.place).length),
                    stood: last.stood + (hasStood ? (time - last.time).seconds : 0),
                    losses: last.losses + (isFirst ? 1 : 0)))
        }
        if let ended = stop, !isStanding {
            append(ended.place, at: ended.end, hasStood: true)
            let first = points.partitionPoint { $0.time >= ended.start }
            close(&stop, isAtEdge: first == 0 || points[first - 1].losses != points[first].losses)
        }
        if stop != nil {
            stop?.end = time
            stop?.place = place
            if isLast { append(place, at: time, hasStood: true) }
        } else if isStanding || isFirst || isLast || (place - (points.last?.place ?? place)).length >= Self.spacing {
            append(place, at: time, hasStood: false)
            if isStanding { stop = Stop(start: time, end: time, place: place, odometer: points.last?.odometer ?? 0) }
        }
    }

    private mutating func close(_ stop: inout Stop?, isAtEdge: Bool) {
        if let stop, isAtEdge || stop.end - stop.start >= Self.shortestStop { stops.append(stop) }
        stop = nil
    }
}

// Looking up positions along the route.
extension Route {
    /// The total distance driven, in metres.
    var length: Double { points[points.count - 1].odometer }

    func point(at time: Instant) -> Point {
        let next = points.partitionPoint { $0.time > time }
        let (from, to) = (points[max(next - 1, 0)], points[min(next, points.count - 1)])
        return Self.mixed(
            from, to, to.time > from.time ? (time - from.time).seconds / (to.time - from.time).seconds : 0)
    }

    /// The point at an odometer reading. At a stop or a gap, several points have the same reading, and the last of them
    /// is returned.
    func point(atOdometer odometer: Double) -> Point {
        let next = points.partitionPoint { $0.odometer > odometer }
        let (from, to) = (points[max(next - 1, 0)], points[min(next, points.count - 1)])
        let step = to.odometer - from.odometer
        return Self.mixed(from, to, step > 0 ? (odometer - from.odometer) / step : 0)
    }

    /// The vector between two places on the route: from `behind` metres before `point` to `ahead` metres after it.
    /// Neither end extends across a gap in the log.
    func chord(at point: Point, behind: Double, ahead: Double) -> Vector2 {
        let known = unbroken(around: point)
        func place(_ odometer: Double) -> Vector2 {
            odometer < known.last.odometer
                ? self.point(atOdometer: max(odometer, known.first.odometer)).place : known.last.place
        }
        return (ahead > 0 ? place(point.odometer + ahead) : point.place)
            - (behind > 0 ? place(point.odometer - behind) : point.place)
    }

    /// The direction of travel at a point, as a unit vector. It is defined even where the car is stationary.
    func direction(at point: Point) -> Vector2 {
        chord(at: point, behind: Self.trackReach / 2, ahead: Self.trackReach / 2).normalized
    }

    /// The first and last points of the gap-free part of the log that contains `point`.
    func unbroken(around point: Point) -> (first: Point, last: Point) {
        let first = points.partitionPoint { $0.losses >= point.losses }
        return (points[first], points[points.partitionPoint { $0.losses > point.losses } - 1])
    }

    /// For a span of time: the metres driven, the seconds spent standing, and whether the log has no gap.
    func summary(of span: ClosedRange<Instant>) -> (length: Double, stood: Double, isUnbroken: Bool) {
        let (start, end) = (point(at: span.lowerBound), point(at: span.upperBound))
        let last = min(points.partitionPoint { $0.time >= span.upperBound }, points.count - 1)
        return (end.odometer - start.odometer, end.stood - start.stood, start.losses == points[last].losses)
    }

    /// The car's position at `time`, and its mean velocity over the second centred on that time. Nil in a gap, or
    /// outside the log.
    func motion(at time: Instant) -> (place: Coordinate, velocity: Vector2)? {
        // A timer's mark may fall just before the first fix or just after the last.
        let slack = TimeSpan.seconds(0.1)
        let (first, last) = unbroken(around: point(at: time + slack))
        guard first.time < last.time, (first.time - slack...last.time + slack).contains(time) else { return nil }
        func place(_ time: Instant) -> (time: Instant, place: Vector2) {
            let known = time.clamped(to: first.time...last.time)
            return (known, point(at: known).place)
        }
        let (early, late) = (place(time - .seconds(0.5)), place(time + .seconds(0.5)))
        let velocity = (late.place - early.place) / max((late.time - early.time).seconds, 1e-3)
        return (frame.coordinate(at: place(time).place), velocity)
    }

    /// Every crossing of the line through `place` that is perpendicular to `course`, within `reach` metres of the
    /// place. If `course` is nil, every closest approach to the place is returned instead, in any direction.
    func passes(by place: Coordinate, course: Angle?, reach: Double) -> [Pass] {
        let (centre, given) = (frame.offset(to: place), course?.direction)
        // How far a point is past the place. The result depends only on the point, so the two steps that share the
        // point agree, and no pass is missed between them.
        func ahead(_ point: Point) -> Double { (point.place - centre).dot(given ?? direction(at: point)) }
        var found: [Pass] = []
        for index in points.indices.dropFirst() {
            let (from, to) = (points[index - 1], points[index])
            let step = to.odometer - from.odometer
            guard step > 0, abs(from.place.x - centre.x) < reach + step, abs(from.place.y - centre.y) < reach + step
            else { continue }
            let (before, after) = (ahead(from), ahead(to))
            guard before < 0, after >= 0 else { continue }
            let (on, chord) = (Self.mixed(from, to, before / (before - after)), to.place - from.place)
            guard (on.place - centre).length < reach else { continue }
            found.append(
                Pass(
                    time: on.time, odometer: on.odometer, aside: (on.place - centre).cross(given ?? chord.normalized),
                    velocity: chord / (to.time - from.time).seconds))
        }
        return found
    }

    private static func mixed(_ from: Point, _ to: Point, _ share: Double) -> Point {
        Point(
            time: from.time + (to.time - from.time) * share, place: from.place.mixed(with: to.place, share),
            odometer: from.odometer.mixed(with: to.odometer, share), stood: from.stood.mixed(with: to.stood, share),
            losses: from.losses)
    }
}
