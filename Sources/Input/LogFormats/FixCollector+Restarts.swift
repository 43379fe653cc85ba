import Geometry
import Support
import Tracks

// A log with no date, whose stopwatch starts again with each lap or each session.
extension FixCollector {
    /// Makes one clock of a stopwatch that starts again with each lap. The fixes are still in the file's order.
    func joinLapClocks() {
        dropUntimedLaps()
        let laps = channels.lapNumbers(of: fixes)
        let written = fixes.map(\.time)
        var (shift, joins, breaks) = (TimeSpan.zero, 0, 0)
        for index in fixes.indices.dropFirst() {
            // An empty cell is NaN, and some timers write a lap's number in its first row alone.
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

    /// A stopwatch that starts again somewhere else begins another track.
    func findOtherTracks() {
        let starts = [0] + fixes.indices.dropFirst().filter { fixes[$0 - 1].time - fixes[$0].time > .seconds(5) }
        // Rows in no order go backward too, but often.
        if zip(starts, starts.dropFirst() + [fixes.count]).allSatisfy({ $1 - $0 >= 10 }) { trackStarts = starts }
    }

    /// A lap timer's clock may stand at zero on the way to the first lap. Those rows have no time.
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
    /// The rows before it from which the logger's rate and the vehicle's speed are measured.
    private static let recentRows = 50
    /// Metres by which the positions on either side may differ, beyond what the vehicle travels.
    private static let positionSlack = 10.0

    /// The time between it and the row before. Nil where the track does not run on, so that the time is unknown.
    let gap: TimeSpan?

    /// Nil where the clock goes back for another reason: rows out of order, or another vehicle's track.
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
        // A receiver's position may be held for a second while the rows go on.
        let runsOn = metres(to: index) <= Self.positionSlack + speed * max(1.5, 3 * usual)
        guard isNewLap || (runsOn && speed > 1) else { return nil }
        guard runsOn else {
            gap = nil
            return
        }
        // Most loggers keep their rate across the line. Some start it afresh there, or write the line's row twice,
        // which shows in the distance if every row has a new position.
        let strides = (max(first + 1, index - 3)..<index).map(metres)
        let share = metres(to: index) / max(metres(to: index - 1), 0.001) * (steps.last ?? usual) / usual
        let isMeasured = strides.allSatisfy { $0 > 0.3 } && abs(share - 1) > 0.15
        gap = .seconds(isMeasured ? share * usual : usual)
    }
}
