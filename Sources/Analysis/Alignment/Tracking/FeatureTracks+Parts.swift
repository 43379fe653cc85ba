import CSolver
import CVision
import Support

// A long video is tracked in overlapping parts. A frame in an overlap keeps the corners of both parts, so every frame
// shares corners with the frames before and after it, and the join causes no break.
extension FeatureTracks {
    /// Splits a video into overlapping parts, and returns each part's range of frames. `keyframe` maps a frame to the
    /// nearest frame at or before it from which decoding can start.
    static func parts(of times: [TimeSpan], fullFrameStride stride: Int, length: Int, keyframe: (Int) -> Int)
        -> [ClosedRange<Int>]
    {
        // `overlap` is a number of full frames, which are the frames in which all corners are tracked. The overlap
        // spans a few keyframes, and lets the later part's tracker learn the corners' velocities.
        let overlap = min(15, length / 4)
        let frames = length * stride
        // If less than a quarter of a part would be left over at the end, those frames are added to the last part.
        var starts = [0]
        for frame in Swift.stride(from: frames, to: times.count - frames / 4, by: frames) {
            let start = (keyframe(frame) + stride - 1) / stride * stride
            if start - starts[starts.count - 1] >= frames / 2 { starts.append(start) }
        }
        let ends = starts.dropFirst().map { min($0 + overlap * stride, times.count - 1) } + [times.count - 1]
        return zip(starts, ends).map { $0...$1 }
    }

    /// Appends the tracks of a part that starts at frame `first`. The part must overlap the existing frames, or start
    /// directly after them.
    mutating func append(_ part: FeatureTracks, from first: Int) {
        let (earlier, earlierStarts) = (Array(points[starts[first]...]), starts[first...].map { $0 - starts[first] })
        points.removeLast(earlier.count)
        starts.removeLast(earlierStarts.count - 1)
        // In the overlap, each frame lists the earlier part's points first, so the new part's `previous` indices must
        // be shifted. `offset` is that shift: the number of the earlier part's points in the latest full frame.
        var offset: UInt16 = 0
        for frame in 0..<part.frameCount {
            let shared = frame + 1 < earlierStarts.count ? earlier[earlierStarts[frame]..<earlierStarts[frame + 1]] : []
            points += shared
            let own = points.count
            points += part.points[part.starts[frame]..<part.starts[frame + 1]]
            if offset > 0 {
                for index in own..<points.count where points[index].previous != TrackedPointIsNew {
                    points[index].previous += offset
                }
            }
            starts.append(points.count)
            if frame.isMultiple(of: fullFrameStride) { offset = UInt16(shared.count) }
        }
    }

    /// The bytes that are cached for one part: `starts`, followed by `points`.
    var bytes: [UInt8] { starts.rawBytes + points.rawBytes }

    /// Reads the cached bytes. Returns nil unless they encode valid tracks.
    init?(bytes: [UInt8], size: PixelSize, fullFrameStride: Int = 1, frameCount: Int) {
        let split = (frameCount + 1) * MemoryLayout<Int>.stride
        guard bytes.count >= split, let starts = [Int](rawBytes: bytes[..<split]),
            let points = [TrackedPoint](rawBytes: bytes[split...]),
            starts.first == 0, starts.last == points.count, starts.allSatisfy((0...points.count).contains)
        else { return nil }
        self.init(size: size, fullFrameStride: fullFrameStride)
        (self.starts, self.points) = (starts, points)
        guard withVideo(times: Array(repeating: 0, count: frameCount), tracked_video_is_valid) else { return nil }
    }
}
