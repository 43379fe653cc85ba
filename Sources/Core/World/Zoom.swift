import Geometry
import Support

/// How a lens's focal length changes during a clip, as a multiple of the focal length in the first frame.
package struct Zoom: Hashable, Sendable {
    /// A sample within this time of a frame is used for that frame without interpolation, so that a switch between two
    /// lenses stays instant. The tolerance is needed because the samples may come from subtitles, whose times are
    /// rounded to the millisecond.
    private static let sameFrame = TimeSpan.seconds(0.002)

    private var times: [Instant] = []
    private var factors: [Double] = []

    /// A lens that never changes.
    package init() {}

    /// `samples` are in order of time, on the logs' clock.
    package init(_ samples: [(time: Instant, factor: Double)]) {
        guard samples.contains(where: { $0.factor != 1 }) else { return }
        (times, factors) = (samples.map(\.time), samples.map(\.factor))
    }

    package var isConstant: Bool { times.isEmpty }

    /// The zoom factor, interpolated linearly between samples. It is constant before the first sample and after the
    /// last.
    package func factor(at time: Instant) -> Double {
        let next = times.partitionPoint { $0 > time + Self.sameFrame }
        guard next > 0 else { return factors.first ?? 1 }
        guard next < times.count, time - times[next - 1] > Self.sameFrame else { return factors[next - 1] }
        let share = (time - times[next - 1]).seconds / (times[next] - times[next - 1]).seconds
        return factors[next - 1].mixed(with: factors[next], share)
    }

    /// The lens at a time, given the lens of the first frame.
    package func applied(to lens: Lens, at time: Instant) -> Lens {
        var lens = lens
        lens.focal = lens.focal * factor(at: time)
        return lens
    }
}
