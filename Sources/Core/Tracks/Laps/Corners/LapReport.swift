import Geometry
import Support

/// Where one lap gains and loses time against another, along the whole circuit and corner by corner.
package struct LapReport: Sendable {
    /// Both laps at one place on the circuit.
    package struct Point: Sendable {
        /// The metres from the start line, and the place in metres east and north of it.
        package let distance: Double
        package let place: Vector2
        package let own: LapTrace.Sample
        package let other: LapTrace.Sample
        /// The seconds that the lap has lost to the other so far.
        package let lost: Double
    }

    /// How many corners `worst` names.
    private static let mostNamed = 3
    /// The standard deviation of normal noise, as a multiple of its median absolute value.
    private static let deviationPerMedian = 1.48
    /// The least position error in metres of a log with one fix a second. Its path is interpolated, and it usually
    /// comes from a phone, whose two laps can agree across the track by chance. It grows with the interval squared.
    private static let slowLogError = 1.4
    /// Times are given to hundredths of a second if a corner's usual uncertainty is below this many seconds.
    private static let fineUncertainty = 0.15

    package let circuit: Circuit
    package let lap: Laps.Lap
    package let other: Laps.Lap
    /// The points from the start line to the finish line. There are at least two.
    package let points: [Point]
    /// One entry for each of the circuit's corners. Their losses add up to `gap`.
    package let corners: [CornerReport]

    /// The laps may come from any logs that are timed at the circuit's lines. Returns nil if a lap does not follow the
    /// circuit.
    package init?(_ row: LapSheet.Row, against reference: LapSheet.Row, on circuit: Circuit) {
        let stations = circuit.stations
        guard let own = AlignedLap(row.trace, at: stations), let other = AlignedLap(reference.trace, at: stations)
        else { return nil }
        (self.circuit, lap, self.other) = (circuit, row.lap, reference.lap)
        points = stations.samples.enumerated().map { index, base in
            Point(
                distance: base.distance, place: base.place, own: own.samples[index], other: other.samples[index],
                lost: own.time(at: index) - other.time(at: index))
        }

        // An error along the track cannot be told from a gain or a loss. A receiver errs as much across the track, so
        // the usual distance between the two lines measures the error. It is an upper limit, since it includes real
        // differences of line.
        let apart: [Double] = points.indices.map {
            abs((own.samples[$0].place - other.samples[$0].place).cross(own.directions[$0]))
        }
        let interval = max(row.interval, reference.interval).seconds
        let error = Vector2(
            Self.deviationPerMedian * (apart.median ?? 0), Self.slowLogError * interval * interval)
        let noise = CornerReport.Noise(position: error.length, interval: interval)
        corners = circuit.corners.map {
            CornerReport($0, of: own, against: other, laps: (row.lap, reference.lap), noise: noise)
        }
    }

    /// How much longer the lap takes than the other.
    package var gap: TimeSpan { lap.duration - other.duration }

    /// The corners that cost most, worst first. A loss that is within the noise is left out.
    package var worst: [CornerReport] {
        Array(corners.filter { $0.cause != nil }.sorted { $0.lost > $1.lost }.prefix(Self.mostNamed))
    }

    /// The usual uncertainty of a corner's time, in seconds.
    package var uncertainty: Double { corners.map(\.uncertainty).median ?? 0 }

    /// The number of decimals of a second that the logs can support.
    package var places: Int { uncertainty < Self.fineUncertainty ? 2 : 1 }

    /// The first point at which the lap's running time has reached `elapsed` seconds.
    package func point(after elapsed: Double) -> Point {
        points[min(points.partitionPoint { $0.own.elapsed >= elapsed }, points.count - 1)]
    }

    /// The first point that is at least `distance` metres from the line.
    package func point(atDistance distance: Double) -> Point {
        points[min(points.partitionPoint { $0.distance >= distance }, points.count - 1)]
    }
}
