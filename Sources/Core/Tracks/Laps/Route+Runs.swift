import Geometry
import Support

// Runs from a start line to a separate finish, as in a hill climb or an autocross.
extension Route {
    /// If no finish is given, a run ends at the last point where the car has at least this fraction of the run's usual
    /// speed.
    private static let finishingPace = 0.75
    /// At most this many places are tried as the start of runs, which keeps the cost linear in the number of stops.
    private static let mostStarts = 32

    /// Returns every crossing at which a run begins, and the runs that reach the finish.
    func runs(from start: TimingLine, to finish: TimingLine) -> (starts: [Crossing], runs: [Round]) {
        let ends = crossings(of: finish)
        func finishes(after crossing: Crossing, until limit: Instant) -> ArraySlice<Crossing> {
            let later = ends[ends.partitionPoint { $0.odometer > crossing.odometer + Laps.shortestLap }...]
            return later.prefix { $0.arrival <= limit }
        }
        var starts: [Crossing] = []
        for crossing in crossings(of: start) where crossing.departure != nil {
            // A course may cross its own start line again partway through a run. Such a crossing does not begin a new
            // run.
            if let open = starts.last, !crossing.isStanding, finishes(after: open, until: crossing.end).isEmpty,
                summary(of: open.end...max(open.end, crossing.end)).isUnbroken,
                open.isStanding || abs(crossing.aside) > abs(open.aside) + Self.trackReach
            {
                continue
            }
            starts.append(crossing)
        }
        let limits = starts.dropFirst().map(\.end) + [track.range.upperBound]
        let runs: [Round] = zip(starts, limits).compactMap { start, limit in
            // A course may also pass near the finish earlier in the run, so only a pass close to the line's middle
            // counts.
            let passed = finishes(after: start, until: limit)
            let closest = passed.map { abs($0.aside) }.min() ?? 0
            return passed.first { abs($0.aside) < closest + Self.trackReach / 2 }.flatMap { Round(start, $0) }
        }
        return (starts, runs)
    }

    /// The start and finish lines, each with the direction in which it is driven. Cars return down a hill by the same
    /// road, so the directions are taken from the quickest trip from start to finish.
    func lines(from start: Coordinate, to finish: Coordinate) -> (start: TimingLine, finish: TimingLine)? {
        let starts = approaches(to: start)
        let runs: [(from: Pass, to: Pass)] = approaches(to: finish).compactMap { end in
            let earlier = starts[..<starts.partitionPoint { $0.odometer >= end.odometer - Laps.shortestLap }]
            return earlier.last.map { ($0, end) }
        }
        // A course may pass near a line without crossing it there, so only the closest passes are kept.
        let closest = runs.map { abs($0.from.aside) + abs($0.to.aside) }.min() ?? 0
        let direct = runs.filter { abs($0.from.aside) + abs($0.to.aside) <= closest + Self.trackReach }
        guard let run = direct.min(by: { $0.to.time - $0.from.time < $1.to.time - $1.from.time }) else { return nil }
        // The quickest trip may begin where the course passes near the start again in mid-run. In that case, use the
        // run's standing start for the start line's direction.
        let launches = Set(stops.map(\.end))
        let launch = starts.last { $0.time <= run.from.time && launches.contains($0.time) }
        let first = launch.flatMap { abs($0.aside) < abs(run.from.aside) + Self.trackReach ? $0 : nil } ?? run.from
        let isSameRun = summary(of: first.time...run.to.time).stood < Laps.shortestWait
        return (
            TimingLine(place: start, course: .bearing(of: (isSameRun ? first : run.from).velocity)),
            TimingLine(place: finish, course: .bearing(of: run.to.velocity))
        )
    }

    /// Detects the start and finish lines of runs that all begin from a standstill at one place. Returns nil if there
    /// are fewer than two such runs. The runs must also make up over a third of the distance driven from the first run
    /// to the last.
    var foundRuns: (start: TimingLine, finish: TimingLine)? {
        typealias Leg = (stop: Stop, direction: Vector2, end: Double, seconds: Double)
        // A leg runs from one stop to the next. `seconds` is the time taken for its first `Laps.shortestLap` metres.
        let legs: [Leg] = stops.indices.compactMap { index in
            let (stop, next) = (stops[index], index + 1 < stops.count ? stops[index + 1].odometer : length)
            let end = min(next, unbroken(around: point(at: stop.end)).last.odometer)
            guard end - stop.odometer > 2 * Laps.shortestLap else { return nil }
            let seconds = (point(atOdometer: stop.odometer + Laps.shortestLap).time - stop.end).seconds
            return (stop, departure(from: stop).normalized, end, seconds)
        }
        // The car also stops in the paddock and in the queue, but it accelerates hardest from the start line.
        for example in legs.sorted(by: { $0.seconds < $1.seconds }).prefix(Self.mostStarts) {
            let alike = legs.filter {
                ($0.stop.place - example.stop.place).length < 2 * Self.trackReach
                    && $0.direction.dot(example.direction) > 0.7
            }
            guard let first = alike.first, let last = alike.last, alike.count > 1,
                3 * alike.reduce(0, { $0 + $1.end - $1.stop.odometer }) > last.end - first.stop.odometer
            else { continue }
            // An abandoned run is much shorter than the rest, and is ignored. The finish is put at the farthest point
            // where all the other runs are still at speed.
            let lengths = alike.map { fastLength(from: $0.stop.odometer, to: $0.end) }
            let usual = lengths.median ?? 0
            guard let shortest = lengths.filter({ $0 > 0.9 * usual }).min(), shortest > 1.5 * Laps.shortestLap,
                let run = zip(alike, lengths).first(where: { $1 == usual })?.0
            else { continue }
            let end = point(atOdometer: run.stop.odometer + shortest)
            return (
                TimingLine(place: frame.coordinate(at: run.stop.place), course: .bearing(of: run.direction)),
                TimingLine(place: frame.coordinate(at: end.place), course: .bearing(of: direction(at: end)))
            )
        }
        return nil
    }

    /// The distance in metres from the odometer reading `start` to the last point where the car is still near its
    /// running pace.
    private func fastLength(from start: Double, to end: Double) -> Double {
        let step = Corridor.spacing
        let times = stride(from: start, to: end, by: step).map { point(atOdometer: $0).time }
        let speeds = zip(times, times.dropFirst()).map { step / max(($1 - $0).seconds, 1e-3) }
        // The upper quartile of the speeds is the run's pace, even if the leg includes a slow return that is as long as
        // the run.
        let pace = speeds.sorted()[speeds.count * 3 / 4]
        return Double(speeds.lastIndex { $0 >= Self.finishingPace * pace } ?? 0) * step
    }
}
