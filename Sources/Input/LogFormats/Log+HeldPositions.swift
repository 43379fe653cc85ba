import Geometry
import Support
import Tracks

extension Log {
    /// The fixes to draw a path through. Apps that write rows faster than the receiver gives positions repeat the last
    /// one in between, which would make the car lag and lurch. Those rows are left out, or moved along the way where
    /// they carry new angles.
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
        // The last position is held too, with none after it to tell how far the car went.
        let lastMove = fixes[next...].lastIndex { $0.coordinate != fixes[fixes.count - 1].coordinate }.map { $0 + 1 }
        let last = lastMove ?? next
        return fresh
            + fixes[next...(fixes[fixes.count - 1].time - fixes[last].time < Self.longestHold ? last : fixes.count - 1)]
    }

    /// The slowest receivers give a position every two seconds. A longer stay is a real one.
    private static let longestHold = TimeSpan.seconds(2.2)

    /// Short runs of one position, each followed by another position.
    private var heldRuns: [Range<Int>] {
        var (runs, start) = ([Range<Int>](), 0)
        for index in fixes.indices where fixes[index].coordinate != fixes[start].coordinate {
            if index - start > 1, fixes[index].time - fixes[start].time < Self.longestHold {
                runs.append(start..<index)
            }
            start = index
        }
        return runs
    }
}
