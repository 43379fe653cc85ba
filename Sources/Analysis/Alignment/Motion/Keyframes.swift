import CCeres
import Support
import Tracks

/// A video's corners, with the frames at which the camera is adjusted in bundles.
struct Keyframes: Sendable {
    let tracks: FeatureTracks
    let roles: [FrameRole]
    let cameraTravels: Bool
    /// Seconds, for each frame.
    private let times: [Double]
    /// For each point, whether it rides with the camera.
    private let attached: [Bool]

    init(_ tracks: FeatureTracks, times spans: [TimeSpan], travel: CameraMotion.Travel) {
        (self.tracks, times, cameraTravels) = (tracks, spans.map(\.seconds), travel != .never)
        var attached = [Bool](repeating: false, count: tracks.points.count)
        var roles = [FrameRole](repeating: FrameRole(), count: spans.count)
        tracks.withVideo(times: times) {
            tracked_video_find_attached($0, travel == .mostly, &attached)
            tracked_video_choose_keyframes($0, attached, &roles)
        }
        (self.attached, self.roles) = (attached, roles)
    }

    /// The frames' numbers in stretches of about so many keyframes. None spans a break, and each has two or more.
    func stretches(ofLength length: Int, overlap: Int) -> [[Int]] {
        let frames: [Int] = roles.indices.filter { roles[$0].is_keyframe }
        let runs: [[Int]] = frames.runs { !roles[$1].follows_break }.map { Array(frames[$0]) }
        return runs.filter { $0.count > 1 }.flatMap { run -> [[Int]] in
            let (spare, advance) = (run.count - overlap, length - overlap)
            let count = max(1, (spare + advance / 2) / advance)
            let starts: [Int] = (0...count).map { $0 * spare / count }
            return zip(starts, starts.dropFirst()).map { start, next in Array(run[start..<next + overlap]) }
        }
    }

    func withStretch<Result>(_ keyframes: [Int], _ body: (Stretch) -> Result) -> Result {
        tracks.withVideo(times: times) { video in
            attached.withUnsafeBufferPointer { attached in
                keyframes.withUnsafeBufferPointer {
                    body(
                        Stretch(
                            video: video, attached: attached.baseAddress, keyframes: $0.baseAddress,
                            keyframe_count: $0.count, camera_travels: cameraTravels))
                }
            }
        }
    }
}
