import Geometry
import Support

/// A lap as measured at a circuit's stations. Any two such laps can be compared station by station.
struct AlignedLap: Sendable {
    /// A lap that is farther than this from the base lap, in metres, is on another road. It allows for a wide track and
    /// a phone's error.
    private static let reach = 25.0

    let stations: Stations
    /// The lap at each station. The places are in the base lap's frame, with the offset between the receivers removed.
    let samples: [LapTrace.Sample]
    /// The lap's direction of travel at each station, as a unit vector.
    let directions: [Vector2]
    /// The time on the lap's stopwatch at each station, from zero to the lap's time. It differs a little from a
    /// sample's `elapsed` if the two receivers disagree on where the start line is.
    private let times: [Double]

    /// Returns nil if the lap does not follow the base lap anywhere.
    init?(_ trace: LapTrace, at stations: Stations) {
        let (base, duration) = (stations.base, trace.lap.duration.seconds)
        let comparison = LapComparison(trace, during: trace.lap.start...trace.lap.end, isWhole: true, with: base)
        let steps = (duration / LapTrace.step).integer(in: 1...20_000)
        let step = duration / Double(steps)

        // For each step of this lap, the base lap's time at the same place. The running maximum makes the lists
        // invertible even if the car spins and rolls backwards.
        var (byStopwatch, byPlace) = ([Double](), [Double]())
        for elapsed in (0...steps).map({ Double($0) * step }) {
            guard let gap = comparison.gap(after: elapsed) else { return nil }
            byStopwatch.append(max(byStopwatch.last ?? -.infinity, elapsed - gap))
            byPlace.append(max(byPlace.last ?? -.infinity, elapsed - gap + comparison.lineError(after: elapsed)))
        }
        func ownTime(at baseTime: Double, in list: [Double]) -> Double {
            let next = list.partitionPoint { $0 >= baseTime }
            if next == 0 { return baseTime - list[0] }
            if next == list.count { return duration + baseTime - list[steps] }
            return (Double(next - 1) + (baseTime - list[next - 1]) / (list[next] - list[next - 1])) * step
        }
        let inner = stations.samples.dropFirst().dropLast().map { ownTime(at: $0.elapsed, in: byStopwatch) }
        times = [0] + inner.map { $0.clamped(to: 0...duration) } + [duration]

        let move = base.frame.offset(to: trace.frame.coordinate(at: .zero)) - comparison.shift
        let passes = stations.samples.map { trace.sample(after: ownTime(at: $0.elapsed, in: byPlace)) }
        samples = passes.map {
            LapTrace.Sample(elapsed: $0.elapsed, place: $0.place + move, distance: $0.distance, speed: $0.speed)
        }
        directions = passes.map { trace.direction(atDistance: $0.distance) }
        self.stations = stations
    }

    func sample(at station: Int) -> LapTrace.Sample { samples[stations.index(of: station)] }
    /// Whether the lap strays from the circuit at any of the stations, as on a short cut or another layout.
    func strays(over range: ClosedRange<Int>) -> Bool {
        range.contains { (sample(at: $0).place - stations.samples[stations.index(of: $0)].place).length > Self.reach }
    }

    func speed(at station: Int) -> Double { sample(at: station).speed }
    func time(at station: Int) -> Double { stations.running(at: station) { times[$0] } }

    /// The seconds that this lap loses to another between two stations.
    func timeLost(to other: AlignedLap, from first: Int, until last: Int) -> Double {
        (time(at: last) - time(at: first)) - (other.time(at: last) - other.time(at: first))
    }

    /// The metres that the car drives from the first of the stations to the last.
    func driven(over range: ClosedRange<Int>) -> Double {
        stations.running(at: range.upperBound) { samples[$0].distance }
            - stations.running(at: range.lowerBound) { samples[$0].distance }
    }
}
