import Support

/// Which frame is due. It runs on the video's own clock and takes the time of day as an argument, so a frame that
/// comes late is skipped and nothing slows down.
struct Playback: Equatable {
    /// Where the clock was at one moment while it runs at life's pace, for the sound to keep to.
    struct Cue: Equatable {
        let time: TimeSpan
        let uptime: TimeSpan
        /// Where play will stop or loop.
        let end: TimeSpan
        let jumps: Int
    }

    static let speeds = [0.25, 0.5, 1, 2, 4]

    /// When each frame begins. Never empty.
    let frameTimes: [TimeSpan]
    let duration: TimeSpan
    var loops = true
    /// The clock stands still while the playhead is in the user's hand.
    var isHeld = false
    private(set) var isPlaying: Bool
    private(set) var speed = 1.0
    private(set) var time = TimeSpan.zero
    /// The first and last frames of the range to export, where marked.
    private(set) var markIn: Int?
    private(set) var markOut: Int?
    /// Counts the jumps, so that pictures from before one can be told from those after.
    private(set) var jumps = 0
    /// The clock stands still after a jump until the new picture is shown. Otherwise the decoder would chase it.
    private(set) var isWaiting = true
    private var lastTick: TimeSpan?

    init(frameTimes: [TimeSpan], duration: TimeSpan) {
        self.frameTimes = frameTimes.isEmpty ? [.zero] : frameTimes
        self.duration = duration
        isPlaying = frameTimes.count > 1
        time = self.frameTimes[0]
    }

    /// The same state of play over other footage, from its start unless its frames are timed alike.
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

    /// By the wall clock; nil while the playback's clock stands still.
    var timeToNextFrame: TimeSpan? { isRunning ? (end(of: frame) - time) * (1 / speed) : nil }

    /// Nil while there should be no sound: at a pause, during a seek, and at any other speed.
    var cue: Cue? {
        guard isRunning, speed == 1, let lastTick else { return nil }
        return Cue(time: time, uptime: lastTick, end: end(of: lastToPlay), jumps: jumps)
    }

    /// Play that is inside the marked range stays in it.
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

    /// At the end, it starts again.
    mutating func play() {
        guard lastFrame > 0 else { return }
        if frame == range.upperBound || frame == lastFrame { seek(to: range.lowerBound) }
        (isPlaying, lastTick) = (true, nil)
    }

    /// `shown` is the frame on screen, which may lag the clock.
    mutating func pause(on shown: Int?) {
        time = frameTimes[(isRunning ? shown ?? frame : frame).clamped(to: 0...lastFrame)]
        isPlaying = false
    }

    mutating func setSpeed(_ newSpeed: Double) { speed = newSpeed.clamped(to: 0.25...4) }

    /// A mark that crosses the other one removes it.
    mutating func setMarkIn(_ frame: Int?) {
        markIn = frame?.clamped(to: 0...lastFrame)
        if let markIn, let out = markOut, out < markIn { markOut = nil }
    }

    mutating func setMarkOut(_ frame: Int?) {
        markOut = frame?.clamped(to: 0...lastFrame)
        if let markOut, let first = markIn, first > markOut { markIn = nil }
    }
}
