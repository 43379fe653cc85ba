import Projects
import Scenery
import Support
import Video

extension Preview {
    private enum Task {
        /// Seeks to the given frame. `shown` is the frame that is on screen now.
        case seek(Int, shown: Int?)
        case readOn(wanted: Int)
    }

    /// A seek of more than this many frames is a leap. A leap is abandoned if another seek is requested.
    private static let leap = 12
    /// If the requested frame is more than this many frames after its keyframe, decoding it takes a noticeable time.
    /// The keyframe is then shown as a placeholder.
    private static let longWait = 30
    /// If the decoder falls further behind playback than this, it skips frames to catch up.
    private static let tolerableLag = TimeSpan.seconds(0.25)

    /// The number of frames kept on each side of the requested frame. It is smaller for large pictures, to limit
    /// memory.
    private var margin: Int { (24_000_000 / (video.size.width * video.size.height)).clamped(to: 2...8) }

    func decodeUntilStopped() {
        let reader = video.reader()
        var sampler = LookSampler()
        var isScrubbing = false
        while let task = wait(for: { nextTask(&$0, position: reader.position) }) {
            do {
                switch task {
                case .seek(let target, let shown):
                    try seek(reader, to: target, from: shown, isScrubbing: isScrubbing, sampler: &sampler)
                    isScrubbing = read { $0.needsSeek }
                case .readOn(let wanted): try readOn(reader, wanted: wanted, sampler: &sampler)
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
        // While paused, do not read ahead until the requested picture is drawn, because that would slow the drawing.
        if !state.request.isPlaying, state.frames[wanted] != nil, state.current?.frame != wanted { return nil }
        return position <= min(wanted + margin, video.frameTimes.count - 1) ? .readOn(wanted: wanted) : nil
    }

    /// `isScrubbing` means that the last seek was replaced before it finished, so this seek may not finish either.
    private func seek(
        _ reader: VideoReader, to target: Int, from shown: Int?, isScrubbing: Bool, sampler: inout LookSampler
    ) throws {
        let keyframe = video.keyframeIndex(atOrBefore: target)
        let isLeap = shown.map { abs($0 - target) > Self.leap } ?? true
        reader.hurries = false
        if isLeap, isScrubbing || target - keyframe > Self.longWait, !(keyframe...target).contains(reader.position) {
            let frame = try reader.frame(at: keyframe)
            let standIn = MeasuredFrame(placeholder: frame)
            change { $0.standIn = standIn }
        }

        // A user who steps back one frame usually steps back again. Keep several earlier frames too, so that each
        // further step need not decode from the keyframe.
        let isSteppingBack = !isLeap && target < shown ?? 0
        reader.position = isSteppingBack ? max(target - margin, min(keyframe, target)) : target
        var run: [MeasuredFrame] = []
        sampler = LookSampler()
        while reader.position <= target {
            let frame = try reader.next { read { $0.isStopped || isLeap && $0.needsSeek } }
            guard let frame else { return }
            run.append(measure(frame, with: &sampler))
        }
        change { state in
            state.standIn = run.last
            guard !state.needsSeek || run.contains(where: { $0.frame.index == state.request.frame }) else { return }
            state.needsSeek = false
            for footage in run { state.frames[footage.frame.index] = footage }
        }
    }

    private func readOn(_ reader: VideoReader, wanted: Int, sampler: inout LookSampler) throws {
        if video.frameTimes[wanted] - video.frameTimes[reader.position] > Self.tolerableLag {
            reader.position = max(reader.position, video.keyframeIndex(atOrBefore: wanted))
            reader.hurries = true
        }
        guard let frame = try reader.next() else { return }
        // The decoder can stop skipping frames only at a keyframe. Anywhere else it would have to seek back.
        if reader.hurries, frame.index >= wanted, video.keyframeIndex(atOrBefore: frame.index) == frame.index {
            reader.hurries = false
        }
        let footage = measure(frame, with: &sampler)
        change { state in
            guard !state.needsSeek else { return }
            state.frames[frame.index] = footage
            if state.frames.count > 2 * margin + 1, let oldest = state.frames.keys.min() { state.frames[oldest] = nil }
        }
    }

    private func measure(_ frame: VideoFrame, with sampler: inout LookSampler) -> MeasuredFrame {
        let projects = read { state -> [Project?] in [state.project, state.held] }.compactMap { $0 }
        let shown = frame.time...max(frame.time, video.end(ofFrame: frame.index))
        let reducedSize = projects.compactMap { FrameObserver($0).parallaxSize }.first
        return MeasuredFrame(frame, shown: shown, sampler: &sampler, reducedSize: reducedSize)
    }
}
