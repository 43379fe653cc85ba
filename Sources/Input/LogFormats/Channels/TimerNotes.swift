import Geometry
import Support
import Tracks

/// What a lap timer writes above its rows: a beacon's times, or the places of its lines.
struct TimerNotes {
    /// Seconds from the log's start.
    private var beacons: [Double] = []
    /// The seconds from the log's start at which a lap's clock started again. They stand in for a beacon's.
    var restarts: [Double] = []
    /// Each has a line's kind, and two points in minutes of arc.
    private var lines: [(kind: String, minutes: [Double])] = []

    /// Takes AiM's or MoTeC's `Beacon Markers`, if this row of a table's titles holds them. Each may have a cell of its
    /// own, or they may share one, parted by spaces, semicolons or commas.
    mutating func read(title cells: [Bytes]) {
        guard cells.first?.prefix(40).string.simplified == "beaconmarkers" else { return }
        let words = cells.dropFirst().flatMap { $0.string.split { $0.isWhitespace || $0 == ";" } }
        for word in words {
            let parts = word.split(separator: ",")
            // One comma between digits, with no point, is a decimal mark.
            for part in parts.count == 2 && !word.contains(".") ? [word] : parts {
                let seconds = String(part).withBytes { $0.number ?? WrittenTime($0)?.clock?.seconds }
                if let seconds, (0..<1e7).contains(seconds) { beacons.append(seconds) }
            }
        }
    }

    /// Takes a line of a VBO's `[laptiming]`.
    mutating func read(lapTiming text: Bytes) {
        var words: [Bytes] = []
        text.splitWords(into: &words)
        let minutes = words.dropFirst().prefix(4).compactMap(\.number)
        if minutes.count == 4, lines.count < 100 { lines.append((words[0].string.simplified, minutes)) }
    }

    /// `fixes` are in the file's order, with their repeats. `laps` are the lap column's values at them, and `zero` is the
    /// instant that a beacon's times count from.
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
        // The last marker is the session's end, wherever the car then is.
        let inside = Set((beacons.isEmpty ? restarts : beacons).map { zero + .seconds($0) }).sorted().filter {
            $0 > first + slack && $0 < last - slack
        }
        guard first < last, !inside.isEmpty else { return [] }
        return zip([first] + inside, inside + [last]).map {
            TimerMarks.Span($0...$1, isStartMarked: $0 != first, isEndMarked: $1 != last)
        }
    }

    /// One for each run of a lap's number. Timers write nothing, or 0, while no lap is being timed.
    private static func spans(of fixes: [Fix], laps: [Float]) -> [TimerMarks.Span] {
        var laps = laps
        // Some timers write a lap's number in its first row alone.
        if !zip(laps, laps.dropFirst()).contains(where: { $0.isFinite && $1.isFinite }) {
            for index in laps.indices.dropFirst() where !laps[index].isFinite { laps[index] = laps[index - 1] }
        }
        var rows: [(time: Instant, lap: Float)] = zip(fixes, laps).map {
            ($0.time, $1.isFinite ? $1.rounded(.down) : -1)
        }
        // The sort is stable, so of two rows on the line the one that ends a lap stays first.
        if zip(rows, rows.dropFirst()).contains(where: { $1.time < $0.time }) { rows.sort { $0.time < $1.time } }
        func isJoined(_ index: Int) -> Bool {
            index > 0 && index < rows.count && rows[index].time - rows[index - 1].time < .seconds(5)
        }
        // Each session may count from 1 again.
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

    /// Timers differ in which of latitude and longitude comes first, so the reading that lies by the log is taken.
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
