import Geometry
import Support

// Where a circuit's lines lie, and which way they are driven.
extension Route {
    /// How many places are tried for a start line.
    private static let trials = 60
    /// Metres to either side: a track's width and a receiver's error, but not the pit lane.
    static let trackReach = 10.0

    /// A line on the route's own loop: where it gives the most laps, no other road comes near, and the car is fastest.
    var foundLine: TimingLine? {
        guard let total = points.last?.odometer, total > 2 * Crossings.shortestLap else { return nil }
        var best: (line: TimingLine, score: (laps: Int, clearance: Int, speed: Double))?
        for trial in 1...Self.trials {
            // Steps of the golden ratio never fall into step with the laps.
            let wanted = total * (Double(trial) * 0.618_034).truncatingRemainder(dividingBy: 1)
            let index = min(points.partitionPoint { $0.odometer >= wanted }, points.count - 1)
            let course = Angle.bearing(of: direction(at: index))
            let line = TimingLine(place: frame.coordinate(at: points[index].place), course: course)
            let all = passes(by: line.place, course: course, reach: Gate.halfWidth)
            let own = all.filter { abs($0.aside) < Self.trackReach && $0.velocity.dot(course.direction) > 2 }
            let lengths: [Double] = zip(own, own.dropFirst()).compactMap {
                let lap = summary(of: $0.time...$1.time)
                let isLap = lap.isUnbroken && lap.stood < Laps.longestStop && lap.length > Crossings.shortestLap
                return isLap ? lap.length : nil
            }
            guard let usual = Laps.usual(lengths) else { continue }
            let speed = own.map(\.velocity.length).median ?? 0
            let score = (lengths.count { abs($0 / usual - 1) < 0.15 }, all.count > own.count * 3 / 2 ? 0 : 1, speed)
            if best.map({ score > $0.score }) ?? true { best = (line, score) }
        }
        return best?.line
    }

    /// The line that a timer's two points stand for. The route tells whether they lie along the track or across it.
    func line(of segment: TimerMarks.Segment) -> TimingLine? {
        let step = segment.second.offset(to: segment.first)
        guard step.length > 0.1 else {
            let nearest = passes(by: segment.first, course: nil, reach: Gate.halfWidth).min {
                abs($0.aside) < abs($1.aside)
            }
            return nearest.map { TimingLine(place: segment.first, course: .bearing(of: $0.velocity)) }
        }
        let (along, middle) = (Angle.bearing(of: step), segment.second.moved(by: step / 2))
        let width = max(step.length / 2, Self.trackReach / 2)
        let readings = [
            (TimingLine(place: segment.first, course: along), Self.trackReach),
            (TimingLine(place: middle, course: (along + .degrees(90)).positive), width),
            (TimingLine(place: middle, course: (along - .degrees(90)).positive), width),
        ]
        // Another part of the circuit may fit too, as often, but not as closely.
        let fits: [Double] = readings.map { line, reach in
            let square = passes(by: line.place, course: line.course, reach: reach)
                .filter { $0.velocity.normalized.dot(line.course.direction) > 0.7 }
            return square.reduce(0) { $0 + 1 / (1 + abs($1.aside) / 5) }
        }
        guard let best = fits.max(), best > 0, let index = fits.firstIndex(of: best) else { return nil }
        return readings[index].0
    }

    /// The ways that a start and a separate finish are driven. Cars come back down a hill by the same road, so it is
    /// the quickest passage from the one to the other that tells.
    func courses(from start: Coordinate, to finish: Coordinate) -> (start: Angle, finish: Angle)? {
        let starts = passes(by: start, course: nil, reach: Gate.halfWidth)
        let ends = passes(by: finish, course: nil, reach: Gate.halfWidth)
        let runs: [(from: Pass, to: Pass)] = ends.compactMap { end in
            starts.last { end.odometer - $0.odometer > Crossings.shortestLap }.map { ($0, end) }
        }
        // A course may wind past a line before it comes to it.
        let closest = runs.map { abs($0.from.aside) + abs($0.to.aside) }.min() ?? 0
        let direct = runs.filter { abs($0.from.aside) + abs($0.to.aside) <= closest + Self.trackReach }
        return direct.min { $0.to.time - $0.from.time < $1.to.time - $1.from.time }
            .map { (.bearing(of: $0.from.velocity), .bearing(of: $0.to.velocity)) }
    }

    /// The line on which a timer set its marks. Those in the pit lane are slow, so the faster half counts.
    func line(through times: [Instant]) -> TimingLine? {
        let all = times.compactMap(motion).sorted { $0.velocity.length > $1.velocity.length }
        let fast = all.prefix((all.count + 1) / 2)
        let places = fast.map { frame.offset(to: $0.place) }
        guard let east = places.map(\.x).median, let north = places.map(\.y).median else { return nil }
        let heading = fast.reduce(Vector2.zero) { $0 + $1.velocity }
        return TimingLine(place: frame.coordinate(at: Vector2(east, north)), course: .bearing(of: heading))
    }
}
