import Geometry
import Support
import Tracks

/// The lap information in the header of a lap timer's log: the times at which the car passed a trackside beacon, or the
/// positions of the timing lines.
struct TimerNotes {
    /// The times at which the car passed the beacon, in seconds from the log's start.
    private var beacons: [Double] = []
    /// The times at which the lap clock restarted, in seconds from the log's start. They are used if `beacons` is
    /// empty.
    var restarts: [Double] = []
    /// The timing lines. Each has a kind, such as `start`, and the coordinates of two points in minutes of arc.
    private var lines: [(kind: String, minutes: [Double])] = []

    /// Reads the beacon times from a title row, which is a row above a table's header. Only the `Beacon Markers` row of
    /// AiM and MoTeC files is used. Its times may be in separate cells, or in one cell and separated by spaces,
    /// semicolons or commas.
    mutating func read(title cells: [Bytes]) {
        guard cells.first?.prefix(40).string.simplified == "beaconmarkers" else { return }
        let words = cells.dropFirst().flatMap { $0.string.split { $0.isWhitespace || $0 == ";" } }
        for word in words {
            let parts = word.split(separator: ",")
            // If the word has exactly one comma and no decimal point, the comma is a decimal mark.
            for part in parts.count == 2 && !word.contains(".") ? [word] : parts {
                let seconds = String(part).withBytes { $0.number ?? WrittenTime($0)?.clock?.seconds }
                if let seconds, (0..<1e7).contains(seconds) { beacons.append(seconds) }
            }
        }
    }

    /// Reads one line of the `[laptiming]` section of a VBO file.
    mutating func read(lapTiming text: Bytes) {
        var words: [Bytes] = []
        text.splitWords(into: &words)
        let minutes = words.dropFirst().prefix(4).compactMap(\.number)
        if minutes.count == 4, lines.count < 100 { lines.append((words[0].string.simplified, minutes)) }
    }

    /// Returns the laps and the timing lines that the timer recorded. `fixes` must be in the file's order, with
    /// repeated times still included. `laps` has the lap number of each fix, and `zero` is the instant from which the
    /// beacon times count.
    func marks(for fixes: [Fix], laps: [Float]?, zero: Instant) -> TimerMarks {
        var marks = TimerMarks()
        marks.spans =
            beacons.isEmpty && restarts.isEmpty
            ? laps.map { Self.spans(of: fixes, laps: $0) } ?? [] : spans(of: fixes, zero: zero)
        for (kind, minutes) in lines {
            guard let segment = Self.segment(minutes, near: fixes[fixes.count / 2].coordinate) else { continue }
            if kind.hasPrefix("start") {
                marks.start = marks.start ?? segment
            } else if kind == "finish" {
                marks.finish = marks.finish ?? segment
            } else if kind.hasPrefix("split") || kind.hasPrefix("sector") {
                marks.splits.append(segment)
            }
        }
        return marks
    }

    private func spans(of fixes: [Fix], zero: Instant) -> [TimerMarks.Span] {
        let (first, last, slack) = (fixes[0].time, fixes[fixes.count - 1].time, TimeSpan.seconds(0.5))
        // Markers at the very start or end of the log are ignored. A timer writes its last marker when the session
        // ends, even if the car is not at the finish line.
        let inside = Set((beacons.isEmpty ? restarts : beacons).map { zero + .seconds($0) }).sorted().filter {
            $0 > first + slack && $0 < last - slack
        }
        guard first < last, !inside.isEmpty else { return [] }
        return zip([first] + inside, inside + [last]).map {
            TimerMarks.Span($0...$1, isStartMarked: $0 != first, isEndMarked: $1 != last)
        }
    }

    /// Returns a span for each run of rows with the same lap number. Timers write nothing, or 0, while no lap is being
    /// timed.
    private static func spans(of fixes: [Fix], laps: [Float]) -> [TimerMarks.Span] {
        var laps = laps
        // Some timers write the lap number only in the first row of each lap, so copy it to the following rows.
        if !zip(laps, laps.dropFirst()).contains(where: { $0.isFinite && $1.isFinite }) {
            for index in laps.indices.dropFirst() where !laps[index].isFinite { laps[index] = laps[index - 1] }
        }
        var rows: [(time: Instant, lap: Float)] = zip(fixes, laps).map {
            ($0.time, $1.isFinite ? $1.rounded(.down) : -1)
        }
        // The sort is stable. So if the last row of a lap and the first row of the next have the same time, they stay
        // in order.
        if zip(rows, rows.dropFirst()).contains(where: { $1.time < $0.time }) { rows.sort { $0.time < $1.time } }
        func isJoined(_ index: Int) -> Bool {
            index > 0 && index < rows.count && rows[index].time - rows[index - 1].time < .seconds(5)
        }
        // A long gap also ends a lap, even if the lap number stays the same, because each session may number its laps
        // from 1 again.
        let cuts = rows.indices.dropFirst().filter {
            rows[$0].lap != rows[$0 - 1].lap || rows[$0].time - rows[$0 - 1].time > .longestGap
        }
        return zip([0] + cuts, cuts + [rows.count]).compactMap { low, high in
            let (start, end) = (rows[low].time, rows[isJoined(high) ? high : high - 1].time)
            guard rows[low].lap > 0 || (rows[low].lap == 0 && !isJoined(low)), end - start > .seconds(1) else {
                return nil
            }
            return TimerMarks.Span(start...end, isStartMarked: isJoined(low), isEndMarked: isJoined(high))
        }
    }

    /// Returns the timing line that four numbers describe. Timers differ in the order of latitude and longitude, and in
    /// the sign of the longitude, so this chooses the interpretation that is nearest to `place`.
    private static func segment(_ minutes: [Double], near place: Coordinate) -> TimerMarks.Segment? {
        let readings: [TimerMarks.Segment] = [(0, -1.0), (1, -1), (0, 1), (1, 1)].compactMap { latitude, east in
            let points = [0, 2].compactMap {
                Coordinate(latitude: minutes[$0 + latitude] / 60, longitude: east * minutes[$0 + 1 - latitude] / 60)
            }
            return points.count == 2 ? TimerMarks.Segment(points[0], points[1]) : nil
        }
        func distance(_ segment: TimerMarks.Segment) -> Double {
            (segment.first.earthCentred - place.earthCentred).length
        }
        return readings.min { distance($0) < distance($1) }
    }
}
