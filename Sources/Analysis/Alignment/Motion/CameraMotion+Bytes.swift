import CCeres
import Support

extension CameraMotion {
    /// For the cache: a step for each frame, the found lens, which is all zeros for none, and then the points.
    var bytes: [UInt8] {
        steps.rawBytes + [foundLens ?? FoundLens(focal: 0, bend: 0, deviation: 0)].rawBytes + groundPoints.rawBytes
    }

    /// Nil unless the bytes are those of so many frames.
    init?(bytes: [UInt8], request: Request, times: [TimeSpan]) {
        let lensStart = times.count * MemoryLayout<CameraStep>.stride
        let pointsStart = lensStart + MemoryLayout<FoundLens>.stride
        guard bytes.count >= pointsStart, let steps = [CameraStep](rawBytes: bytes[..<lensStart]),
            let lens = [FoundLens](rawBytes: bytes[lensStart..<pointsStart])?.first,
            let points = [GroundPoint](rawBytes: bytes[pointsStart...]),
            points.allSatisfy({ times.indices.contains($0.frame) })
        else { return nil }
        self.init(
            request: request, times: times, steps: steps, groundPoints: points, foundLens: lens.focal > 0 ? lens : nil)
    }
}
