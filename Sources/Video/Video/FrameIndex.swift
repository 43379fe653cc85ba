import CFFmpeg
import Support

/// When each frame of one file is shown, and where decoding can start. It comes from the packets, without decoding.
struct FrameIndex: Sendable {
    struct Keyframe {
        let shown: Int64
        let decoded: Int64
    }

    let timeBase: AVRational
    /// When each frame is shown, in the stream's ticks, rising.
    private(set) var stamps: [Int64] = []
    private(set) var keyframes: [Keyframe] = []
    /// The last frame's length, in ticks.
    private(set) var lastLength: Int64 = 1
    /// Whether the packets' stamps do not tell which frame is which, so that frames are counted from the start.
    private(set) var isCounted = false
    /// Stamps near which the container is damaged.
    private(set) var breaks: [Int64] = []
    private(set) var isCutShort = false
    /// How far each run of the file's clock was moved. Empty unless there are several.
    private(set) var clockShifts: [TimeSpan] = []

    /// Whether the file's clock ran backwards, so that its frames were spaced evenly instead.
    var hasClockJump: Bool { !clockShifts.isEmpty }

    /// Reads `demuxer` to its end.
    init(scanning demuxer: Demuxer, stream: Stream) throws(Failure) {
        timeBase = stream.pointee.time_base
        demuxer.keepOnly([stream])
        let listed = Int(avformat_index_get_entries_count(stream))
        if demuxer.isQuickTime, stream.pointee.nb_frames > 0 { demuxer.readTimesOnly() }
        var (wholePackets, shownPackets, last) = (0, 0, Int64.min)
        var lengthOfLatest: (stamp: Int64, length: Int64) = (.min, 0)
        var runs: [(firstFrame: Int, firstStamp: Int64)] = [(0, .max)]
        FFmpeg.prepare()
        while let packet = try demuxer.read() {
            if FFmpeg.loggedError() != nil || packet.isCorrupt, let near = stamps.last { breaks.append(near) }
            if packet.isCorrupt, demuxer.isQuickTime { continue }
            wholePackets += 1
            guard !packet.bytes.isEmpty else { continue }
            if !packet.isHidden { shownPackets += 1 }
            if packet.shown == nil, stream.parameters.video_delay > 0 { isCounted = true }
            guard let stamp = packet.shown ?? packet.decoded else { continue }
            if packet.isKey { keyframes.append(Keyframe(shown: stamp, decoded: packet.decoded ?? stamp)) }
            guard !packet.isHidden else { continue }
            // A clock that starts again, as in files that were glued together, says nothing of the order.
            if let decoded = packet.decoded {
                if decoded < last, timeBase.span(last - decoded) > GluedClock.leastJump, !demuxer.isQuickTime {
                    runs.append((shownPackets - 1, stamp))
                }
                last = decoded
            }
            runs[runs.count - 1].firstStamp = min(runs[runs.count - 1].firstStamp, stamp)
            stamps.append(stamp)
            if stamp > lengthOfLatest.stamp { lengthOfLatest = (stamp, packet.pointer.pointee.duration) }
        }
        isCutShort =
            try demuxer.endsEarly() || (demuxer.isQuickTime ? wholePackets < listed : FFmpeg.loggedError() != nil)
        stamps.sort()
        keyframes.sort { $0.shown < $1.shown }
        if stamps.count < shownPackets || runs.count > 1 {
            let rate = av_guess_frame_rate(demuxer.context, stream, nil)
            spaceEvenly(count: shownPackets, from: runs.count > 1 ? 0 : stamps.first ?? 0, rate: rate)
        }
        if runs.count > 1 {
            clockShifts = runs.map { timeBase.span(stamps[$0.firstFrame]) - timeBase.span($0.firstStamp) }
        }
        stamps = zip(stamps, [nil] + stamps).compactMap { $0 == $1 ? nil : $0 }
        let usual = zip(stamps.dropFirst(), stamps).suffix(99).map(-).median
        let isStated = (1..<1 << 40).contains(lengthOfLatest.length)
        lastLength = isStated ? lengthOfLatest.length : usual ?? max(1, timeBase.ticks(.seconds(0.04)))
    }

    private mutating func spaceEvenly(count: Int, from first: Int64, rate: AVRational) {
        let interval = rate.isPositive ? av_inv_q(rate) : AVRational(num: 1, den: 25)
        stamps = (0..<count).map { first + timeBase.ticks(interval.span(Int64($0))).clamped(to: 0...1 << 60) }
        isCounted = true
    }

    /// Forgets frames before the first that can be decoded, as when a recording starts between keyframes.
    mutating func start(at stamp: Int64) {
        let first = stamps.partitionPoint { $0 >= stamp }
        if first < stamps.count { stamps.removeFirst(first) }
    }

    /// The time from the first frame.
    func time(of stamp: Int64) -> TimeSpan { timeBase.span(stamp - stamps[0]) }

    var duration: TimeSpan { time(of: stamps[stamps.count - 1] + lastLength) }

    /// Which of `keyframes` the frame at `stamp` is decoded from; nil for the start of the file.
    func keyframe(for stamp: Int64) -> Int? {
        let after = keyframes.partitionPoint { $0.shown > stamp }
        return after > 1 && !isCounted ? after - 1 : nil
    }
}
