import CScenery
import Foundation
import Support

/// One measurement of the footage: its mean colour, and the light, blur and grain that a drawn car must match.
package struct LookSample: Equatable, Sendable {
    package var meanColor: Color
    package var look: FootageLook

    package init(meanColor: Color, look: FootageLook) { (self.meanColor, self.look) = (meanColor, look) }
}

/// Samples the footage's look at fixed intervals of video time, and averages the samples over one second. A frame's
/// result depends only on the preceding second of video. Frames can therefore be requested in any order, and an export
/// that starts in the middle of the video looks the same as a full export.
package struct LookSampler: Sendable {
    private static let rate = sceneryOptions.lookSampleRate
    private static let interval = Int64(1_000_000 / rate)
    /// This is added to every weight, so that the sum of the weights is never zero.
    private static let leastWeight = 1e-9

    /// Recent samples, keyed by their index in the sequence of sample times. They are kept only to avoid measuring a
    /// sample twice.
    private var samples: [Int: LookSample] = [:]

    package init() {}

    /// Returns the latest mean colour and the averaged look, for the frame that is on screen from `time` until `end`.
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

    /// Returns the indices of the samples in the second up to `time`. Near the video's start some indices are negative,
    /// and the caller uses the first sample for them.
    private static func indices(before time: TimeSpan) -> ClosedRange<Int> {
        let latest = Int(max(time.microseconds, 0) / interval)
        return latest - rate + 1...latest
    }
}
