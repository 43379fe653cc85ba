import Support

/// Moments at which both a video's time and a clock in the camera are known. The video's clock is fitted to them, with
/// its pauses and its changes of speed.
struct ClockTies {
    /// The kind of clock that the camera wrote.
    enum Source {
        /// A receiver that stamps each packet to a fraction of a second, as a GoPro's does.
        case stampedReceiver
        /// A receiver that reports about once a second and may repeat a report. Its camera has no slow motion.
        case dashcam
        /// The camera's own clock, in whole seconds or finer.
        case camera
    }

    struct Tie {
        /// Seconds of video.
        var video: Double
        let clock: Instant
        /// Whether the clock gave its previous reading more than once.
        var followsRepeat = false
    }

    private let source: Source
    private var ties: [Tie] = []
    private var hasRepeated = false

    init(_ source: Source) { self.source = source }

    /// Video times must rise. A reading that repeats the last one is stale, and tells nothing.
    mutating func add(_ clock: Instant, at video: Double) {
        if let last = ties.last {
            guard video - last.video > 0.001 else { return }
            guard clock != last.clock else {
                hasRepeated = true
                return
            }
        }
        ties.append(Tie(video: video, clock: clock, followsRepeat: hasRepeated))
        hasRepeated = false
    }

    /// In order, with the first at zero. Empty without ties. `cuts` are where the camera may have been stopped.
    func pieces(cuts: [TimeSpan]) -> [ClockPiece] {
        let hasFractions = ties.contains { !$0.clock.microseconds.isMultiple(of: 1_000_000) }
        let fit = ClockFit(
            isFine: source == .stampedReceiver || (source == .camera && hasFractions), mayBeSlow: source != .dashcam)
        return fit.pieces(through: clips(cuts: cuts).map { source == .dashcam ? Self.withoutLag($0) : $0 }, cuts: cuts)
    }

    /// The video time of the first tie in each part between cuts that has any.
    func firstTimes(cuts: [TimeSpan]) -> [TimeSpan] {
        zip([.zero] + cuts, clips(cuts: cuts)).compactMap { start, clip in
            clip.first.map { max(start, .seconds($0.video)) }
        }
    }

    private func clips(cuts: [TimeSpan]) -> [[Tie]] {
        var rest = ties[...]
        return (cuts.map(\.seconds) + [.infinity]).map { end in
            let clip = rest.prefix { $0.video < end - 0.001 }
            rest = rest.dropFirst(clip.count)
            return Array(clip)
        }
    }

    /// After a repeated report, a dashcam's receiver may stay behind the video. This moves each such tie back to the
    /// video time at which its report was due, until the receiver catches up.
    private static func withoutLag(_ clip: [Tie]) -> [Tie] {
        var (moved, lag) = (clip, 0.0)
        for index in clip.indices.dropFirst() {
            let interval = ClockFit.Interval(clip[index - 1], clip[index])
            if interval.real > 0, lag > 0 || clip[index].followsRepeat {
                lag = max(0, lag + interval.video - interval.real)
            }
            moved[index].video -= lag
        }
        return moved
    }
}
