import Geometry
import Support

/// A quantity that varies over time, such as an altitude or an unwrapped heading.
struct Series: Sendable {
    private let times: [Instant]
    private let values: [Double]
    /// The smoothed state at each sample. Empty if the series is not smoothed, in which case it is interpolated
    /// linearly.
    private var states: [Smoother.State] = []

    /// Returns nil if there are no samples.
    init?(_ samples: [(time: Instant, value: Double)]) {
        guard !samples.isEmpty else { return nil }
        (times, values) = (samples.map(\.time), samples.map(\.value))
    }

    /// A series of angles in radians, unwrapped so that each differs from the previous one by at most 180°.
    init?(angles: [(time: Instant, value: Angle)]) {
        var last = Angle.zero
        self.init(
            angles.map { time, angle in
                last += (angle - last).signed
                return (time, last.radians)
            })
    }

    /// The series with jitter and outliers removed. A value within `allowance` of the curve is never an outlier.
    func smoothed(typical: Smoother.Noise, allowance: Double) -> Series {
        var result = self
        for run in times.runs(joinedWhere: { $1 - $0 <= Self.longestCurve }) {
            let readings = run.map {
                Smoother.Reading(time: (times[$0] - times[run.lowerBound]).seconds, value: Vector3(values[$0], 0, 0))
            }
            var smoother = Smoother(readings: readings, dimensions: 1)
            _ = smoother.rejectOutliers(stiff: typical) { allowance * max($0, 1) }
            result.states += smoother.smoothed(smoother.likeliestNoise(around: typical, range: 300))
        }
        return result
    }

    /// The interpolated value. It is constant before the first sample and after the last.
    func value(at time: Instant) -> Double {
        func value(_ index: Int) -> Double { states.isEmpty ? values[index] : states[index].x.x }
        let next = times.partitionPoint { $0 > time }
        guard next > 0, next < times.count else { return value(max(next - 1, 0)) }
        let (elapsed, duration) = (time - times[next - 1], times[next] - times[next - 1])
        if states.isEmpty || duration > Self.longestCurve {
            return value(next - 1).mixed(with: value(next), elapsed.seconds / duration.seconds)
        }
        return Smoother.between(states[next - 1], states[next], elapsed: elapsed.seconds, duration: duration.seconds)
            .value.x
    }

    /// Whether a sample lies within `reach` of the time.
    func hasSample(near time: Instant, reach: TimeSpan) -> Bool {
        times.dropFirst(times.partitionPoint { $0 >= time - reach }).first.map { $0 <= time + reach } == true
    }

    /// Samples farther apart than this are joined by a straight line, because a curve would overshoot.
    private static let longestCurve = TimeSpan.seconds(10)
}
