import Geometry
import Support

// A timing line is wide enough to take in the pit lane, so other parts of the circuit can run through it too: a parallel
// straight, or the other branch of a figure of eight. They are told apart by where the car comes from and goes to.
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
        /// How badly a road fits the line, in metres. A radian of skew counts as 20 m, and the wrong direction as 3 m.
        func misfit(_ road: [Crossing]) -> Double {
            let each: [Double] = road.map {
                let skew = abs(direction(at: point(at: $0.end)).cross(line.course.direction))
                return abs($0.aside) + 20 * skew + ($0.isReversed ? 3 : 0)
            }
            return each.median ?? 0
        }
        /// Picks the road that the line belongs to, and removes the roads that are crossed in the middle of its laps.
        /// Only roads in the direction `isReversed` can be picked, or any road if that is nil.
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
        /// The fraction of the shorter path that the other path also follows, at about the same distance from the line.
        func share(_ corridor: Corridor, from start: Double, to end: Double) -> Double {
            let (shorter, longer) = (min(corridor.length, abs(end - start)), max(corridor.length, abs(end - start)))
            let alike = corridor.matches(from: start, to: end).count { abs($0.progress - $0.driven) < longer / 4 }
            // Any two roads through the line match close to it. So a very short path is given a low score.
            return Double(alike) * Corridor.spacing / max(shorter, Laps.shortestLap)
        }
        var roads: [(corridors: [Corridor], members: [Int])] = []
        // Each road's first crossing serves as its example. Start in the middle of the log, because the earliest
        // crossings come from the paddock and are not typical.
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
