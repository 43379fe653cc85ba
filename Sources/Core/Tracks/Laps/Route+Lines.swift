import Geometry
import Support

// Finds the positions of a circuit's timing lines, and the direction in which each line is crossed.
extension Route {
    /// How many places are tried for a start line.
    private static let trials = 60
    /// Two passes are on the same road if the cosine of the angle between them exceeds this value, which corresponds to
    /// 20°. Most roads that cross each other meet at a larger angle.
    private static let sameCourse = 0.94

    /// A start line chosen automatically, by trying places along the route. The place that yields the most laps wins.
    /// Ties go to a place with no other road nearby, and then to the place where the car is fastest.
    var foundLine: TimingLine? {
        guard length > Laps.shortestLap else { return nil }
        var best: (line: TimingLine, score: (laps: Int, clearance: Int, speed: Double))?
        for trial in 1...Self.trials {
            // Stepping by the golden ratio spreads the trial places round the circuit, whatever the number of laps.
            let wanted = length * (Double(trial) * 0.618_034).truncatingRemainder(dividingBy: 1)
            let tried = point(atOdometer: wanted)
            let course = Angle.bearing(of: direction(at: tried))
            let line = TimingLine(place: frame.coordinate(at: tried.place), course: course)
            let all = passes(by: line.place, course: course, reach: Gate.halfWidth)
            let own = all.filter { abs($0.aside) < Self.trackReach && $0.velocity.dot(course.direction) > 2 }
            let lengths: [Double] = zip(own, own.dropFirst()).compactMap {
                let lap = summary(of: $0.time...$1.time)
                let isLap = lap.isUnbroken && lap.stood < Laps.longestStop && lap.length > Laps.shortestLap
                return isLap ? lap.length : nil
            }
            guard let usual = Laps.usual(lengths) else { continue }
            let speed = own.map(\.velocity.length).median ?? 0
            let score = (lengths.count { abs($0 / usual - 1) < 0.15 }, all.count > own.count * 3 / 2 ? 0 : 1, speed)
            if best.map({ score > $0.score }) ?? true { best = (line, score) }
        }
        return best?.line
    }

    /// The timing line that a timer's two points describe. The points may lie along the track or across it, so both
    /// interpretations are tested against the route.
    func line(of segment: TimerMarks.Segment) -> TimingLine? {
        let step = segment.second.offset(to: segment.first)
        guard step.length > 0.1 else { return line(at: segment.first) }
        let (along, middle) = (Angle.bearing(of: step), segment.second.moved(by: step / 2))
        let width = max(step.length / 2, Self.trackReach / 2)
        let readings = [
            (TimingLine(place: segment.first, course: along), Self.trackReach),
            (TimingLine(place: segment.first, course: along).reversed, Self.trackReach),
            (TimingLine(place: middle, course: (along + .degrees(90)).positive), width),
            (TimingLine(place: middle, course: (along - .degrees(90)).positive), width),
        ]
        // Another part of the circuit may cross a wrongly interpreted line just as often. So passes closer to the
        // line's middle get more weight.
        let fits: [Double] = readings.map { line, reach in
            let square = passes(by: line.place, course: line.course, reach: reach)
                .filter { $0.velocity.normalized.dot(line.course.direction) > 0.7 }
            return square.reduce(0) { $0 + 1 / (1 + abs($1.aside) / 5) }
        }
        guard let best = fits.max(), best > 0, let index = fits.firstIndex(of: best) else { return nil }
        return readings[index].0
    }

    /// The timing line through `place`. It is perpendicular to the road that passes the place most closely and most
    /// often. Nil if the route never comes near the place.
    func line(at place: Coordinate) -> TimingLine? {
        let all = approaches(to: place)
        /// The weighted sum of the directions of all passes that are nearly parallel to `pass`. The weight is 1 for a
        /// pass through the point, and a quarter for a pass 3 m away.
        func support(_ pass: Pass) -> Vector2 {
            all.filter { $0.velocity.normalized.dot(pass.velocity.normalized) > Self.sameCourse }.reduce(.zero) {
                let distance = 1 + abs($1.aside) / 3
                return $0 + $1.velocity.normalized / (distance * distance)
            }
        }
        let closest = all.sorted { abs($0.aside) < abs($1.aside) }.prefix(Self.trials)
        return closest.map(support).max { $0.length < $1.length }.map {
            TimingLine(place: place, course: .bearing(of: $0))
        }
    }

    /// The car's closest approaches to `place`, and its departures from stops near that place, in order of time. Each
    /// velocity's direction is measured over several metres, so that it follows the road even at very low speed.
    func approaches(to place: Coordinate) -> [Pass] {
        let centre = frame.offset(to: place)
        let passing = passes(by: place, course: nil, reach: Gate.halfWidth).map {
            Pass(
                time: $0.time, odometer: $0.odometer, aside: $0.aside,
                velocity: direction(at: point(at: $0.time)) * $0.velocity.length)
        }
        let leaving: [Pass] = stops.filter { ($0.place - centre).length < Gate.halfWidth }.compactMap { stop in
            let (move, offset) = (departure(from: stop), stop.place - centre)
            guard move.length > Self.launchLength / 2, TimingLine.waitingZone.contains(offset.dot(move.normalized))
            else { return nil }
            return Pass(
                time: stop.end, odometer: stop.odometer, aside: offset.cross(move.normalized), velocity: move.normalized
            )
        }
        return (passing + leaving).sorted { $0.time < $1.time }
    }

    /// Estimates the timing line from the car's positions at `times`, when a timer recorded its marks. Only the half of
    /// the marks with the highest speeds is used, because slow marks may be in the pit lane.
    func line(through times: [Instant]) -> TimingLine? {
        let all = times.compactMap { time in motion(at: time).map { (time: time, speed: $0.velocity.length) } }
        let fast = all.sorted { $0.speed > $1.speed }.prefix((all.count + 1) / 2).map { point(at: $0.time) }
        guard let east = fast.map(\.place.x).median, let north = fast.map(\.place.y).median else { return nil }
        // Some laps may run the other way round, so each direction is turned to agree with the first.
        let directions = fast.map(direction(at:))
        let heading = directions.reduce(Vector2.zero) { $0 + ($1.dot(directions[0]) < 0 ? -$1 : $1) }
        return TimingLine(place: frame.coordinate(at: Vector2(east, north)), course: .bearing(of: heading))
    }
}
