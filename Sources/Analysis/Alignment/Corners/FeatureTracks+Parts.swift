import CCeres
import COpenCV
import Support

extension FeatureTracks {
    /// Each part ends on the frame that the next begins with. That frame keeps the points of both.
    init(joining parts: [FeatureTracks], size: PixelSize) {
        self.init(size: size)
        points.reserveCapacity(parts.reduce(0) { $0 + $1.points.count })
        for part in parts {
            let base = points.count
            let shared = frameCount == 0 ? 0 : base - starts[frameCount - 1]
            if frameCount > 0 { starts.removeLast() }
            starts += part.starts.dropFirst().map { $0 + base }
            points += part.points
            guard part.frameCount > 1 else { continue }
            for index in base + part.starts[1]..<base + part.starts[2] where points[index].previous != TrackedPointIsNew
            {
                points[index].previous += UInt16(shared)
            }
        }
    }

    /// One part, for the cache: where each frame starts and the last one ends, and then the points.
    var bytes: [UInt8] { starts.rawBytes + points.rawBytes }

    /// Nil unless the bytes are sound tracks.
    init?(bytes: [UInt8], size: PixelSize, frameCount: Int) {
        let split = (frameCount + 1) * MemoryLayout<Int>.stride
        guard bytes.count >= split, let starts = [Int](rawBytes: bytes[..<split]),
            let points = [TrackedPoint](rawBytes: bytes[split...]),
            starts.first == 0, starts.last == points.count, starts.allSatisfy((0...points.count).contains)
        else { return nil }
        self.init(size: size)
        (self.starts, self.points) = (starts, points)
        guard withVideo(times: Array(repeating: 0, count: frameCount), tracked_video_is_sound) else { return nil }
    }
}
