import Geometry
import Settings
import Support

/// Finds the laps of a whole log, on the log's own clock. This type picks the start line and finds its crossings.
/// `LapJudge` then turns the crossings into laps.
package struct LapFinder {
    private let route: Route
    private let marks: TimerMarks
    private let settings: SceneSettings

    /// Only the `laps.*`, `placement.*` and `filter.*` settings are used. `partSize` is the number of fixes that are
    /// smoothed at a time.
    package init(
        _ track: Track, marks: TimerMarks = TimerMarks(), settings: SceneSettings, partSize: Int = Track.partSize
    ) {
        (route, self.marks, self.settings) = (Route(track, settings: settings, partSize: partSize), marks, settings)
    }

    /// Finds the laps. The start line comes from the first of these that is available: `laps.line`, the timer's marks,
    /// a line in the log's file, or the shape of the log's path. Nil if there is no line, or if the log never crosses
    /// `laps.line`.
    package func laps() -> Laps? { ownLaps(splits: fileSplits) }

    /// Finds the laps using another log's lines, so that the laps and sectors of both logs start at the same places.
    package func laps(sharing other: Laps) -> Laps? {
        let splits = other.splits.isEmpty ? fileSplits : other.splits
        // If this log's own timer uses the same line, its times are more accurate, so they are preferred.
        if settings.lapLine == nil, !marks.isEmpty, let own = ownLaps(splits: splits),
            own.line.coincides(with: other.line)
        {
            return own
        }
        let source: Laps.Source = other.source == .stated ? .stated : .shared
        return timing(from: other.line, to: other.finish).map { judged($0, source: source, splits: splits) }
    }

    private var fileSplits: [TimingLine] { marks.splits.compactMap(route.line(of:)) }

    private func ownLaps(splits: [TimingLine]) -> Laps? {
        if let stated = settings.lapLine {
            let timing = timing(from: stated, to: settings.lapFinish)
            return timing.map { judged($0.inUsualDirection, source: .stated, splits: splits) }
        }
        let methods: [() -> Laps?] = [
            { route.timing(by: marks.spans).map { judged($0.inUsualDirection, source: .timer, splits: splits) } },
            { timingOfFile.map { judged($0, source: .file, splits: splits) } }, { foundLaps(splits: splits) },
        ]
        var partial: Laps?
        for method in methods {
            guard let laps = method() else { continue }
            if !laps.whole.isEmpty { return laps }
            partial = partial ?? laps
        }
        return partial
    }

    private var timingOfFile: LineTiming? {
        guard let line = marks.start.flatMap(route.line(of:)) else { return nil }
        return timing(from: line, to: marks.finish.flatMap(route.line(of:)))
    }

    /// Finds laps from the shape of the path alone. Normally the result is laps of a circuit. If the car stops on most
    /// of those laps, the result is runs from a start line to a separate finish instead.
    private func foundLaps(splits: [TimingLine]) -> Laps? {
        let loops = route.foundLine.flatMap { timing(from: $0, to: nil) }
            .map { judged($0.inUsualDirection, source: .found, splits: splits) }
        let runs = route.foundRuns.flatMap { timing(from: $0.start, to: $0.finish) }
            .map { judged($0, source: .found, splits: splits) }
        let flying = loops?.whole.count { !$0.hasWait && !$0.isStandingStart } ?? 0
        return runs.flatMap { $0.whole.count > max(2 * flying, 1) ? $0 : nil } ?? loops
    }

    private func timing(from start: Coordinate, to finish: Coordinate?) -> LineTiming? {
        guard let finish, start.distance(to: finish) > TimingLine.tolerance else {
            return route.line(at: start).flatMap { timing(from: $0, to: nil) }
        }
        if let lines = route.lines(from: start, to: finish) { return timing(from: lines.start, to: lines.finish) }
        // The log never reaches the finish. The crossings of the start are still returned, because they show the user
        // which of the two points is wrong.
        return route.line(at: start).flatMap {
            timing(from: $0, to: TimingLine(place: finish, course: $0.reversed.course))
        }
    }

    /// Finds the crossings of the start line, and the rounds that begin at them. Nil if the line is never crossed.
    private func timing(from line: TimingLine, to finish: TimingLine?) -> LineTiming? {
        if let finish, !finish.coincides(with: line) {
            let (starts, runs) = route.runs(from: line, to: finish)
            return starts.isEmpty ? nil : LineTiming(line: line, finish: finish, crossings: starts, rounds: runs)
        }
        let ends = route.lapEnds(at: line)
        let rounds = zip(ends, ends.dropFirst()).filter { $0.isReversed == $1.isReversed }.compactMap { Round($0, $1) }
        return ends.isEmpty ? nil : LineTiming(line: line, finish: nil, crossings: ends, rounds: rounds)
    }

    private func judged(_ timing: LineTiming, source: Laps.Source, splits: [TimingLine]) -> Laps {
        var laps = LapJudge(route: route, timing: timing, source: source).laps()
        laps.timeSectors(on: route, at: splits)
        return laps
    }
}
