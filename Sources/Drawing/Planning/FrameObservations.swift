import Foundation
import Scenery
import Support

/// What is known of the footage itself at one time. With none of it, the light is neutral and nothing is hidden.
package struct FrameObservations: Equatable, Sendable {
    /// The footage's mean colour at the latest sample.
    package var meanColor: Color?
    /// The look over the last second. It changes without steps.
    package var look: FootageLook?
    /// A small copy of the frame, for the shade on the road and for what the paint mirrors.
    package var thumbnail: RGBAImage?
    /// White where cars, shadows and trails are hidden fully, and where they are hidden as `occlusion.style` says. Both are
    /// stretched to the picture.
    package var mask: RGBAImage?
    package var matte: RGBAImage?
    /// The frame's luma, its neighbours, and the user's own depth map, for what stands before a car.
    package var pictures: LumaPair?
    package var parallax: Parallax?
    package var depth: GreyImage?

    package init(meanColor: Color? = nil, mask: RGBAImage? = nil) {
        (self.meanColor, look, self.mask) = (meanColor, meanColor.map { FootageLook(light: $0.linear) }, mask)
    }
}

/// Makes the observations of any frame, in any order. The look is sampled four times a second on a fixed grid of video
/// time, and a frame depends only on the second before it, so an export that starts in the middle gives the same picture.
package struct FrameObserver: Sendable {
    package typealias Sample = (meanColor: Color, look: FootageLook)

    private static let samplesPerSecond = 4
    private static let step = Int64(1_000_000 / samplesPerSecond)

    /// Recent samples by their place on the grid, kept only so that none is measured twice.
    private var samples: [Int: Sample] = [:]

    package init() {}

    /// For the frame that shows from `time` until `end`. `measure` judges the frame that is on screen at a time. It
    /// is asked for rising times, among them those within this frame, so that a decoder need not come back to it.
    /// A caller that cannot seek, such as a live camera, answers with the frame in hand.
    package mutating func observations(
        at time: TimeSpan, until end: TimeSpan, mask: RGBAImage?, measure: (TimeSpan) throws -> Sample
    ) rethrows -> FrameObservations {
        let slots = Self.slots(before: time)
        let needed = Set(
            (Array(slots) + Self.slots(before: max(end - TimeSpan(microseconds: 1), time))).map { max($0, 0) })
        samples = samples.filter { needed.contains($0.key) }
        for slot in needed.sorted() where samples[slot] == nil {
            samples[slot] = try measure(TimeSpan(microseconds: Int64(slot) * Self.step))
        }

        // Each sample's weight rises from nothing and falls back to nothing as it ages.
        var observations = FrameObservations(meanColor: samples[slots.upperBound]?.meanColor, mask: mask)
        var total = 0.0
        for slot in slots {
            guard let look = samples[max(slot, 0)]?.look else { continue }
            let weight = pow(sin(.pi * (time.seconds - Double(slot) / Double(Self.samplesPerSecond))), 2) + 1e-9
            total += weight
            observations.look = slot == slots.lowerBound ? look : observations.look?.mixed(with: look, weight / total)
        }
        return observations
    }

    /// The places on the grid in the second up to `time`. Those below zero stand for the first sample.
    private static func slots(before time: TimeSpan) -> ClosedRange<Int> {
        let latest = Int(max(time.microseconds, 0) / step)
        return latest - samplesPerSecond + 1...latest
    }
}
