import Planning
import Scenery
import Support
import Video

/// A video with a decoder that fetches every picture that a frame's observations need. The observations are therefore
/// exact, and do not depend on earlier requests. Use it from one thread at a time.
package final class DecodedFootage {
    /// The number of frames on each side from which neighbours may be chosen. Later frames are held in memory, so the
    /// number is smaller when a frame has more than `largeFramePixels`.
    private static let reaches = (usual: 12, largeFrames: 8)
    private static let largeFramePixels = 4_000_000

    private let video: VideoSource
    private let reader: VideoReader
    private var sampler = LookSampler()
    private var keyframes: KeyframeReader
    private var sunNotes: [Note] = []
    /// The number of the frame that is being observed, with the `FrameSupply.reach` and the downscaled size that the
    /// observers need.
    private var current: (index: Int, reach: Int, reducedSize: PixelSize?) = (0, 0, nil)
    /// `frames` keeps the decoded frames from the current frame onwards. `reduced` keeps downscaled pictures from both
    /// sides of the current frame. Both are keyed by frame number.
    private var frames: [Int: VideoFrame] = [:]
    private var reduced: [Int: GreyImage] = [:]
    private var companions: [(source: VideoSource, reader: VideoReader)] = []

    package init(_ video: VideoSource) {
        (self.video, reader, keyframes) = (video, video.reader(), KeyframeReader(video))
    }

    /// A warning for each damaged part of the video that the decoder has met so far, and a note if the sun is not where
    /// the clock puts it.
    package var notes: [Note] { reader.notes + companions.flatMap(\.reader.notes) + sunNotes }

    /// Returns a decoded frame. Request the frame's observations before calling this method, so that the frame is
    /// decoded only once.
    package func frame(at index: Int) throws -> VideoFrame { try frames[index] ?? reader.frame(at: index) }

    /// Returns a frame's mean colour, which is the value that the colour probe displays.
    package func meanColor(ofFrame index: Int) throws -> Color? { try look(ofFrame: index, frame(at:))?.meanColor }

    /// Returns a frame's observations for each of several observers, from one pass of the decoder. The observers belong
    /// to scenes that share this footage. `size` is the size of the output picture.
    package func observations(ofFrame index: Int, by observers: [FrameObserver], size: PixelSize) throws
        -> [FrameObservations]
    {
        let reducedSize = observers.compactMap(\.parallaxSize).first
        let isLarge = video.size.width * video.size.height > Self.largeFramePixels
        let reach = reducedSize == nil ? 0 : isLarge ? Self.reaches.largeFrames : Self.reaches.usual
        current = (index, reach, reducedSize)
        frames = frames.filter { (index...index + reach).contains($0.key) }
        reduced = reduced.filter { abs($0.key - index) <= reach }
        let wanted = observers.flatMap(\.companions)
        companions.removeAll { !wanted.contains($0.source) }

        let supply = Supply(footage: self, index: index, reach: reach)
        // Fetch the look first if any observer needs it, because it uses the earliest frames.
        if observers.contains(where: \.needsLook) { _ = try supply.look() }
        let survey = observers.lazy.compactMap(\.survey).first
        (sunNotes, keyframes.known) = (survey?.sun.notes ?? [], survey?.snapshots ?? [])
        return try observers.map { try $0.observations(from: supply, size: size) }
    }

    private func look(ofFrame index: Int, _ fetch: (Int) throws -> VideoFrame) throws -> RecentLook? {
        let video = video
        return try sampler.average(at: video.frameTimes[index], until: video.end(ofFrame: index)) { time in
            LookSample(of: try fetch(video.frameIndex(at: time)))
        }
    }

    /// Returns the frame numbered `wanted`. Frames that are decoded on the way to it are kept if they are within reach
    /// of the current frame, because fetching them later would mean decoding from a keyframe again.
    private func decoded(_ wanted: Int) throws -> VideoFrame {
        if let kept = frames[wanted] { return kept }
        let (index, reach, reducedSize) = current
        func keep(_ frame: VideoFrame) {
            if frame.index >= index {
                frames[frame.index] = frame
            } else if let reducedSize, frame.index >= index - reach {
                reduced[frame.index] = frame.grey(size: reducedSize)
            }
        }
        if wanted >= reader.position, wanted <= index + reach {
            for number in max(reader.position, min(index - reach, wanted))..<wanted {
                keep(try reader.frame(at: number))
            }
        }
        let frame = try reader.frame(at: wanted)
        keep(frame)
        return frame
    }

    private struct Supply: FrameSupply {
        let footage: DecodedFootage
        let index: Int
        let reach: Int

        func look() throws -> RecentLook? { try footage.look(ofFrame: index, footage.decoded) }
        func snapshot() throws -> Snapshot { Snapshot(of: try footage.decoded(index)) }
        func nearbySnapshots() -> [Snapshot] { footage.keyframes.snapshots(near: footage.video.frameTimes[index]) }
        func luma(size: PixelSize) throws -> GreyImage { try footage.decoded(index).grey(size: size) }

        func reducedLuma(ofFrame number: Int, size: PixelSize) throws -> GreyImage? {
            if let kept = footage.reduced[number] { return kept }
            let picture = try footage.decoded(number).grey(size: size)
            footage.reduced[number] = picture
            return picture
        }

        func frame(of companion: VideoSource) throws -> VideoFrame? {
            if let open = footage.companions.first(where: { $0.source == companion }) {
                return try open.reader.frame(at: index)
            }
            let reader = companion.reader()
            footage.companions.append((companion, reader))
            return try reader.frame(at: index)
        }
    }
}
