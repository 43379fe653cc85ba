import Geometry
import Support
import Tracks

// These steps handle a log with no dates, whose stopwatch restarts with each lap or each session.
extension FixCollector {
    /// Shifts the times so that they run continuously, if the stopwatch restarts with each lap. The fixes must still be
    /// in the file's order.
    func joinLapClocks() {
        dropUntimedLaps()
        let laps = channels.lapNumbers(of: fixes)
        let written = fixes.map(\.time)
        var (shift, joins, breaks) = (TimeSpan.zero, 0, 0)
        for index in fixes.indices.dropFirst() {
            // An empty cell is NaN. It does not start a new lap, because some timers write the lap number only in the
            // first row of each lap.
            let isNewLap = laps.map { $0[index].isFinite && $0[index] != $0[index - 1] } ?? false
            if written[index] < written[index - 1],
                let restart = Restart(at: index, in: fixes, times: written, isNewLap: isNewLap)
            {
                shift = fixes[index - 1].time + (restart.gap ?? .longestGap + .seconds(1)) - written[index]
                if restart.gap == nil { breaks += 1 } else { joins += 1 }
                if restart.gap != nil { timerNotes.restarts.append(shift.seconds) }
            }
            fixes[index].time = written[index] + shift
        }
        if joins > 0 {
            notes.append(
                .note("its clock starts again with each lap, so its \(joins + 1) laps are joined into one track"))
        }
        if breaks > 0 {
            notes.append(
                .warning(
                    "in \(breaks.counted("place")) a lap does not begin where the one before it ends, and no clock says how "
                        + "much time passed; it is taken as a break of \(TimeSpan.longestGap.spoken)"))
        }
    }

    /// Starts a new track wherever the time still jumps backward after the laps have been joined.
    func findOtherTracks() {
        let starts = [0] + fixes.indices.dropFirst().filter { fixes[$0 - 1].time - fixes[$0].time > .seconds(5) }
        // Unsorted rows also make the time go backward, but they do so every few rows. So the jumps are accepted as
        // starts of tracks only if every track would have at least 10 rows.
        if zip(starts, starts.dropFirst() + [fixes.count]).allSatisfy({ $1 - $0 >= 10 }) { trackStarts = starts }
    }

    /// Drops the rows before the first lap if their times are all zero. A lap timer's clock may not run until that lap
    /// starts.
    private func dropUntimedLaps() {
        guard let laps = channels.lapNumbers(of: fixes), laps[0].isFinite,
            let end = laps.firstIndex(where: { $0 != laps[0] }), end > 2, laps[end].isFinite,
            fixes[..<end].allSatisfy({ $0.time == .epoch })
        else { return }
        dropped.add(.noTime, count: end, example: "its clock stands still until the first lap begins")
        fixes.removeFirst(end)
    }
}

/// A row at which a lap's clock starts again.
private struct Restart {
    /// The number of rows before the restart that are used to measure the logger's rate and the vehicle's speed.
    private static let recentRows = 50
    /// The metres by which the position may jump at a restart, in addition to the distance that the vehicle travels.
    private static let positionSlack = 10.0

    /// The time between the restart row and the previous row. It is nil if the position jumps between the two rows,
    /// because the time is then unknown.
    let gap: TimeSpan?

    /// Returns nil if the clock goes backward for another reason, such as unsorted rows or the start of another
    /// vehicle's track.
    init?(at index: Int, in fixes: [Fix], times: [Instant], isNewLap: Bool) {
        var first = index - 1
        while first > max(0, index - Self.recentRows), times[first - 1] <= times[first] { first -= 1 }
        let steps = (first..<index - 1).map { (times[$0 + 1] - times[$0]).seconds }.filter { $0 > 0 }
        guard let usual = steps.median, steps.count >= 2 || isNewLap,
            (0...max(1, 2 * usual)).contains(times[index].unixSeconds),
            isNewLap || (times[index - 1] - times[index]).seconds > max(5, 3 * usual)
        else { return nil }
        func metres(to row: Int) -> Double { fixes[row - 1].coordinate.distance(to: fixes[row].coordinate) }
        let speed = (first + 1..<index).map(metres).reduce(0, +) / (times[index - 1] - times[first]).seconds
        // A logger may repeat one position for up to a second, so the next position can be a whole second of travel
        // away.
        let runsOn = metres(to: index) <= Self.positionSlack + speed * max(1.5, 3 * usual)
        guard isNewLap || (runsOn && speed > 1) else { return nil }
        guard runsOn else {
            gap = nil
            return
        }
        // Most loggers keep a steady interval between rows across the start line. But some restart the interval at the
        // line, or write the row at the line twice. So if every row has a new position, the true interval is estimated
        // from the distance travelled.
        let strides = (max(first + 1, index - 3)..<index).map(metres)
        let share = metres(to: index) / max(metres(to: index - 1), 0.001) * (steps.last ?? usual) / usual
        let isMeasured = strides.allSatisfy { $0 > 0.3 } && abs(share - 1) > 0.15
        gap = .seconds(isMeasured ? share * usual : usual)
    }
}
