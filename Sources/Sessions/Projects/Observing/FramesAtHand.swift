import Scenery
import Support
import Video

/// A frame, with the measurements that were made when it arrived. This type is for callers that process each frame on
/// arrival.
package struct MeasuredFrame: Sendable {
    package let frame: VideoFrame
    let look: RecentLook?
    let snapshot: Snapshot
    /// Snapshots of the frames that came in the last few seconds.
    let earlier: [Snapshot]
    let reducedLuma: GreyImage?

    /// `shown` is the span of video time for which the frame is on screen. If `sampler` needs samples from frames that
    /// were skipped, this frame is measured in their place. `reducedSize` is `FrameObserver.parallaxSize`.
    package init(
        _ frame: VideoFrame, shown: ClosedRange<TimeSpan>, sampler: inout LookSampler, reducedSize: PixelSize? = nil
    ) {
        // A live frame's own time is not on the scene's clock, so the time at which it is shown is used.
        let snapshot = Snapshot(frame.thumbnail(size: Snapshot.size), at: shown.lowerBound)
        var measured: LookSample?
        look = sampler.average(at: shown.lowerBound, until: shown.upperBound) { _ in
            let sample = measured ?? LookSample(of: frame, snapshot: snapshot)
            measured = sample
            return sample
        }
        (self.frame, self.snapshot, earlier) = (frame, snapshot, sampler.earlier)
        reducedLuma = reducedSize.map { frame.grey(size: $0) }
    }

    /// Leaves out the blur and the grain. Use this for a frame that is displayed briefly while the player seeks to
    /// another frame.
    package init(placeholder frame: VideoFrame) {
        look = RecentLook(meanColor: frame.meanColor, look: FootageLook(), snapshots: [])
        (self.frame, snapshot, earlier, reducedLuma) = (frame, Snapshot(of: frame), [], nil)
    }
}

/// A `FrameSupply` that provides only the pictures that the caller already has, so that it never waits for a decoder.
/// It is used for playback in the window, and for live sessions.
package struct FramesAtHand: FrameSupply {
    /// The reach is only a few frames, because the window keeps few frames in memory and the plane sweep must be quick.
    package var reach: Int { 4 }
    package var index: Int { current.frame.index }

    private let current: MeasuredFrame
    private let others: [Int: MeasuredFrame]
    private let picture: RGBAImage?

    /// `others` maps frame numbers to other frames that the caller has. Only frames earlier than `current` are used.
    /// `picture` is the current frame scaled to the output size, or nil if the caller has no such copy.
    package init(_ current: MeasuredFrame, others: [Int: MeasuredFrame] = [:], picture: RGBAImage? = nil) {
        (self.current, self.others, self.picture) = (current, others, picture)
    }

    package func look() -> RecentLook? { current.look }
    package func snapshot() -> Snapshot { current.snapshot }
    package func nearbySnapshots() -> [Snapshot] { current.earlier }
    package func frame(of companion: VideoSource) -> VideoFrame? { nil }

    package func reducedLuma(ofFrame number: Int, size: PixelSize) -> GreyImage? {
        let luma = number == index ? current.reducedLuma : number < index ? others[number]?.reducedLuma : nil
        return luma?.size == size ? luma : nil
    }

    package func luma(size: PixelSize) -> GreyImage {
        guard let picture, picture.size == size else { return current.frame.grey(size: size) }
        // Green is close enough to luma for finding edges, and is quicker than scaling the frame again.
        let green = [UInt8](unsafeUninitializedCapacity: picture.bytes.count / 4) { green, count in
            count = picture.bytes.count / 4
            for pixel in 0..<count { green[pixel] = picture.bytes[4 * pixel + 1] }
        }
        return GreyImage(size: size, bytes: green)
    }
}
