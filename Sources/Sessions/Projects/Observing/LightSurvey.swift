import Planning
import Scenery
import Settings
import Support
import Video

/// What a whole video shows of its light. Nothing is decoded or measured until it is first asked for.
package final class LightSurvey: Sendable {
    private let scene: Scene
    private let keyframes: SpreadKeyframes
    private let mask: RGBAImage?
    private let check = Locked<SunCheck?>(nil)

    init(of scene: Scene, keyframes: SpreadKeyframes, mask: RGBAImage?) {
        (self.scene, self.keyframes, self.mask) = (scene, keyframes, mask)
    }

    var snapshots: [Snapshot] { keyframes.snapshots }

    package var sun: SunCheck {
        check.withLock { kept in
            let made = kept ?? SunCheck(of: scene, snapshots: snapshots, mask: mask)
            kept = made
            return made
        }
    }
}

extension Project {
    /// Returns the light near a time, as the keyframes alone show it. That is quick, and close enough for a report.
    package func lighting(at time: TimeSpan) -> FrameLighting {
        var observations = FrameObservations(mask: mask)
        if settings.light.isAutomatic {
            var reader = KeyframeReader(video)
            observations.snapshots = reader.snapshots(before: [time]).first.map {
                Snapshots(current: $0, survey: lightSurvey.snapshots)
            }
            observations.sunPath = lightSurvey.sun.path
        }
        return scene.lighting(at: time, observations: observations)
    }
}

/// Snapshots of a few keyframes, spread evenly over a video. They are decoded when they are first asked for.
final class SpreadKeyframes: Sendable {
    /// Each costs the decoding of a frame before the first picture can be drawn.
    private static let count = 10

    private let video: VideoSource
    private let decoded = Locked<[Snapshot]?>(nil)

    init(of video: VideoSource) { self.video = video }

    var snapshots: [Snapshot] {
        decoded.withLock { kept in
            if let kept { return kept }
            var reader = KeyframeReader(video)
            let step = video.duration.seconds / Double(Self.count - 1)
            let made = reader.snapshots(before: (0..<Self.count).map { .seconds(Double($0) * step) })
            kept = made
            return made
        }
    }
}

struct KeyframeSpreading: LoadingStep {
    let video: VideoSource

    func make() -> SpreadKeyframes { SpreadKeyframes(of: video) }
}

/// Makes snapshots of keyframes, with a decoder of its own. Keyframes need no other frames, so looking ahead in a video
/// by them costs little.
struct KeyframeReader {
    private let video: VideoSource
    private let reader: VideoReader
    /// The snapshots of the latest request, by frame number.
    private var kept: [Int: Snapshot] = [:]
    /// Snapshots of keyframes that were decoded elsewhere.
    var known: [Snapshot] = []

    init(_ video: VideoSource) { (self.video, reader) = (video, video.reader(quality: .keyframes)) }

    /// Returns snapshots of the keyframes within `Snapshots.reach` of `time`, at most one for each second.
    mutating func snapshots(near time: TimeSpan) -> [Snapshot] {
        let (first, last) = (time.seconds - Snapshots.reach, time.seconds + Snapshots.reach)
        let seconds = stride(from: first.rounded(.up), through: last.rounded(.up), by: 1)
        return snapshots(before: seconds.map { .seconds($0) }) { (first...last).contains($0.seconds) }
    }

    /// Returns a snapshot of the last keyframe at or before each of `times`, in order and without repeats.
    mutating func snapshots(before times: [TimeSpan], where isWanted: (TimeSpan) -> Bool = { _ in true }) -> [Snapshot]
    {
        // All of a photograph's frames are the same.
        let numbers = times.map {
            video.kind == .photograph ? 0 : video.keyframeIndex(atOrBefore: video.frameIndex(at: $0))
        }
        let wanted = Set(numbers).filter { isWanted(video.frameTimes[$0]) }.sorted()
        kept = kept.filter { wanted.contains($0.key) }
        // A decoding error is ignored here, because it is reported when the frame itself is needed.
        for number in wanted where kept[number] == nil {
            kept[number] =
                known.first { $0.time == video.frameTimes[number] }
                ?? (try? reader.frame(at: number)).map(Snapshot.init(of:))
        }
        return wanted.compactMap { kept[$0] }
    }
}
