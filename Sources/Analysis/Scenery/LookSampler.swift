import CScenery
import Foundation
import Support

/// What is measured of the footage's colour and look.
package struct LookSample: Equatable, Sendable {
    package var meanColor: Color
    package var look: FootageLook

    package init(meanColor: Color, look: FootageLook) { (self.meanColor, self.look) = (meanColor, look) }
}

/// Samples the footage's look on a fixed grid of video time, and averages it over a second. A frame's result depends
/// only on the second before it, so frames can come in any order, and an export that starts in the middle looks the
/// same.
package struct LookSampler: Sendable {
    private static let rate = sceneryOptions.lookSampleRate
    private static let interval = Int64(1_000_000 / rate)
    /// This is added to every weight, so that the sum of the weights is never zero.
    private static let leastWeight = 1e-9

    /// Recent samples by their index on the grid. They are kept only so that none is measured twice.
    private var samples: [Int: LookSample] = [:]

    package init() {}

    /// The latest mean colour and the averaged look, for the frame that shows from `time` until `end`.
    ///
    /// `measure` measures the frame that is on screen at a given time. It is called with ascending times, including the
    /// sample times within this frame, so that a decoder never has to seek back. A caller that cannot seek, such as a
    /// live camera, measures its current frame.
    package mutating func average(at time: TimeSpan, until end: TimeSpan, measure: (TimeSpan) throws -> LookSample)
        rethrows -> LookSample?
    {
        let indices = Self.indices(before: time)
        let needed = Set(
            (Array(indices) + Self.indices(before: max(end - TimeSpan(microseconds: 1), time))).map { max($0, 0) })
        samples = samples.filter { needed.contains($0.key) }
        for index in needed.sorted() where samples[index] == nil {
            samples[index] = try measure(TimeSpan(microseconds: Int64(index) * Self.interval))
        }

        // The weights form a Hann window: each rises from zero and falls back to zero as its sample ages.
        var average: LookSample?
        var total = 0.0
        for index in indices {
            guard let sample = samples[max(index, 0)] else { continue }
            let age = time.seconds - Double(index) / Double(Self.rate)
            let weight = pow(sin(.pi * age), 2) + Self.leastWeight
            total += weight
            let look = average?.look.mixed(with: sample.look, weight / total) ?? sample.look
            average = LookSample(meanColor: sample.meanColor, look: look)
        }
        return average
    }

    /// The grid's indices in the second up to `time`. Those below zero stand for the first sample.
    private static func indices(before time: TimeSpan) -> ClosedRange<Int> {
        let latest = Int(max(time.microseconds, 0) / interval)
        return latest - rate + 1...latest
    }
}
