import Geometry
import Support

// A timing line is wide enough to take in the pit lane, so other parts of the circuit can run through it too: a parallel
// straight, or the other branch of a figure of eight. They are told apart by where the car comes from and goes to.
extension Route {
    /// Metres before and after a crossing that are compared, at the most.
    private static let comparedLength = 1000.0
    /// Two crossings are on one road if this share of the way before them, or after them, is the same. The rest may differ
    /// by a short cut or the pit lane.
    private static let sharedPart = 0.4
    /// Only so many roads are told apart, which keeps the cost linear in the number of crossings.
    private static let mostRoads = 16

    /// Without the crossings that come in the middle of a lap. `crossings` are in order of time, and in both directions.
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
        /// Takes the road that the line is on, among those in a direction, and drops the roads that are passed within its laps.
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
        /// The odometer's readings at the far ends of the way before a crossing, and of the way after it.
        func ends(_ index: Int) -> [Double] {
            let (here, known) = (crossings[index].odometer, unbroken(around: point(at: crossings[index].arrival)))
            let before = index > 0 ? crossings[index - 1].odometer : 0
            let after = index + 1 < crossings.count ? crossings[index + 1].odometer : length
            return [
                max(before, known.first.odometer, here - Self.comparedLength),
                min(after, known.last.odometer, here + Self.comparedLength),
            ]
        }
        /// The share of the shorter way that the other follows, at about the same distance from the line.
        func share(_ corridor: Corridor, from start: Double, to end: Double) -> Double {
            let (shorter, longer) = (min(corridor.length, abs(end - start)), max(corridor.length, abs(end - start)))
            let alike = corridor.matches(from: start, to: end).count { abs($0.progress - $0.driven) < longer / 4 }
            // Any two roads through the line are alike close to it, so a very short way proves nothing.
            return Double(alike) * Corridor.spacing / max(shorter, Laps.shortestLap)
        }
        var roads: [(corridors: [Corridor], members: [Int])] = []
        // The first crossings come from the paddock, so those in the middle of the log make better examples.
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
