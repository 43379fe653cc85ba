import Geometry
import Support

extension Laps {
    /// A split line that is crossed within this time of a lap's start or end is treated as the start line itself.
    private static let shortestSector = TimeSpan.seconds(0.5)
    /// A split line may be crossed earlier or later in a lap than usual, as happens after a short cut. This is the
    /// largest difference allowed, as a fraction of the lap's length.
    private static let splitSlack = 0.3

    /// Computes each lap's sector times from its own crossings of the split lines. The splits are the lines in `given`
    /// that lie on the circuit. If there are none, two lines divide the first clean lap into thirds.
    mutating func timeSectors(on route: Route, at given: [TimingLine]) {
        let usual = whole.filter { !$0.isReversed }
        guard let example = usual.first(where: { $0.isClean && !$0.hasWait }) ?? usual.first ?? whole.first else {
            return
        }
        func passes(of line: TimingLine) -> [Route.Pass] {
            route.passes(by: line.place, course: line.course, reach: Gate.halfWidth)
        }
        func during(_ lap: Lap, _ passes: [Route.Pass]) -> ArraySlice<Route.Pass> {
            passes[passes.partitionPoint { $0.time > lap.start + Self.shortestSector }...]
                .prefix { $0.time < lap.end - Self.shortestSector }
        }
        // Turn each split line to face the direction in which the example lap crosses it. `share` is the fraction of
        // the lap's length that has been driven at that crossing.
        let origin = route.point(at: example.start).odometer
        var placed: [(line: TimingLine, share: Double)] = given.compactMap { split in
            let both = [split, split.reversed].flatMap { line in during(example, passes(of: line)).map { (line, $0) } }
            // A pass in the split's own direction is preferred to a slightly closer pass in the opposite direction.
            func misfit(_ line: TimingLine, _ pass: Route.Pass) -> Double {
                abs(pass.aside) + (line == split ? 0 : Route.trackReach)
            }
            return both.min { misfit($0.0, $0.1) < misfit($1.0, $1.1) }.map {
                ($0, ($1.odometer - origin) / example.length)
            }
        }
        if placed.isEmpty {
            placed = [1.0 / 3, 2.0 / 3].map { share in
                let point = route.point(atOdometer: origin + share * example.length)
                let course = Angle.bearing(of: route.direction(at: point))
                return (TimingLine(place: route.frame.coordinate(at: point.place), course: course), share)
            }
        }
        placed.sort { $0.share < $1.share }
        splits = placed.map(\.line)

        let along = placed.map { (passes: passes(of: $0.line), share: $0.share) }
        let against = placed.reversed().map { (passes: passes(of: $0.line.reversed), share: 1 - $0.share) }
        for (index, lap) in whole.enumerated() {
            let origin = route.point(at: lap.start).odometer
            let times: [Instant?] = (lap.isReversed == example.isReversed ? along : against).map { passes, share in
                // Another part of the circuit may cross the same line. So choose the pass that is nearest to the
                // expected distance into the lap.
                func surprise(_ pass: Route.Pass) -> Double { abs(pass.odometer - origin - share * lap.length) }
                return during(lap, passes).filter { surprise($0) < Self.splitSlack * lap.length }
                    .min { surprise($0) < surprise($1) }?.time
            }
            whole[index].sectors = zip([lap.start] + times, times + [lap.end]).map { start, end in
                guard let start, let end, start < end else { return nil }
                return end - start
            }
        }
    }
}
