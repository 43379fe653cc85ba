import Geometry
import Planning
import Scenery
import Support
import Video
import World

/// A video, with the observations of each frame. Use it from one thread at a time.
package final class ObservedFootage {
    private let video: VideoSource
    private let reader: VideoReader
    private var observer = FrameObserver()
    /// The frames that were decoded ahead of the one in hand, and the reduced pictures on both sides of it.
    private var frames: [Int: VideoFrame] = [:]
    private var reduced: [Int: GreyImage] = [:]
    /// The readers of `occlusion.depth` and `occlusion.matte`.
    private var companions: [(source: VideoSource, reader: VideoReader)] = []

    package init(_ video: VideoSource) { (self.video, reader) = (video, video.reader()) }

    /// A warning for each damaged stretch that has been read.
    package var notes: [Note] { reader.notes + companions.flatMap(\.reader.notes) }

    /// Ask for a frame's observations before its picture, and no frame is decoded twice.
    package func frame(at index: Int) throws -> VideoFrame { try frames[index] ?? reader.frame(at: index) }

    /// A frame's mean colour, as the probe shows it.
    package func meanColor(ofFrame index: Int) throws -> Color? {
        try observer.observations(at: video.frameTimes[index], until: video.end(ofFrame: index), mask: nil) {
            try frame(at: video.frameIndex(at: $0)).sample
        }.meanColor
    }

    /// What a project needs to know of a frame, for a picture of this size. It does not depend on what was asked before.
    package func observations(ofFrame index: Int, for project: Project, size: PixelSize) throws -> FrameObservations {
        let (settings, reach) = (project.settings, project.parallaxReach)
        let reducedSize = project.scene.occlusionStyle == .off ? nil : PictureWork.reducedSize(of: video)
        frames = frames.filter { (index...index + reach).contains($0.key) }
        reduced = reduced.filter { abs($0.key - index) <= reach }
        /// Decoding goes only forward where it can, so the frames on the way are kept for when they are needed.
        func decoded(_ wanted: Int) throws -> VideoFrame {
            if let kept = frames[wanted] { return kept }
            let start =
                (reader.position...max(reader.position, index + reach)).contains(wanted)
                ? max(reader.position, min(index - reach, wanted)) : wanted
            for number in start..<wanted { try keep(reader.frame(at: number)) }
            let frame = try reader.frame(at: wanted)
            keep(frame)
            return frame
        }
        func keep(_ frame: VideoFrame) {
            if frame.index >= index { frames[frame.index] = frame }
            if let reducedSize, frame.index < index, frame.index >= index - reach {
                reduced[frame.index] = frame.grey(size: reducedSize)
            }
        }
        func picture(_ number: Int, _ size: PixelSize) throws -> GreyImage {
            let picture = try reduced[number] ?? decoded(number).grey(size: size)
            reduced[number] = picture
            return picture
        }

        var observations = FrameObservations(mask: project.mask)
        if settings.light.isAutomatic || (settings.hud.isShown && settings.hud.color) {
            observations = try observer.observations(
                at: video.frameTimes[index], until: video.end(ofFrame: index), mask: project.mask
            ) {
                try decoded(video.frameIndex(at: $0)).sample
            }
        }
        if let reducedSize {
            observations.parallax = try project.parallax(ofFrame: index) { try picture($0, reducedSize) }
            observations.pictures = LumaPair(
                reduced: try picture(index, reducedSize), full: try decoded(index).grey(size: size))
        }
        if settings.light.isAutomatic { observations.thumbnail = try decoded(index).thumbnail }
        guard project.scene.occlusionStyle != .off else { return observations }
        observations.depth = try project.sources.depth.map {
            try frame(at: index, of: $0).grey(size: reducedSize ?? $0.size)
        }
        observations.matte = try project.sources.matte.map { try frame(at: index, of: $0).rgba(size: size) }
        return observations
    }

    private func frame(at index: Int, of source: VideoSource) throws -> VideoFrame {
        let reader = companions.first { $0.source == source }?.reader ?? source.reader()
        companions = companions.filter { $0.source != source }.suffix(1) + [(source, reader)]
        return try reader.frame(at: index)
    }
}

extension VideoFrame {
    /// What a `FrameObserver` measures.
    package var sample: FrameObserver.Sample {
        let color = meanColor
        return (color, FootageLook(meanColor: color, thumbnail: thumbnail, luma: grey(size: size)))
    }
}
