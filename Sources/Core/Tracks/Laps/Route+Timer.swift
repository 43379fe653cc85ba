import Geometry
import Support

// Finds laps from the marks that a lap timer recorded.
extension Route {
    /// If a timer's laps end more than this many metres from where they begin, the course has a separate finish.
    private static let finishDistance = 60.0
    /// A mark more than this many metres from the timer's line is not a crossing. Such a mark only records where the
    /// timer was switched on or off.
    private static let markReach = 100.0
    /// If a file begins faster than this, in metres a second, it is assumed to be cut from a longer log, probably at
    /// the start line.
    private static let flyingSpeed = 5.0

    /// The crossings and rounds that the timer's marks give. Nil if no line can be located from the marks.
    func timing(by spans: [TimerMarks.Span]) -> LineTiming? {
        let starts = spans.filter(\.isStartMarked).map(\.range.lowerBound)
        let ends = spans.filter(\.isEndMarked).map(\.range.upperBound)
        // A file that contains only one lap has no marks. But it begins with the car moving across the line, so its
        // start locates the line.
        let flying = spans.map(\.range.lowerBound).filter { motion(at: $0)?.velocity.length ?? 0 > Self.flyingSpeed }
        guard let line = line(through: starts) ?? line(through: ends) ?? line(through: flying) else { return nil }
        let finish = self.line(through: ends).flatMap {
            $0.place.distance(to: line.place) > Self.finishDistance ? $0 : nil
        }
        let misses = starts.compactMap(motion).map { abs(line.offset(to: $0.place).ahead) }
        let scatter = 2 * min(misses.median ?? 0, 20)
        let waits = crossings(of: line).filter { $0.isStanding && abs($0.aside) < Self.trackReach }

        /// The crossing of `line` at `time`. Nil if the car is not on the line at that time.
        func crossing(of line: TimingLine, at time: Instant, isMarked: Bool) -> Crossing? {
            guard let (place, velocity) = motion(at: time) else { return nil }
            let (here, (aside, ahead)) = (point(at: time), line.offset(to: place))
            let isReversed = finish == nil && direction(at: here).dot(line.course.direction) < -0.7
            var crossing = Crossing(
                arrival: time, departure: time, isReversed: isReversed, odometer: here.odometer,
                aside: isReversed ? -aside : aside, speed: velocity.length)
            // A car that creeps up to the line can start the timer early. The wait at the line is left out of both
            // laps.
            let zone = TimingLine.waitingZone.upperBound
            if let wait = waits[waits.partitionPoint { $0.odometer > here.odometer - zone }...].first,
                wait.odometer < here.odometer + zone
            {
                if (time - wait.arrival).seconds > Laps.shortestWait { crossing.arrival = wait.arrival }
                crossing.departure = max(time, wait.end)
                (crossing.isStanding, crossing.isReversed) = (true, false)
                return crossing
            }
            if isMarked { return line.place.distance(to: place) < Self.markReach ? crossing : nil }
            let reach = 3 + scatter + velocity.length * min(track.usualInterval.seconds, 0.2)
            let isOn = abs(ahead) < reach && abs(aside) < Gate.halfWidth && velocity.dot(line.course.direction) > 1
            return isOn ? crossing : nil
        }
        var (crossings, rounds) = ([Instant: Crossing](), [Round]())
        for span in spans {
            let opening = crossing(of: line, at: span.range.lowerBound, isMarked: span.isStartMarked)
            let closing = crossing(of: finish ?? line, at: span.range.upperBound, isMarked: span.isEndMarked)
            if let closing, finish == nil, span.isEndMarked { crossings[closing.end] = closing }
            guard let opening else { continue }
            crossings[opening.end] = opening
            if let closing, let round = Round(opening, closing) { rounds.append(round) }
        }
        // Without marks, a span may be a whole session that happens to end where it began. So a span is not a lap if
        // the car also passes the line in the middle of it.
        if starts.isEmpty, ends.isEmpty {
            let passes = passes(by: line.place, course: line.course, reach: Self.trackReach).map(\.time)
            let margin = TimeSpan.seconds(5)
            rounds.removeAll { round in
                let next = passes[passes.partitionPoint { $0 > round.span.lowerBound + margin }...].first
                return next.map { $0 < round.span.upperBound - margin } ?? false
            }
            if rounds.isEmpty { return nil }
        }
        return LineTiming(
            line: line, finish: finish, crossings: crossings.values.sorted { $0.end < $1.end }, rounds: rounds)
    }
}
