import Geometry
import Support

/// One number over time, such as an altitude or an unwrapped heading.
struct Series: Sendable {
    private let times: [Instant]
    private let values: [Double]
    /// Empty when the series runs straight between its values.
    private var states: [Smoother.State] = []

    /// Nil for no samples.
    init?(_ samples: [(time: Instant, value: Double)]) {
        guard !samples.isEmpty else { return nil }
        (times, values) = (samples.map(\.time), samples.map(\.value))
    }

    /// In radians, each the short way from the one before.
    init?(angles: [(time: Instant, value: Angle)]) {
        var last = Angle.zero
        self.init(
            angles.map { time, angle in
                last += (angle - last).signed
                return (time, last.radians)
            })
    }

    /// With jitter and outliers taken out. A value within `allowance` of the curve is never an outlier.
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

    /// Held before the first sample and after the last.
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

    /// Over a longer wait a curve would only overshoot.
    private static let longestCurve = TimeSpan.seconds(10)
}
