import CVision
import Support

/// Tracks corners through a sequence of frames, which must be added in order.
package final class Tracker {
    /// One downscaled video frame, as the tracker's input.
    package struct Frame {
        package let picture: GreyImage
        /// A mask of the same size as the picture. It is bright where corners must not be tracked.
        package let mask: GreyImage?

        package init(_ picture: GreyImage, mask: GreyImage? = nil) { (self.picture, self.mask) = (picture, mask) }
    }

    package private(set) var tracks: FeatureTracks
    private let handle: OpaquePointer
    private var found = [TrackedPoint](repeating: TrackedPoint(), count: TrackedPointLimit)

    /// `size` comes from `FeatureTracks.reducedSize(of:)`.
    package init(size: PixelSize, fullFrameStride: Int = 1) {
        tracks = FeatureTracks(size: size, fullFrameStride: fullFrameStride)
        handle = corner_tracker_create(Int32(size.width), Int32(size.height))
    }

    deinit { corner_tracker_destroy(handle) }

    /// Stops OpenCV's thread pool, whose idle threads busy-wait and take CPU time from the decoder. This affects the
    /// whole process, so only the `curbside` program calls this function, and the library does not.
    package static func stopThreadPoolOfProcess() { vision_stop_thread_pool() }

    package func add(_ frame: Frame, at time: TimeSpan, isLast: Bool = false) throws(Failure) {
        precondition(frame.picture.size == tracks.size && frame.mask?.size ?? tracks.size == tracks.size)
        let isFull = isLast || tracks.frameCount.isMultiple(of: tracks.fullFrameStride)
        let count = frame.picture.bytes.withUnsafeBufferPointer { grey in
            (frame.mask?.bytes ?? []).withUnsafeBufferPointer { mask in
                let next = TrackerFrame(grey: grey.baseAddress, mask: mask.address, time: time.seconds, is_full: isFull)
                return Int(corner_tracker_advance(handle, next, &found))
            }
        }
        guard count >= 0 else {
            throw Failure(
                "camera.attitude", "OpenCV failed on frame \(tracks.frameCount); choose another method than picture")
        }
        tracks.points += found[..<count]
        tracks.starts.append(tracks.points.count)
    }
}
