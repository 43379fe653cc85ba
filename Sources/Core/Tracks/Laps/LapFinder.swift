import Geometry
import Settings
import Support

/// Finds the laps of a whole log, on its own clock.
package struct LapFinder {
    private typealias Span = ClosedRange<Instant>

    private let route: Route
    private let marks: TimerMarks
    private let settings: SceneSettings

    /// Of `settings` it reads the lines, the placement and the filters.
    package init(_ track: Track, marks: TimerMarks = TimerMarks(), settings: SceneSettings) {
        (route, self.marks, self.settings) = (Route(track), marks, settings)
    }

    /// By `laps.line`, else the timer's marks, else the file's line, else the log's own loops. Nil when there is no line,
    /// or the log never crosses the stated one.
    package func laps() -> Laps? {
        if let stated = settings.lapLine { return laps(from: stated, to: settings.lapFinish, source: .stated) }
        var partial: Laps?
        for method in [lapsOfTimer, lapsOfFile, lapsOfLoops] {
            guard let laps = method() else { continue }
            if !laps.whole.isEmpty { return laps }
            partial = partial ?? laps
        }
        return partial
    }

    /// By the lines of another log, so that the laps of both start at one place.
    package func laps(sharing other: Laps) -> Laps? {
        laps(from: other.line, to: other.finish, source: other.source == .stated ? .stated : .shared)
    }

    private func lapsOfFile() -> Laps? {
        guard let line = marks.start.flatMap(route.line(of:)) else { return nil }
        let finish = marks.finish.flatMap(route.line(of:)).flatMap { $0.coincides(with: line) ? nil : $0 }
        return laps(from: line, to: finish, source: .file)
    }

    private func lapsOfLoops() -> Laps? { route.foundLine.flatMap { laps(from: $0, to: nil, source: .found) } }

    private func laps(from start: Coordinate, to finish: Coordinate?, source: Laps.Source) -> Laps? {
        guard let finish else {
            let itinerary = Itinerary(route.track, settings: settings, line: start)
            if let course = itinerary.crossings?.course {
                return circuit(TimingLine(place: start, course: course), itinerary, source: source)
            }
            // On a bend, a pass beside the point can slip between two fixes whose courses differ.
            return route.line(of: TimerMarks.Segment(start, start)).flatMap { laps(from: $0, to: nil, source: source) }
        }
        return route.courses(from: start, to: finish).flatMap {
            let end = TimingLine(place: finish, course: $0.finish)
            return laps(from: TimingLine(place: start, course: $0.start), to: end, source: source)
        }
    }

    private func laps(from line: TimingLine, to finish: TimingLine?, source: Laps.Source) -> Laps? {
        let itinerary = Itinerary(route.track, settings: settings, line: line.place, course: line.course)
        guard let starts = itinerary.crossings?.times, !starts.isEmpty else { return nil }
        guard let finish else { return circuit(line, itinerary, source: source) }
        let ends = Itinerary(route.track, settings: settings, line: finish.place, course: finish.course).crossings
        let closing = withoutOtherRoads(ends?.times ?? [], at: finish)
        let opening = withoutOtherRoads(starts, at: line)
        let runs: [Span] = zip(opening, opening.dropFirst() + [route.track.range.upperBound]).compactMap {
            start, next in
            closing.first { $0 > start && $0 <= next }.map { start...$0 }
        }
        return judged(runs, as: Laps(source: source, line: line, finish: finish, crossings: opening))
    }

    private func circuit(_ line: TimingLine, _ itinerary: Itinerary, source: Laps.Source) -> Laps {
        func spans(_ times: [Instant]) -> [Span] {
            zip(times, times.dropFirst()).map { $0...$1 }.filter(itinerary.covers)
        }
        let all = itinerary.crossings?.times ?? []
        let crossings = withoutOtherRoads(all, at: line)
        var laps = judged(spans(crossings), as: Laps(source: source, line: line, finish: nil, crossings: crossings))
        guard source == .stated else { return laps }
        // Scenes name laps of a stated line by counting every way round, so the numbers skip those that are no laps.
        let kept = Dictionary(laps.whole.map { ($0.start, $0) }) { first, _ in first }
        laps.whole = []
        for (number, span) in zip(1..., spans(all)) {
            let lap = kept[span.lowerBound]
            let numbered = Laps.Lap(
                number: number, start: span.lowerBound, duration: lap?.duration ?? span.upperBound - span.lowerBound,
                isThroughPits: lap?.isThroughPits ?? false)
            if lap == nil { laps.discarded.append(numbered) } else { laps.whole.append(numbered) }
        }
        return laps
    }

    /// On a tight circuit another straight runs the same way within the line's width. Unlike the pit lane, it is passed
    /// in the middle of a lap.
    private func withoutOtherRoads(_ times: [Instant], at line: TimingLine) -> [Instant] {
        let asides = times.map { route.motion(at: $0).map { line.offset(to: $0.place).aside } ?? 0 }
        guard let nearest = asides.min(by: { abs($0) < abs($1) }) else { return times }
        let own = zip(times, asides).filter { abs($1 - nearest) < Route.trackReach }.map(\.0)
        let lengths = zip(own, own.dropFirst()).map { route.summary(of: $0...$1).length }
        guard let usual = lengths.median, let circuit = lengths.filter({ $0 > usual / 3 }).min() else { return times }
        return times.filter { time in
            let next = own.partitionPoint { $0 >= time }
            if next < own.count, own[next] == time { return true }
            return own[max(next - 1, 0)..<min(next + 1, own.count)].allSatisfy { other in
                let between = route.summary(of: min(time, other)...max(time, other))
                return between.length > 0.85 * circuit || !between.isUnbroken || between.stood > Laps.longestStop
            }
        }
    }

    private func lapsOfTimer() -> Laps? {
        let spans = marks.spans
        let starts = spans.filter(\.isStartMarked).map(\.range.lowerBound)
        let ends = spans.filter(\.isEndMarked).map(\.range.upperBound)
        // A file of single laps has no mark between two, and begins on the line at speed.
        let flying = spans.map(\.range.lowerBound).filter { route.motion(at: $0)?.velocity.length ?? 0 > 5 }
        guard let line = route.line(through: starts) ?? route.line(through: ends) ?? route.line(through: flying) else {
            return nil
        }
        let finish = route.line(through: ends).flatMap { $0.place.distance(to: line.place) > 60 ? $0 : nil }
        let misses = starts.compactMap(route.motion).map { abs(line.offset(to: $0.place).ahead) }
        let scatter = 2 * min(misses.median ?? 0, 20)
        func isOn(_ line: TimingLine, _ time: Instant, isMarked: Bool) -> Bool {
            guard let (place, velocity) = route.motion(at: time) else { return false }
            let (aside, ahead) = line.offset(to: place)
            guard !isMarked else { return line.place.distance(to: place) < 100 }
            let reach = 3 + scatter + velocity.length * min(route.track.usualInterval.seconds, 0.2)
            return abs(ahead) < reach && abs(aside) < Gate.halfWidth && velocity.dot(line.course.direction) > 1
        }
        var (crossings, whole) = (Set<Instant>(), [Span]())
        for span in spans {
            let opens = isOn(line, span.range.lowerBound, isMarked: span.isStartMarked)
            let closes = isOn(finish ?? line, span.range.upperBound, isMarked: span.isEndMarked)
            if opens { crossings.insert(span.range.lowerBound) }
            if closes, finish == nil, span.isEndMarked { crossings.insert(span.range.upperBound) }
            if opens, closes { whole.append(span.range) }
        }
        // Where nothing is marked, the one span may be a whole session that happens to end where it began.
        if starts.isEmpty, ends.isEmpty {
            let passes = route.passes(by: line.place, course: line.course, reach: Route.trackReach).map(\.time)
            let margin = TimeSpan.seconds(5)
            whole.removeAll { span in passes.contains { $0 > span.lowerBound + margin && $0 < span.upperBound - margin }
            }
            if whole.isEmpty { return nil }
        }
        return judged(whole, as: Laps(source: .timer, line: line, finish: finish, crossings: crossings.sorted()))
    }

    /// Keeps the spans that are laps of the circuit, and marks those through the pits.
    private func judged(_ spans: [Span], as unfilled: Laps) -> Laps {
        var laps = unfilled
        laps.splits = marks.splits.compactMap(route.line(of:)).map(\.place)
        var driven: [(span: Span, length: Double, seconds: Double)] = spans.compactMap {
            let (length, stood, isUnbroken) = route.summary(of: $0)
            let isDriven = isUnbroken && stood < Laps.longestStop && length > 0.8 * Crossings.shortestLap
            return isDriven ? ($0, length, ($0.upperBound - $0.lowerBound).seconds) : nil
        }
        let circuit = Laps.usual(driven.map(\.length)) ?? 0
        driven.removeAll { $0.length < 0.75 * circuit }
        // A standing receiver may wander too much to be seen to stand.
        let quickest = driven.map(\.seconds).min() ?? 0
        driven.removeAll { $0.seconds > 2 * quickest + Laps.longestStop }

        let ends = driven.flatMap { [$0.span.lowerBound, $0.span.upperBound] }
        let inPits = laps.finish == nil ? pitPasses(among: Set(ends + laps.crossings), at: laps.line) : []
        laps.whole = zip(1..., driven.map(\.span)).map { number, span in
            Laps.Lap(
                number: number, start: span.lowerBound, duration: span.upperBound - span.lowerBound,
                isThroughPits: inPits.contains(span.lowerBound) || inPits.contains(span.upperBound))
        }
        return laps
    }

    /// The crossings that are beside the fast ones and slow, or else far beside them.
    private func pitPasses(among times: Set<Instant>, at line: TimingLine) -> Set<Instant> {
        let passes: [(time: Instant, aside: Double, speed: Double)] = times.sorted().compactMap { time in
            route.motion(at: time).map { (time, line.offset(to: $0.place).aside, $0.velocity.length) }
        }
        let speeds = passes.map(\.speed).sorted()
        guard !speeds.isEmpty else { return [] }
        let usual = speeds[speeds.count * 3 / 4]
        let middle = passes.filter { $0.speed >= 0.8 * usual }.map(\.aside).median ?? 0
        let inPits = passes.filter { abs($0.aside - middle) > ($0.speed < 0.7 * usual ? 4 : 15) }
        return Set(inPits.map(\.time))
    }
}
