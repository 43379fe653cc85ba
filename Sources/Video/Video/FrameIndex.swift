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
    /// The number of frames that are never displayed because they have the same timestamp as another frame.
    private(set) var repeatedCount = 0
    /// The timestamps near which the container is damaged.
    private(set) var breaks: [Int64] = []
    private(set) var isCutShort = false
    /// The offset that was added to the timestamps in each section of a file whose clock restarts. Every restart begins
    /// a new section. The array is empty if the clock never restarts.
    private(set) var clockShifts: [TimeSpan] = []

    /// Whether the file's clock jumps backwards. If so, its timestamps are ignored and its frames are spaced evenly.
    var hasClockJump: Bool { !clockShifts.isEmpty }

    /// Builds the index by reading all the remaining packets from `demuxer`.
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

        // In an MPEG program stream, timestamps belong to the container's packets rather than to frames. A frame can
        // therefore end up with its neighbour's timestamp.
        let isProgramStream = demuxer.formatName == "mpeg"
        let isMisstamped = isProgramStream && stamps.count < stampedCount
        isCounted = lacksShowingTimes || isMisstamped || stampedCount < decodingTimes.count || runs.count > 1
        if isCounted {
            let rate = av_guess_frame_rate(demuxer.context, stream, nil)
            let interval = 1 / (rate.isPositive ? av_q2d(rate) : Self.assumedRate) / av_q2d(timeBase)
            // A decoder that reorders frames delays its output by `video_delay` frames.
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

    /// Corrects timestamps that are one frame early or late, assuming that frames are `interval` ticks apart. Gaps of
    /// more than one frame are left unchanged. The uneven cadence of telecined film is also left unchanged, because it
    /// is at most half a frame off.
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

    /// Fills in the missing timestamps, so that the result is in ascending order. A frame with no timestamp is placed
    /// `interval` ticks after the previous frame. The spacing is reduced if the frames would otherwise pass the next
    /// known timestamp. A known timestamp is ignored if it is too early to leave room for the preceding frames.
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

    /// Drops the frames that are earlier than `stamp`. This is needed when a recording starts between keyframes,
    /// because its first frames cannot be decoded.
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
