import CFFmpeg
import Support

/// When each frame of one file is shown, and where decoding can start. It is built from packets, without decoding them.
struct FrameIndex: Sendable {
    struct Keyframe {
        let shown: Int64
        let decoded: Int64
    }

    /// The frames per second that are assumed for a file with neither timestamps nor a frame rate.
    private static let assumedRate = 25.0

    let timeBase: AVRational
    /// Each frame's presentation timestamp, in the stream's ticks and in ascending order.
    private(set) var stamps: [Int64] = []
    private(set) var keyframes: [Keyframe] = []
    /// The last frame's length, in ticks.
    private(set) var lastLength: Int64 = 1
    /// Whether frames are identified by counting from the start, because the packets' timestamps are unreliable.
    private(set) var isCounted = false
    /// How many frames have the same time as another, and so are never shown.
    private(set) var repeatedCount = 0
    /// The timestamps near which the container is damaged.
    private(set) var breaks: [Int64] = []
    private(set) var isCutShort = false
    /// If the file's clock restarts, the time that was added to each run of timestamps. Otherwise it is empty.
    private(set) var clockShifts: [TimeSpan] = []

    /// Whether the file's clock ran backwards, so that its frames were spaced evenly instead.
    var hasClockJump: Bool { !clockShifts.isEmpty }

    /// Reads `demuxer` to its end.
    init(scanning demuxer: Demuxer, stream: Stream) throws(Failure) {
        timeBase = stream.pointee.time_base
        demuxer.keepOnly([stream])
        let listed = Int(avformat_index_get_entries_count(stream))
        if demuxer.isQuickTime, stream.pointee.nb_frames > 0 { demuxer.readTimesOnly() }
        var (wholePackets, last) = (0, Int64.min)
        // The decoding timestamp of each visible packet, in the file's order. Nil where the file does not give one.
        var decodingTimes: [Int64?] = []
        var (lacksShowingTimes, isDelayed) = (false, false)
        var lengthOfLatest: (stamp: Int64, length: Int64) = (.min, 0)
        var runs: [(firstFrame: Int, firstStamp: Int64)] = [(0, .max)]
        FFmpeg.prepare()
        while let packet = try demuxer.read() {
            if FFmpeg.loggedError() != nil || packet.isCorrupt, let near = stamps.last { breaks.append(near) }
            if packet.isCorrupt, demuxer.isQuickTime { continue }
            wholePackets += 1
            guard !packet.bytes.isEmpty else { continue }
            if !packet.isHidden { decodingTimes.append(packet.decoded ?? packet.shown) }
            if packet.shown == nil, stream.parameters.video_delay > 0 { lacksShowingTimes = true }
            guard let stamp = packet.shown ?? packet.decoded else { continue }
            if packet.isKey { keyframes.append(Keyframe(shown: stamp, decoded: packet.decoded ?? stamp)) }
            guard !packet.isHidden else { continue }
            // If the clock restarts, as it does in concatenated files, the timestamps no longer give the frames' order.
            if let decoded = packet.decoded {
                if decoded < last, timeBase.span(last - decoded) > GluedClock.leastJump, !demuxer.isQuickTime {
                    runs.append((decodingTimes.count - 1, stamp))
                }
                (last, isDelayed) = (decoded, isDelayed || stamp > decoded)
            }
            runs[runs.count - 1].firstStamp = min(runs[runs.count - 1].firstStamp, stamp)
            stamps.append(stamp)
            if stamp > lengthOfLatest.stamp { lengthOfLatest = (stamp, packet.pointer.pointee.duration) }
        }
        isCutShort =
            try demuxer.endsEarly() || (demuxer.isQuickTime ? wholePackets < listed : FFmpeg.loggedError() != nil)
        let stampedCount = stamps.count
        stamps.sort()
        stamps = zip(stamps, [nil] + stamps).compactMap { $0 == $1 ? nil : $0 }
        keyframes.sort { $0.shown < $1.shown }

        // An MPEG program stream timestamps its own packets and not the frames, so a frame can get its neighbour's
        // time.
        let isProgramStream = demuxer.formatName == "mpeg"
        let isMisstamped = isProgramStream && stamps.count < stampedCount
        isCounted = lacksShowingTimes || isMisstamped || stampedCount < decodingTimes.count || runs.count > 1
        if isCounted {
            let rate = av_guess_frame_rate(demuxer.context, stream, nil)
            let interval = 1 / (rate.isPositive ? av_q2d(rate) : Self.assumedRate) / av_q2d(timeBase)
            // A decoder outputs its first frame only after it has read as many more frames as it may need to reorder.
            let delay = isDelayed && runs.count == 1 ? Int(stream.parameters.video_delay).clamped(to: 0...16) : 0
            var known = runs.count > 1 ? decodingTimes.map { _ in nil } : decodingTimes
            if isProgramStream { known = Self.withoutSlips(known, interval: interval) }
            stamps = Array(
                Self.filled(known + Array(repeating: nil, count: delay), interval: interval).dropFirst(delay))
        } else {
            repeatedCount = stampedCount - stamps.count
        }
        if runs.count > 1 {
            clockShifts = runs.map { timeBase.span(stamps[$0.firstFrame]) - timeBase.span($0.firstStamp) }
        }
        let usual = zip(stamps.dropFirst(), stamps).suffix(99).map(-).median
        let isStated = (1..<1 << 40).contains(lengthOfLatest.length)
        lastLength = isStated ? lengthOfLatest.length : usual ?? max(1, timeBase.ticks(.seconds(1 / Self.assumedRate)))
    }

    /// Corrects timestamps that are one frame early or late, given a steady `interval`. Longer gaps are kept. So is the
    /// uneven cadence of telecined film, which is at most half a frame off.
    private static func withoutSlips(_ known: [Int64?], interval: Double) -> [Int64?] {
        var last: (number: Int, stamp: Int64)?
        var slip = 0.0
        return known.enumerated().map { number, stamp in
            guard let stamp else { return nil }
            if let last {
                let extraFrames = Double(stamp - last.stamp) / interval - Double(number - last.number)
                if abs(extraFrames - extraFrames.rounded()) < 0.25 { slip += extraFrames.rounded() }
                if abs(slip) > 1 { slip = 0 }
            }
            last = (number, stamp)
            return stamp - Int64((slip * interval).integer(in: -(1 << 59)...1 << 59))
        }
    }

    /// Gives every frame a timestamp, in ascending order. A frame without one is placed `interval` ticks after the
    /// previous frame, or sooner if the next known timestamp requires it. A known timestamp is ignored if it is too
    /// early to leave room for the frames before it.
    private static func filled(_ known: [Int64?], interval: Double) -> [Int64] {
        func ticks(_ frames: Int, each step: Double) -> Int64 {
            Int64((Double(frames) * max(step, 1)).integer(in: 0...1 << 59))
        }
        let first = known.firstIndex { $0 != nil }
        let start = first.flatMap { number in known[number].map { $0 - ticks(number, each: interval) } } ?? 0
        var (stamps, anchor) = ([Int64](), start)
        for (number, stamp) in known.enumerated() {
            let count = number - stamps.count
            guard let stamp, count > 0, stamp - anchor >= count else { continue }
            let step = min(interval, Double(stamp - anchor) / Double(count))
            stamps += (0..<count).map { anchor + ticks($0, each: step) }
            anchor = stamp
        }
        return stamps + (0..<known.count - stamps.count).map { anchor + ticks($0, each: interval) }
    }

    /// Drops the frames before `stamp`. It is used when a recording starts between keyframes, so they cannot be
    /// decoded.
    mutating func start(at stamp: Int64) {
        let first = stamps.partitionPoint { $0 >= stamp }
        if first < stamps.count { stamps.removeFirst(first) }
    }

    /// Converts a timestamp to the time since the first frame.
    func time(of stamp: Int64) -> TimeSpan { timeBase.span(stamp - stamps[0]) }

    var duration: TimeSpan { time(of: stamps[stamps.count - 1] + lastLength) }

    /// The index of the keyframe from which to decode the frame at `stamp`. Nil means to decode from the file's start.
    func keyframe(for stamp: Int64) -> Int? {
        let after = keyframes.partitionPoint { $0.shown > stamp }
        return after > 1 && !isCounted ? after - 1 : nil
    }
}
