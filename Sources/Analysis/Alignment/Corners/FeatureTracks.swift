import CCeres
import COpenCV
import Support

/// The pixels that features pass through in a video's reduced frames. They depend on nothing but the footage.
package struct FeatureTracks: Sendable {
    /// The reduced frames'.
    package let size: PixelSize
    /// Frame `i` owns the points from `starts[i]` up to `starts[i + 1]`.
    var starts = [0]
    var points: [TrackedPoint] = []

    package init(size: PixelSize) { self.size = size }

    package var frameCount: Int { starts.count - 1 }

    /// The size at which footage is tracked: about as many pixels as 640×360. Nil when it is too small to track.
    package static func reducedSize(of size: PixelSize) -> PixelSize? {
        let (width, height) = (Double(size.width), Double(size.height))
        let scale = min(
            1, (640 * 360 / (width * height)).squareRoot(), Double(TrackedPictureLimit) / max(width, height))
        guard min(width, height) * scale >= 48 else { return nil }
        return PixelSize(width: Int((width * scale).rounded()), height: Int((height * scale).rounded()))
    }

    /// `times` are seconds, one for each frame.
    func withVideo<Result>(times: [Double], _ body: (TrackedVideo) -> Result) -> Result {
        precondition(times.count == frameCount)
        return starts.withUnsafeBufferPointer { starts in
            points.withUnsafeBufferPointer { points in
                times.withUnsafeBufferPointer { times in
                    body(
                        TrackedVideo(
                            width: Int32(size.width), height: Int32(size.height), frame_count: frameCount,
                            starts: starts.baseAddress, points: points.baseAddress, times: times.baseAddress))
                }
            }
        }
    }
}

/// Follows features through frames that it is given in order.
package final class Tracker {
    package private(set) var tracks: FeatureTracks
    private let handle: OpaquePointer
    private var found = [TrackedPoint](repeating: TrackedPoint(), count: TrackedPointLimit)

    /// `size` comes from `FeatureTracks.reducedSize(of:)`.
    package init(size: PixelSize) {
        tracks = FeatureTracks(size: size)
        handle = feature_tracker_create(Int32(size.width), Int32(size.height))
    }

    deinit { feature_tracker_destroy(handle) }

    package func add(_ frame: GreyImage) throws(Failure) {
        precondition(frame.size == tracks.size)
        let count = Int(feature_tracker_advance(handle, frame.bytes, &found))
        guard count >= 0 else {
            throw Failure(
                "camera.attitude", "OpenCV failed on frame \(tracks.frameCount); choose another method than picture")
        }
        tracks.points += found[..<count]
        tracks.starts.append(tracks.points.count)
    }
}
