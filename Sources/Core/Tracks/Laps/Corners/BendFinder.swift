import Geometry
import Support

/// Finds the bends of a line from its shape alone.
///
/// A graph of heading against distance is level on a straight, and its slope is the curvature. The Douglas-Peucker
/// algorithm simplifies that graph to a few pieces of constant curvature, which also removes the noise. A bend is a run
/// of pieces that curve the same way. It is split in two where it opens out between two tighter parts.
struct BendFinder {
    struct Bend {
        /// The indices of the points from where the line starts to turn to where it stops.
        let points: ClosedRange<Int>
        /// The index of the point at which half of the turn is done.
        let middle: Int
        /// The change of heading, which is positive to the right.
        let turn: Angle
    }

    private struct Piece {
        let points: ClosedRange<Int>
        /// The change of heading in radians, and the same for each metre.
        let turn: Double
        let curvature: Double
    }

    /// How far the simplified heading may be from the measured one. It is above the noise of a phone's mean lap.
    private static let tolerance = Angle.degrees(4)
    /// A bend turns by at least this much. A smaller turn is a kink, or a change of line on a straight.
    private static let leastTurn = Angle.degrees(20)
    /// A piece is straight if its curvature is under this share of the whole line's mean curvature. A relative limit
    /// suits both a kart track and a circuit that is ten times larger.
    private static let straightShare = 0.2
    /// Two bends in one direction are separate if the curvature between them stays below this share of the gentler
    /// bend's, for long enough that noise cannot explain it.
    private static let valleyShare = 0.6
    /// "Long enough" means that the line turns by this much less than it would at that curvature. The second angle is
    /// added for each second between the log's fixes, because a slow log's heading is noisier.
    private static let leastValley = (fixed: Angle.degrees(5), perInterval: Angle.degrees(5))
    /// The curvature at a point is measured over this many points before and after it.
    private static let curvatureReach = 4

    private let distances: [Double]
    private let leastValley: Angle
    private let headings: [Double]
    private let pieces: [Piece]
    private let straightCurvature: Double

    /// `distances` are in metres, and do not decrease. `headings` are in radians, and are unwrapped. There must be at
    /// least two points. `interval` is the time between the log's fixes.
    init(distances: [Double], headings: [Double], interval: TimeSpan) {
        var (kept, open) = ([0], [0...headings.count - 1])
        while let range = open.popLast() {
            let (first, last) = (range.lowerBound, range.upperBound)
            let slope = (headings[last] - headings[first]) / max(distances[last] - distances[first], 1e-6)
            func miss(_ index: Int) -> Double {
                abs(headings[index] - headings[first] - slope * (distances[index] - distances[first]))
            }
            let worst = (first + 1..<last).max { miss($0) < miss($1) }
            if let worst, miss(worst) > Self.tolerance.radians {
                open += [worst...last, first...worst]
            } else {
                kept.append(last)
            }
        }
        pieces = zip(kept, kept.dropFirst()).map { first, last in
            let (turn, length) = (headings[last] - headings[first], distances[last] - distances[first])
            return Piece(points: first...last, turn: turn, curvature: turn / max(length, 1e-6))
        }
        let turning: Double = pieces.reduce(0) { $0 + abs($1.turn) }
        straightCurvature = Self.straightShare * turning / max(distances[distances.count - 1] - distances[0], 1)
        (self.distances, self.headings) = (distances, headings)
        leastValley = Self.leastValley.fixed + Self.leastValley.perInterval * interval.seconds
    }

    var bends: [Bend] {
        let sides: [Int] = pieces.map { abs($0.curvature) <= straightCurvature ? 0 : $0.turn > 0 ? 1 : -1 }
        return sides.runs(joinedWhere: ==).filter { sides[$0.lowerBound] != 0 }.flatMap { run -> [Bend] in
            let points = pieces[run.lowerBound].points.lowerBound...pieces[run.upperBound - 1].points.upperBound
            return turn(over: points) < Self.leastTurn.radians ? [] : bends(in: points, within: points)
        }
    }

    /// The size of the change of heading, in radians.
    private func turn(over points: ClosedRange<Int>) -> Double {
        abs(headings[points.upperBound] - headings[points.lowerBound])
    }

    /// The bends among points that all curve the same way. All of the turn is shared out among the bends, but their
    /// points stay within `core`, which leaves out the valleys that have been found.
    private func bends(in points: ClosedRange<Int>, within core: ClosedRange<Int>) -> [Bend] {
        let (first, last) = (points.lowerBound, points.upperBound)
        if let (floor, span) = deepestValley(in: points) {
            return bends(in: first...floor, within: (first...span.lowerBound).clamped(to: core))
                + bends(in: floor...last, within: (span.upperBound...last).clamped(to: core))
        }
        let half = (first..<last).last { turn(over: first...$0) <= turn(over: points) / 2 } ?? first
        let middle = half.clamped(to: core).clamped(to: first...last - 1)
        let own = min(core.lowerBound, middle)...max(core.upperBound, middle)
        return [Bend(points: own.clamped(to: points), middle: middle, turn: .radians(headings[last] - headings[first]))]
    }

    /// Finds where the line opens out most between two bends. Returns the straightest point, and the points around it
    /// that belong to neither bend. Nil if the points are one bend.
    private func deepestValley(in points: ClosedRange<Int>) -> (floor: Int, span: ClosedRange<Int>)? {
        let (first, last) = (points.lowerBound, points.upperBound)
        func length(of part: ClosedRange<Int>) -> Double { distances[part.upperBound] - distances[part.lowerBound] }
        let curvatures: [Double] = points.map {
            let near = ($0 - Self.curvatureReach...$0 + Self.curvatureReach).clamped(to: points)
            return turn(over: near) / max(length(of: near), 1e-6)
        }
        var deepest: (floor: Int, span: ClosedRange<Int>, shortfall: Double)?
        for index in curvatures.indices.dropFirst().dropLast()
        where curvatures[index] <= min(curvatures[index - 1], curvatures[index + 1]) {
            let floor = first + index
            guard min(turn(over: first...floor), turn(over: floor...last)) >= Self.leastTurn.radians else { continue }
            let level = Self.valleyShare * min(curvatures[..<index].max() ?? 0, curvatures[index...].max() ?? 0)
            let low = curvatures[...index].lastIndex { $0 >= level } ?? index
            let high = curvatures[index...].firstIndex { $0 >= level } ?? index
            let span = first + low...first + high
            let shortfall = level * length(of: span) - turn(over: span)
            if shortfall > deepest?.shortfall ?? leastValley.radians { deepest = (floor, span, shortfall) }
        }
        return deepest.map { ($0.floor, $0.span) }
    }
}
