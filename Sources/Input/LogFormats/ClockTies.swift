import Support

/// Collects ties, each of which pairs a video time with the reading of a clock in the camera. The mapping from video
/// time to real time, including pauses and changes of speed, is fitted to these ties.
struct ClockTies {
    /// The kind of clock that the camera wrote.
    enum Source {
        /// A GPS receiver whose timestamp for each packet is accurate to a fraction of a second, as in a GoPro.
        case stampedReceiver
        /// A dashcam's receiver, which reports about once a second and may repeat a report. Dashcams have no slow
        /// motion.
        case dashcam
        /// The camera's own clock, in whole seconds or finer.
        case camera
    }

    struct Tie {
        /// The video time, in seconds.
        var video: Double
        let clock: Instant
        /// Whether the clock reading before this tie's was reported more than once.
        var followsRepeat = false
    }

    private let source: Source
    private var ties: [Tie] = []
    private var hasRepeated = false

    init(_ source: Source) { self.source = source }

    /// Adds a tie. The tie is ignored if its video time is not later than the previous tie's. It is also ignored if
    /// `clock` equals the previous reading, because a repeated reading is stale.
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

    /// Returns the fitted pieces of the video's clock in order, starting at video time zero. The result is empty if
    /// there are no ties. `cuts` are the video times at which the camera may have been stopped.
    func pieces(cuts: [TimeSpan]) -> [ClockPiece] {
        let hasFractions = ties.contains { !$0.clock.microseconds.isMultiple(of: 1_000_000) }
        let fit = ClockFit(
            isFine: source == .stampedReceiver || (source == .camera && hasFractions), mayBeSlow: source != .dashcam)
        return fit.pieces(through: clips(cuts: cuts).map { source == .dashcam ? Self.withoutLag($0) : $0 }, cuts: cuts)
    }

    /// Returns the video time of the first tie in each clip, where `cuts` separate the clips. Clips without ties are
    /// skipped.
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

    /// After a dashcam repeats a report, its later reports may be written late. This moves each late tie back to the
    /// video time at which its report was due, until the reports are on time again.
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
