import Geometry
import Support

// A timing line is wide enough to include the pit lane. So other parts of the circuit may also cross it, such as a
// parallel straight or the other branch of a figure of eight. This file tells such roads apart by comparing the car's
// path before and after each crossing.
extension Route {
    /// At most this many metres of the path before and after a crossing are compared.
    private static let comparedLength = 1000.0
    /// Two crossings are on the same road if at least this fraction of their paths matches, either before the line or
    /// after it. The rest may differ because of a short cut or the pit lane.
    private static let sharedPart = 0.4
    /// At most this many roads are distinguished, which keeps the cost linear in the number of crossings.
    private static let mostRoads = 16

    /// Removes the crossings made by another part of the circuit in the middle of a lap. `crossings` must be in order
    /// of time, and includes both directions.
    func withoutOtherRoads(_ crossings: [Crossing], at line: TimingLine) -> [Crossing] {
        var roads = roads(of: crossings)
        /// How badly a road fits the line, as a cost in metres. The cost is the distance from the line's middle, plus
        /// about 20 m for each radian of skew, plus 3 m if the direction is reversed.
        func misfit(_ road: [Crossing]) -> Double {
            let each: [Double] = road.map {
                let skew = abs(direction(at: point(at: $0.end)).cross(line.course.direction))
                return abs($0.aside) + 20 * skew + ($0.isReversed ? 3 : 0)
            }
            return each.median ?? 0
        }
        /// Picks the road that the line belongs to, and removes the other roads that cross the line in the middle of a
        /// lap. If `isReversed` is not nil, only a road in that direction can be picked.
        func settle(isReversed: Bool?) -> [Crossing]? {
            let eligible = roads.filter { $0.count > 1 && $0[0].isReversed == isReversed ?? $0[0].isReversed }
            let most = eligible.map(\.count).max() ?? 0
            guard let main = eligible.filter({ 3 * $0.count >= most }).min(by: { misfit($0) < misfit($1) }) else {
                return nil
            }
            let rounds = zip(main, main.dropFirst()).map { summary(of: $0.arrival...$1.arrival) }
            let lengths = rounds.filter(\.isUnbroken).map(\.length).sorted()
            let circuit = lengths.isEmpty ? 0 : lengths[(lengths.count - 1) / 2]
            roads.removeAll { road in
                let withinLaps = road.count { crossing in
                    let next = main.partitionPoint { $0.arrival >= crossing.arrival }
                    guard next > 0, next < main.count, main[next].arrival != crossing.arrival else { return false }
                    // A round that is much longer than the circuit is two laps, and this crossing may be what divides them.
                    return rounds[next - 1].isUnbroken && rounds[next - 1].length < 1.4 * circuit
                }
                return 3 * withinLaps >= road.count
            }
            return main
        }
        let usual = settle(isReversed: nil)?[0].isReversed ?? false
        if settle(isReversed: !usual) == nil { roads.removeAll { $0[0].isReversed != usual } }
        return roads.joined().sorted { $0.arrival < $1.arrival }
    }

    /// The crossings, grouped by the road that they are on. Each group has one direction, and is in order of time.
    private func roads(of crossings: [Crossing]) -> [[Crossing]] {
        /// The odometer readings at which the compared path begins before a crossing, and ends after it.
        func ends(_ index: Int) -> [Double] {
            let (here, known) = (crossings[index].odometer, unbroken(around: point(at: crossings[index].arrival)))
            let before = index > 0 ? crossings[index - 1].odometer : 0
            let after = index + 1 < crossings.count ? crossings[index + 1].odometer : length
            return [
                max(before, known.first.odometer, here - Self.comparedLength),
                min(after, known.last.odometer, here + Self.comparedLength),
            ]
        }
        /// How well the path from `start` to `end` matches the corridor, as a fraction of the shorter of the two. A
        /// point matches only if it is about as far from the timing line along both paths.
        func share(_ corridor: Corridor, from start: Double, to end: Double) -> Double {
            let (shorter, longer) = (min(corridor.length, abs(end - start)), max(corridor.length, abs(end - start)))
            let alike = corridor.matches(from: start, to: end).count { abs($0.progress - $0.driven) < longer / 4 }
            // Any two roads that cross the line look alike near it. The divisor therefore has a minimum, so that a very
            // short path cannot score well.
            return Double(alike) * Corridor.spacing / max(shorter, Laps.shortestLap)
        }
        var roads: [(corridors: [Corridor], members: [Int])] = []
        // The first crossing assigned to a road is the example that later crossings are compared with. Start in the
        // middle of the log, because the earliest crossings come from the paddock and are not typical.
        for index in Array(crossings.indices[(crossings.count / 2)...]) + crossings.indices[..<(crossings.count / 2)] {
            let (crossing, ends) = (crossings[index], ends(index))
            let shares: [Double] = roads.prefix(Self.mostRoads).map { road in
                guard crossings[road.members[0]].isReversed == crossing.isReversed else { return 0 }
                return zip(road.corridors, ends).map { share($0, from: crossing.odometer, to: $1) }.max() ?? 0
            }
            if let most = shares.max(), most >= Self.sharedPart, let road = shares.firstIndex(of: most) {
                roads[road].members.append(index)
            } else {
                let examples = roads.count < Self.mostRoads ? ends : []
                roads.append((examples.map { Corridor(self, from: crossing.odometer, to: $0) }, [index]))
            }
        }
        return roads.map { $0.members.sorted().map { crossings[$0] } }
    }
}
