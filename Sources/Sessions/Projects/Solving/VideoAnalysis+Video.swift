import Alignment
import Platform
import Support
import Video

/// The tracker's input: a video, excluding the areas that its mask and its matte cover.
struct TrackedFootage: Equatable, Sendable {
    let video: VideoSource
    let mask: Cached<FootageMask>
    let matte: VideoSource?

    /// The downscaled size at which the picture is tracked. It is nil if the footage is too small or too short to
    /// track.
    var trackedSize: PixelSize? {
        PictureWork.reducedSize(of: video) == nil ? nil : FeatureTracks.reducedSize(of: mask.value.picture)
    }

    /// Returns the size to which the whole frame, including any black bars, must be downscaled so that the picture
    /// between the bars has the size `tracked`.
    func reducedFrame(around tracked: PixelSize) -> PixelSize {
        let picture = mask.value.picture
        return PixelSize(
            width: tracked.width * video.size.width / picture.width,
            height: tracked.height * video.size.height / picture.height)
    }
}

extension VideoAnalysis {
    init(_ footage: TrackedFootage, trackedAt size: PixelSize, cacheFolder: String) throws {
        let (video, matte, picture) = (footage.video, footage.matte, footage.mask.value.picture)
        let whole = footage.reducedFrame(around: size)
        let mask = footage.mask.value.image.map { GreyImage(sampling: $0, at: whole).middle(size) }
        // Use draft decoding only if the picture is greatly reduced, because only then do the codec's block edges
        // average out.
        let quality: VideoReader.Quality = picture.width >= 3 * size.width ? .draft : .exact
        let cache = try AnalysisCache(
            videoFiles: video.files + (matte?.files ?? []), variant: "\(picture) \(StableHash(mask?.bytes ?? []).hex)",
            folder: cacheFolder)
        self.init(times: video.frameTimes, size: size, cache: cache, keyframe: video.keyframeIndex(atOrBefore:)) {
            first in
            let reader = video.reader(from: video.frameTimes[first], quality: quality)
            let matteReader = matte?.reader()
            return {
                let frame = try reader.frame(at: reader.position)
                let hidden = try matteReader?.frame(at: frame.index).grey(size: whole).middle(size)
                let both = hidden.map { hidden in
                    GreyImage(
                        size: size, bytes: mask.map { zip($0.bytes, hidden.bytes).map { max($0, $1) } } ?? hidden.bytes)
                }
                return Tracker.Frame(frame.grey(size: whole).middle(size), mask: both ?? mask)
            }
        }
    }
}

extension GreyImage {
    /// Resizes an image's red channel by nearest-neighbour sampling. Each value is capped at the pixel's alpha, so
    /// transparent pixels become black.
    fileprivate init(sampling image: RGBAImage, at size: PixelSize) {
        let bytes = (0..<size.width * size.height).map { index -> UInt8 in
            let column = (2 * (index % size.width) + 1) * image.size.width / (2 * size.width)
            let row = (2 * (index / size.width) + 1) * image.size.height / (2 * size.height)
            let start = 4 * (row * image.size.width + column)
            return min(image.bytes[start], image.bytes[start + 3])
        }
        self.init(size: size, bytes: bytes)
    }

    fileprivate func middle(_ part: PixelSize) -> GreyImage {
        guard part != size else { return self }
        let (left, top) = ((size.width - part.width) / 2, (size.height - part.height) / 2)
        let starts = (top..<top + part.height).map { $0 * size.width + left }
        return GreyImage(size: part, bytes: starts.flatMap { bytes[$0..<$0 + part.width] })
    }
}
