import CScenery
import Foundation
import Geometry
import Support
import World

/// A small copy of one frame, from which the light is measured. Snapshots are compared by identity.
package final class Snapshot: Equatable, Sendable {
    package static let size = PixelSize(width: snapshot_width, height: snapshot_height)

    package let time: TimeSpan
    let pixels: Pinned<UInt8>
    let cells: Pinned<SnapshotCell>
    /// The latest readings, which are kept because a snapshot serves many frames. There is one for each side of a
    /// comparison.
    let latest = Locked<[PosedSnapshot]>([])

    /// `image` must have the size `Snapshot.size`.
    package init(_ image: RGBAImage, at time: TimeSpan) {
        precondition(image.size == Self.size)
        let pixels = Pinned(image.bytes)
        cells = Pinned(count: snapshot_cells * snapshot_cells) { make_cells(pixels.start, $0) }
        (self.time, self.pixels) = (time, pixels)
    }

    package static func == (a: Snapshot, b: Snapshot) -> Bool { a === b }
}

/// The snapshots from which one frame's light is measured. Each comes and goes with a weight of zero, so that the light
/// never jumps.
package struct Snapshots: Equatable, Sendable {
    package struct Weighted: Equatable, Sendable {
        package let snapshot: Snapshot
        package let weight: Double

        package init(_ snapshot: Snapshot, weight: Double) { (self.snapshot, self.weight) = (snapshot, weight) }
    }

    /// How much a snapshot counts. `ViewEvidence`, in CLight.h, describes the three weights.
    typealias Weights = (recent: Double, lasting: Double, near: Double)

    /// The `nearby` snapshots are from at most this many seconds before or after the frame.
    package static let reach = 3.0
    /// A snapshot of the survey counts half when it is this many seconds from the frame.
    private static let surveyHalfWidth = 5.0
    /// The frame's own weight among the recent ones. It matters only when there are no others.
    private static let ownWeight = 1e-3

    package var current: Snapshot
    /// The samples of the last second.
    package var recent: [Weighted]
    package var nearby: [Snapshot]
    /// Snapshots from all over the video.
    package var survey: [Snapshot]

    package init(current: Snapshot, recent: [Weighted] = [], nearby: [Snapshot] = [], survey: [Snapshot] = []) {
        (self.current, self.recent, self.nearby, self.survey) = (current, recent, nearby, survey)
    }

    /// Every snapshot with its weights, starting with the current one.
    var weighted: [(snapshot: Snapshot, weights: Weights)] {
        func age(of snapshot: Snapshot) -> Double { abs((snapshot.time - current.time).seconds) }
        var all: [(snapshot: Snapshot, weights: Weights)] = [(current, (Self.ownWeight, Self.ownWeight, 1))]
        // The recent samples are close together and much alike, so each tells less than a keyframe does.
        for one in recent { all.append((one.snapshot, (one.weight, one.weight / 2, one.weight / 4))) }
        for one in nearby where age(of: one) < Self.reach {
            let weight = pow(cos(age(of: one) / Self.reach * .pi / 2), 2)
            all.append((one, (0, weight / 2, weight)))
        }
        for one in survey { all.append((one, (0, 1 / (1 + pow(age(of: one) / Self.surveyHalfWidth, 2)), 0))) }
        return all
    }
}

/// An array that stays at one address while this object lives, so that a C structure can point to it.
final class Pinned<Element: BitwiseCopyable>: @unchecked Sendable {
    let start: UnsafePointer<Element>

    init(count: Int, fill: (UnsafeMutablePointer<Element>) -> Void) {
        let memory = UnsafeMutablePointer<Element>.allocate(capacity: count)
        fill(memory)
        start = UnsafePointer(memory)
    }

    convenience init(_ elements: [Element]) {
        self.init(count: elements.count) { $0.initialize(from: elements, count: elements.count) }
    }

    deinit { start.deallocate() }
}
