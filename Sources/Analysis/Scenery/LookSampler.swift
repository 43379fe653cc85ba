import CScenery
import Foundation
import Support

/// One measurement of the footage.
package struct LookSample: Equatable, Sendable {
    package var meanColor: Color
    package var look: FootageLook
    package var snapshot: Snapshot

    package init(meanColor: Color, look: FootageLook, snapshot: Snapshot) {
        (self.meanColor, self.look, self.snapshot) = (meanColor, look, snapshot)
    }
}

/// The samples of the last second: the latest mean colour, the averaged look, and each snapshot with its weight.
package struct RecentLook: Equatable, Sendable {
    package var meanColor: Color
    package var look: FootageLook
    package var snapshots: [Snapshots.Weighted]

    package init(meanColor: Color, look: FootageLook, snapshots: [Snapshots.Weighted]) {
        (self.meanColor, self.look, self.snapshots) = (meanColor, look, snapshots)
    }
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
    /// One snapshot from each of the last few seconds that were sampled. Unlike an average, they depend on which frames
    /// were asked for before, so they are only for callers that cannot read other frames.
    package private(set) var earlier: [Snapshot] = []

    package init() {}

    /// Returns the latest mean colour and the averaged look, for the frame that is on screen from `time` until `end`.
    ///
    /// `measure` measures the frame that is on screen at a given time. It is called with ascending times, including the
    /// sample times within this frame, so that a decoder never has to seek back. A caller that cannot seek, such as a
    /// live camera, measures its current frame.
    package mutating func average(at time: TimeSpan, until end: TimeSpan, measure: (TimeSpan) throws -> LookSample)
        rethrows -> RecentLook?
    {
        let indices = Self.indices(before: time)
        let needed = Set(
            (Array(indices) + Self.indices(before: max(end - TimeSpan(microseconds: 1), time))).map { max($0, 0) })
        samples = samples.filter { needed.contains($0.key) }
        for index in needed.sorted() where samples[index] == nil {
            let sample = try measure(TimeSpan(microseconds: Int64(index) * Self.interval))
            samples[index] = sample
            if index.isMultiple(of: Self.rate) { earlier.append(sample.snapshot) }
        }
        earlier.removeAll { abs(($0.time - time).seconds) > Snapshots.reach }

        // The weights form a Hann window: each rises from zero and falls back to zero as its sample ages.
        var average: RecentLook?
        var total = 0.0
        for index in indices {
            guard let sample = samples[max(index, 0)] else { continue }
            let age = time.seconds - Double(index) / Double(Self.rate)
            let weight = pow(sin(.pi * age), 2) + Self.leastWeight
            total += weight
            let look = average?.look.mixed(with: sample.look, weight / total) ?? sample.look
            let snapshots = (average?.snapshots ?? []) + [Snapshots.Weighted(sample.snapshot, weight: weight)]
            average = RecentLook(meanColor: sample.meanColor, look: look, snapshots: snapshots)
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
