import CSolver
import Support

extension CameraMotion {
    /// The bytes that are cached: a step for each frame, then the calibration, then the points.
    var bytes: [UInt8] { steps.rawBytes + [calibration].rawBytes + points.rawBytes }

    /// Reads the cached bytes. Returns nil unless they encode a valid motion with one step for each of `times`.
    init?(bytes: [UInt8], request: Request, times: [TimeSpan], trackedSize: PixelSize) {
        let calibrationStart = times.count * MemoryLayout<CameraStep>.stride
        let pointsStart = calibrationStart + MemoryLayout<Calibration>.stride
        guard bytes.count >= pointsStart, let steps = [CameraStep](rawBytes: bytes[..<calibrationStart]),
            let calibration = [Calibration](rawBytes: bytes[calibrationStart..<pointsStart])?.first,
            let points = [ScenePoint](rawBytes: bytes[pointsStart...]),
            points.allSatisfy({ times.indices.contains(Int($0.frame)) })
        else { return nil }
        self.init(
            request: request, times: times, trackedSize: trackedSize, steps: steps, points: points,
            calibration: calibration)
    }
}
