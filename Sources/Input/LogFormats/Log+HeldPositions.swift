import Geometry
import Support
import Tracks

extension Log {
    /// The fixes through which a path should be drawn. If an app writes rows faster than its receiver updates, it
    /// repeats the last position, which would make the car lag and then jump. So rows that repeat a position are left
    /// out. The exception is rows with a new heading, pitch or roll, which are kept and get interpolated positions.
    package var freshFixes: [Fix] {
        let held = heldRuns
        guard held.reduce(0, { $0 + $1.count - 1 }) * 5 > fixes.count else { return fixes }
        var (fresh, next) = ([Fix](), 0)
        for run in held {
            fresh += fixes[next...run.lowerBound]
            next = run.upperBound
            let (from, to) = (fixes[run.lowerBound], fixes[run.upperBound])
            let rest = fixes[run].dropFirst()
            guard rest.contains(where: { ($0.heading, $0.pitch, $0.roll) != (from.heading, from.pitch, from.roll) })
            else { continue }
            for var fix in rest {
                let share = (fix.time - from.time).seconds / (to.time - from.time).seconds
                let (start, end) = (from.coordinate.earthCentred, to.coordinate.earthCentred)
                fix.coordinate = Coordinate(earthCentred: start + (end - start) * share)
                fresh.append(fix)
            }
        }
        // The last position may be repeated too. There is no later position to interpolate towards, so a short run of
        // repeats is dropped.
        let lastMove = fixes[next...].lastIndex { $0.coordinate != fixes[fixes.count - 1].coordinate }.map { $0 + 1 }
        let last = lastMove ?? next
        return fresh
            + fixes[
                next...(fixes[fixes.count - 1].time - fixes[last].time < LiveTrack.longestHold ? last : fixes.count - 1)
            ]
    }

    /// The index ranges of fixes that repeat one position for less than `longestHold` and are followed by a new
    /// position.
    private var heldRuns: [Range<Int>] {
        var (runs, start) = ([Range<Int>](), 0)
        for index in fixes.indices where fixes[index].coordinate != fixes[start].coordinate {
            if index - start > 1, fixes[index].time - fixes[start].time < LiveTrack.longestHold {
                runs.append(start..<index)
            }
            start = index
        }
        return runs
    }
}
