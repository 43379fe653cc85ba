import CSolver
import CVision
import Support

/// The positions of tracked corners in a video's downscaled frames. They depend only on the footage and its mask.
package struct FeatureTracks: Sendable {
    /// Frames are downscaled to about this many pixels for tracking. A larger picture would be slower to track, and
    /// hardly more accurate.
    private static let pixelCount = 640.0 * 360
    /// A picture is not tracked if its shorter side is below this many pixels, because it would have too few corners.
    private static let shortestSide = 48.0
    /// All corners are tracked in about this many frames a second. If the frame rate is higher, only a few corners are
    /// tracked in the frames between.
    private static let fullRate = 30.0

    /// The size of the reduced frames.
    package let size: PixelSize
    /// All corners are tracked in the last frame, and in every frame whose number is a multiple of this stride. These
    /// are the "full" frames. In the other frames only a few corners are tracked.
    let fullFrameStride: Int
    /// The points of frame `i` are `points[starts[i]..<starts[i + 1]]`.
    var starts = [0]
    var points: [TrackedPoint] = []

    package init(size: PixelSize, fullFrameStride: Int = 1) {
        (self.size, self.fullFrameStride) = (size, fullFrameStride)
    }

    package var frameCount: Int { starts.count - 1 }

    /// The corners of one frame, in pixels of `size`.
    package func corners(inFrame frame: Int) -> [(x: Double, y: Double)] {
        guard (0..<frameCount).contains(frame) else { return [] }
        let steps = Double(TrackedPointSteps)
        return points[starts[frame]..<starts[frame + 1]].map { (Double($0.x) / steps, Double($0.y) / steps) }
    }

    /// Returns the downscaled size at which footage of this size is tracked, or nil if the footage is too small to
    /// track.
    package static func reducedSize(of size: PixelSize) -> PixelSize? {
        let (width, height) = (Double(size.width), Double(size.height))
        let scale = min(
            1, (pixelCount / (width * height)).squareRoot(), Double(TrackedPictureLimit) / max(width, height))
        guard min(width, height) * scale >= shortestSide else { return nil }
        return PixelSize(width: Int((width * scale).rounded()), height: Int((height * scale).rounded()))
    }

    /// Returns the `fullFrameStride` to use for a video whose frames have these timestamps.
    static func fullFrameStride(for times: [TimeSpan]) -> Int {
        let interval = zip(times, times.dropFirst()).map { ($1 - $0).seconds }.median ?? 1
        return (1 / (fullRate * interval)).integer(in: 1...100)
    }

    /// Calls `body` with the tracks as the C struct `TrackedVideo`. `times` lists each frame's time in seconds.
    func withVideo<Result>(times: [Double], _ body: (TrackedVideo) -> Result) -> Result {
        precondition(times.count == frameCount)
        return starts.withUnsafeBufferPointer { starts in
            points.withUnsafeBufferPointer { points in
                times.withUnsafeBufferPointer { times in
                    body(
                        TrackedVideo(
                            width: Int32(size.width), height: Int32(size.height), frame_count: frameCount,
                            full_frame_stride: fullFrameStride, starts: starts.baseAddress, points: points.baseAddress,
                            times: times.baseAddress))
                }
            }
        }
    }
}
