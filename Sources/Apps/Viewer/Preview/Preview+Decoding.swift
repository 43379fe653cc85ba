import Planning
import Projects
import Support
import Video

/// A decoded frame, with the light that was measured up to it.
struct ObservedFrame: Sendable {
    let frame: VideoFrame
    var observations: FrameObservations
    /// For comparing with its neighbours, while the scene asks for that.
    var reduced: GreyImage?
}

extension Preview {
    private enum Task {
        /// `shown` is the frame on screen.
        case seek(Int, shown: Int?)
        case readOn(wanted: Int)
    }

    /// A move of more frames than this is a leap, which is given up when another is asked for.
    private static let leap = 12
    /// The keyframe is shown meanwhile when the wanted frame lies more frames than this after it.
    private static let longWait = 30
    /// When it is this late, the decoder leaves out the frames that it can.
    private static let tolerableLag = TimeSpan.seconds(0.25)

    /// Frames kept on each side of the wanted one: fewer of a large picture, to bound the memory.
    private var margin: Int { (24_000_000 / (video.size.width * video.size.height)).clamped(to: 2...8) }

    func decodeUntilStopped() {
        let reader = video.reader()
        var observer = FrameObserver()
        var isScrubbing = false
        while let task = wait(for: { nextTask(&$0, position: reader.position) }) {
            do {
                switch task {
                case .seek(let target, let shown):
                    try seek(reader, to: target, from: shown, isScrubbing: isScrubbing, observer: &observer)
                    isScrubbing = read { $0.needsSeek }
                case .readOn(let wanted): try readOn(reader, wanted: wanted, observer: &observer)
                }
            } catch {
                reader.position = video.frameTimes.count
                report(error)
            }
        }
    }

    private func nextTask(_ state: inout State, position: Int) -> Task? {
        let wanted = state.request.frame
        if exchange(&state.needsSeek, with: false) { return .seek(wanted, shown: state.current?.frame) }
        // While paused, reading ahead must not take the processor from the picture that is waited for.
        if !state.request.isPlaying, state.frames[wanted] != nil, state.current?.frame != wanted { return nil }
        return position <= min(wanted + margin, video.frameTimes.count - 1) ? .readOn(wanted: wanted) : nil
    }

    /// `isScrubbing` means that the last seek was overtaken, and so this one may never finish either.
    private func seek(
        _ reader: VideoReader, to target: Int, from shown: Int?, isScrubbing: Bool, observer: inout FrameObserver
    ) throws {
        let keyframe = video.keyframeIndex(atOrBefore: target)
        let isLeap = shown.map { abs($0 - target) > Self.leap } ?? true
        reader.hurries = false
        if isLeap, isScrubbing || target - keyframe > Self.longWait, !(keyframe...target).contains(reader.position) {
            let frame = try reader.frame(at: keyframe)
            let standIn = ObservedFrame(frame: frame, observations: FrameObservations(meanColor: frame.meanColor))
            change { $0.standIn = standIn }
        }

        // One step back is usually followed by more, which should not each decode from the keyframe.
        let isSteppingBack = !isLeap && target < shown ?? 0
        reader.position = isSteppingBack ? max(target - margin, min(keyframe, target)) : target
        var run: [ObservedFrame] = []
        observer = FrameObserver()
        while reader.position <= target {
            let frame = try reader.next { read { $0.isStopped || isLeap && $0.needsSeek } }
            guard let frame else { return }
            run.append(observe(frame, with: &observer))
        }
        change { state in
            state.standIn = run.last
            guard !state.needsSeek || run.contains(where: { $0.frame.index == state.request.frame }) else { return }
            state.needsSeek = false
            for footage in run { state.frames[footage.frame.index] = footage }
        }
    }

    private func readOn(_ reader: VideoReader, wanted: Int, observer: inout FrameObserver) throws {
        if video.frameTimes[wanted] - video.frameTimes[reader.position] > Self.tolerableLag {
            reader.position = max(reader.position, video.keyframeIndex(atOrBefore: wanted))
            reader.hurries = true
        }
        guard let frame = try reader.next() else { return }
        // Only at a keyframe can the decoder stop hurrying without going back.
        if reader.hurries, frame.index >= wanted, video.keyframeIndex(atOrBefore: frame.index) == frame.index {
            reader.hurries = false
        }
        let footage = observe(frame, with: &observer)
        change { state in
            guard !state.needsSeek else { return }
            state.frames[frame.index] = footage
            if state.frames.count > 2 * margin + 1, let oldest = state.frames.keys.min() { state.frames[oldest] = nil }
        }
    }

    /// The frame stands in for those that a seek or a hurry has left out. The mask can change, so drawing adds it.
    private func observe(_ frame: VideoFrame, with observer: inout FrameObserver) -> ObservedFrame {
        let end = video.end(ofFrame: frame.index)
        var observations = observer.observations(at: frame.time, until: end, mask: nil) { _ in frame.sample }
        observations.thumbnail = frame.thumbnail
        let reduced = read { $0.project.parallaxSize ?? $0.held?.parallaxSize }.map(frame.grey(size:))
        return ObservedFrame(frame: frame, observations: observations, reduced: reduced)
    }
}
