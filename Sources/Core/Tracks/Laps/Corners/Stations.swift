import Geometry
import Support

/// Numbered places along a circuit, at which all its laps are measured. They lie on one lap, called the base lap. They
/// are evenly spaced in that lap's time, so they are closest together in slow corners.
///
/// Station 0 is on the start line, and station `count` is on the finish line. On a closed circuit the numbers continue
/// past both ends, so that a corner that straddles the line is one range of stations.
struct Stations: Sendable {
    /// The seconds from one station to the next, unless that would give more than `mostStations`.
    private static let usualInterval = 0.1
    private static let mostStations = 5000.0
    /// Where the base lap is slower than this share of its mean speed, the stations are spaced as if it had that speed.
    /// Otherwise they would pile up where the car stands.
    private static let leastPace = 0.3

    let base: LapTrace
    let isClosed: Bool
    /// The seconds that the base lap takes from one station to the next.
    let interval: Double
    /// The base lap at each station.
    let samples: [LapTrace.Sample]

    init(along base: LapTrace, isClosed: Bool) {
        let (length, duration) = (max(base.length, 1), max(base.lap.duration.seconds, 1))
        let interval = max(Self.usualInterval, duration / Self.mostStations)
        var samples = [base.sample(after: 0)]
        var distance = 0.0
        while true {
            let step = max(samples[samples.count - 1].speed, Self.leastPace * length / duration) * interval
            distance += step
            guard distance + step / 2 < length else { break }
            samples.append(base.sample(atDistance: distance))
        }
        (self.base, self.isClosed, self.interval) = (base, isClosed, interval)
        self.samples = samples + [base.sample(after: base.lap.duration.seconds)]
    }

    var count: Int { samples.count - 1 }

    /// The number of stations that the base lap passes in so many seconds.
    func count(in seconds: Double) -> Int { (seconds / interval).integer(in: 0...count) }

    /// The index of a station in `samples`. On an open course, a station beyond an end is taken to be that end.
    func index(of station: Int) -> Int {
        isClosed ? (station % count + count) % count : station.clamped(to: 0...count)
    }

    /// The value at a station of a running total, such as the time or the distance. `total` gives the value at an index
    /// of `samples`. On a closed circuit, each pass of the line adds the whole lap's total.
    func running(at station: Int, _ total: (Int) -> Double) -> Double {
        let index = index(of: station)
        return total(index) + (isClosed ? Double((station - index) / count) * (total(count) - total(0)) : 0)
    }

    /// The metres along the base lap from the start line to a station.
    func distance(at station: Int) -> Double { running(at: station) { samples[$0].distance } }

    /// The metres from the start line to a place between two stations.
    func distance(between station: Double) -> Double {
        let before = Int(station.rounded(.down))
        return distance(at: before).mixed(with: distance(at: before + 1), station - Double(before))
    }

    /// Brings a distance that is before the start line or past the finish line into the lap.
    func withinLap(_ distance: Double) -> Double {
        let length = samples[count].distance
        return isClosed && length > 0 ? distance - length * (distance / length).rounded(.down) : distance
    }
}
