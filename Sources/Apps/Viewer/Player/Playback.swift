import Support

/// Decides which frame should be on screen, from the frames' timestamps and the real time that has passed. If drawing
/// is too slow, frames are skipped, so playback never slows down.
struct Playback: Equatable {
    /// The playback position at one moment during play at normal speed. The sound synchronises to it.
    struct Cue: Equatable {
        let time: TimeSpan
        let uptime: TimeSpan
        /// The video time at which playback will stop or loop.
        let end: TimeSpan
        let jumps: Int
    }

    static let speeds = [0.25, 0.5, 1, 2, 4]

    /// The start time of each frame. The list is never empty.
    let frameTimes: [TimeSpan]
    let duration: TimeSpan
    var loops = true
    /// Whether the user is holding the playhead, which stops the clock.
    var isHeld = false
    private(set) var isPlaying: Bool
    private(set) var speed = 1.0
    private(set) var time = TimeSpan.zero
    /// The first and last frames of the range to export. Each is nil until the user marks it.
    private(set) var markIn: Int?
    private(set) var markOut: Int?
    /// Counts the seeks, so that pictures from before a seek can be distinguished from those after it.
    private(set) var jumps = 0
    /// Whether the clock is stopped to wait for the first picture after a seek. If the clock kept running, the decoder
    /// might never catch up.
    private(set) var isWaiting = true
    private var lastTick: TimeSpan?

    init(frameTimes: [TimeSpan], duration: TimeSpan) {
        self.frameTimes = frameTimes.isEmpty ? [.zero] : frameTimes
        self.duration = duration
        isPlaying = frameTimes.count > 1
        time = self.frameTimes[0]
    }

    /// Returns a copy of this state for use with a different video. Playback restarts from the beginning, unless the
    /// new video has the same frame times.
    func moved(to frameTimes: [TimeSpan], duration: TimeSpan) -> Playback {
        let isAlike = frameTimes == self.frameTimes && duration == self.duration
        var moved = isAlike ? self : Playback(frameTimes: frameTimes, duration: duration)
        moved.isWaiting = true
        (moved.loops, moved.speed, moved.jumps) = (loops, speed, jumps + 1)
        moved.isPlaying = moved.isPlaying && isPlaying
        return moved
    }

    var frame: Int { frame(at: time) }
    var isRunning: Bool { isPlaying && !isWaiting && !isHeld }
    var lastFrame: Int { frameTimes.count - 1 }
    var range: ClosedRange<Int> { (markIn ?? 0)...(markOut ?? lastFrame) }
    var hasRange: Bool { markIn != nil || markOut != nil }

    /// The usual time between frames.
    var frameInterval: TimeSpan {
        zip(frameTimes.dropFirst().prefix(500), frameTimes).map { $0 - $1 }.median ?? .seconds(1.0 / 30)
    }

    func frame(at time: TimeSpan) -> Int { max(frameTimes.partitionPoint { $0 > time } - 1, 0) }
    func end(of frame: Int) -> TimeSpan { frame < lastFrame ? frameTimes[frame + 1] : max(duration, frameTimes[frame]) }

    /// The real time until the next frame is due, or nil while the playback clock is stopped.
    var timeToNextFrame: TimeSpan? { isRunning ? (end(of: frame) - time) * (1 / speed) : nil }

    /// The position for the sound to follow. It is nil while paused, during a seek, and at any speed but normal.
    var cue: Cue? {
        guard isRunning, speed == 1, let lastTick else { return nil }
        return Cue(time: time, uptime: lastTick, end: end(of: lastToPlay), jumps: jumps)
    }

    /// The frame at which playback stops. Playback that is inside the marked range stops at the end of that range.
    private var lastToPlay: Int { frame <= range.upperBound ? range.upperBound : lastFrame }

    mutating func advance(to now: TimeSpan) {
        defer { lastTick = isRunning ? now : nil }
        guard isRunning, let lastTick else { return }
        let last = lastToPlay
        time += (now - lastTick) * speed
        guard time >= end(of: last) else { return }
        if loops {
            seek(to: range.lowerBound)
        } else {
            pause(on: last)
        }
    }

    mutating func pictureArrived() { isWaiting = false }

    mutating func seek(to frame: Int) {
        time = frameTimes[frame.clamped(to: 0...lastFrame)]
        (jumps, isWaiting, lastTick) = (jumps + 1, true, nil)
    }

    /// Starts playback. If playback is at the end, it restarts from the beginning.
    mutating func play() {
        guard lastFrame > 0 else { return }
        if frame == range.upperBound || frame == lastFrame { seek(to: range.lowerBound) }
        (isPlaying, lastTick) = (true, nil)
    }

    /// Pauses on `shown`, the frame that is on screen. That frame may be behind the playback clock.
    mutating func pause(on shown: Int?) {
        time = frameTimes[(isRunning ? shown ?? frame : frame).clamped(to: 0...lastFrame)]
        isPlaying = false
    }

    mutating func setSpeed(_ newSpeed: Double) { speed = newSpeed.clamped(to: 0.25...4) }

    /// Sets the start of the range. If that is after the end of the range, the end mark is removed.
    mutating func setMarkIn(_ frame: Int?) {
        markIn = frame?.clamped(to: 0...lastFrame)
        if let markIn, let out = markOut, out < markIn { markOut = nil }
    }

    mutating func setMarkOut(_ frame: Int?) {
        markOut = frame?.clamped(to: 0...lastFrame)
        if let markOut, let first = markIn, first > markOut { markIn = nil }
    }
}
