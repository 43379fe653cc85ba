import Foundation
import Support

/// The footage's mean colour, sampled four times a second on a fixed grid of video time. A frame depends only on the
/// samples of the second before it, so an export that starts in the middle gives the same picture.
package struct ColorProbe: Equatable, Sendable {
    private static let perSecond = 4
    private static let step = Int64(1_000_000 / perSecond)

    /// By their place on the grid.
    private var samples: [Int: Color] = [:]
    private var constant: Color?

    /// No samples: the light is neutral.
    package init() {}

    /// One colour for every time that has no sample, as just after a seek.
    package init(constant: Color) { self.constant = constant }

    /// The time of the earliest sample that a frame at `time` depends on.
    package static func firstSampleTime(for time: TimeSpan) -> TimeSpan {
        TimeSpan(microseconds: Int64(max(slot(at: time) - perSecond + 1, 0)) * step)
    }

    /// Offers a frame that shows from `start` until `end`. `color` is asked only when a grid point falls in it.
    /// Samples that no later frame needs are dropped.
    package mutating func add(frameAt start: TimeSpan, until end: TimeSpan, color: () throws -> Color) rethrows {
        let tick = TimeSpan(microseconds: 1)
        let first = start > .zero ? Self.slot(at: start - tick) + 1 : 0
        let last = Self.slot(at: max(end - tick, start))
        guard first <= last else { return }
        let color = try color()
        samples = samples.filter { ((first - Self.perSecond)..<first).contains($0.key) }
        // Of a frame that shows for long, only the first and last seconds can bear on a frame.
        for slot in Array((first...last).prefix(Self.perSecond)) + (first...last).suffix(Self.perSecond) {
            samples[slot] = color
        }
    }

    /// The latest sample.
    package func color(at time: TimeSpan) -> Color? { samples[Self.slot(at: time)] ?? constant }

    /// The last second's samples in linear light. Each one's weight rises from nothing and falls back to nothing, so
    /// the blend has no steps.
    package func blend(at time: TimeSpan) -> SIMD3<Double>? {
        var (sum, total) = (SIMD3<Double>.zero, 0.0)
        let latest = Self.slot(at: time)
        for slot in (latest - Self.perSecond + 1)...latest {
            guard let color = samples[max(slot, 0)] ?? constant else { continue }
            let age = time.seconds - Double(slot) / Double(Self.perSecond)
            let weight = pow(sin(.pi * age), 2) + 1e-9
            sum += color.linear * weight
            total += weight
        }
        return total > 0 ? sum / total : nil
    }

    private static func slot(at time: TimeSpan) -> Int { Int(max(time.microseconds, 0) / step) }
}
