import Support

/// Fits a piecewise linear mapping from video time to real time. The input is a list of ties, each of which pairs a
/// video time with a timestamp. The ties are split into runs wherever the clock jumps, and outliers are dropped. Runs
/// that continue each other are then joined, and each is fitted with a straight line or a chain of lines.
struct ClockFit {
    typealias Tie = ClockTies.Tie

    /// The time between two ties, in seconds, measured both in the video and in real time.
    struct Interval {
        let video: Double
        let real: Double

        init(_ from: Tie, _ to: Tie) { (video, real) = (to.video - from.video, (to.clock - from.clock).seconds) }

        var rate: Double { real / video }
    }

    /// A sequence of one or more ties during which the clock does not jump.
    private struct Run {
        var ties: [Tie]
        /// Whether the run's clip is a time-lapse or slow motion, at least in part.
        var hasOtherSpeeds: Bool

        var first: Tie { ties[0] }
        var last: Tie { ties[ties.count - 1] }
    }

    /// The measured rates that are rounded to exactly 1. A rate is the number of real seconds per second of video.
    /// Cameras offer no speed in this range other than real time.
    private static let realRates = 0.7...1.4
    /// The plausible rates, in real seconds per second of video. Any other rate comes from damaged timestamps.
    private static let possibleRates = 0.01...10_000.0
    /// A speed counts as sustained when the rates of two consecutive intervals differ by no more than this factor.
    private static let likeRates = 1.5
    /// A time-lapse may briefly run this many times faster or slower than its sustained speeds.
    private static let briefSpeedFactor = 2.0
    /// The fraction by which a time-lapse's speed may change between its last tie and the end of its clip.
    private static let rateUncertainty = 0.15
    /// The number of ties that must agree before they are trusted. The first timestamps after a receiver gets a GPS
    /// lock can be wrong by seconds.
    private static let confirmingTies = 3

    /// The largest expected error in the interval between two ties, in seconds.
    private let jitter: Double
    /// The largest allowed difference between the fitted clock and a tie, in seconds, when the video's speed varies.
    private let tolerance: Double
    private let mayBeSlow: Bool

    /// `isFine` means that the timestamps are accurate to one or two GPS samples. Otherwise they are accurate to about
    /// a second. `mayBeSlow` means that the camera can film slow motion.
    init(isFine: Bool, mayBeSlow: Bool) {
        (jitter, tolerance) = isFine ? (0.35, 0.12) : (1.1, 1)
        self.mayBeSlow = mayBeSlow
    }

    /// Returns the linear pieces of the mapping from video time to real time. `cuts` are the video times at which the
    /// camera may have been stopped. The cuts divide the video into clips, and `clips` lists each clip's ties.
    func pieces(through clips: [[Tie]], cuts: [TimeSpan]) -> [ClockPiece] {
        var pieces: [ClockPiece] = []
        for (start, run) in joined(clips.flatMap(runs), cuts: cuts) {
            var own = lines(through: run)
            // The video's edit list can trim its start, which leaves ties at negative video times.
            let start = max(start, .zero)
            pieces.removeLast(pieces.count - pieces.partitionPoint { $0.videoTime >= start })
            own.removeFirst(max(own.partitionPoint { $0.videoTime > start } - 1, 0))
            own[0] = ClockPiece(videoTime: start, instant: own[0].instant(at: start), rate: own[0].rate)
            pieces += own
        }
        return pieces
    }

    private func runs(in clip: [Tie]) -> [Run] {
        let rates = sustainedRates(in: clip)
        func continues(_ run: Run, to tie: Tie) -> Bool {
            let interval = Interval(run.last, tie)
            let slowest = rates.lowerBound < 1 ? rates.lowerBound / Self.briefSpeedFactor : 1
            let fastest = rates.upperBound > 1 ? rates.upperBound * Self.briefSpeedFactor : 1
            return interval.real >= slowest * interval.video - jitter
                && interval.real <= fastest * interval.video + jitter
        }
        func split(_ ties: [Tie]) -> [Run] {
            ties.reduce(into: []) { runs, tie in
                if runs.last.map({ continues($0, to: tie) }) == true {
                    runs[runs.count - 1].ties.append(tie)
                } else {
                    runs.append(Run(ties: [tie], hasOtherSpeeds: rates != 1...1))
                }
            }
        }
        let all = split(clip)
        let longest = all.map(\.ties.count).max() ?? 0
        // If no two timestamps agree, keep only the last timestamp, which is the most likely to be right.
        guard longest > 1 else { return all.suffix(1) }
        return split(all.filter { $0.ties.count >= min(longest, Self.confirmingTies) }.flatMap(\.ties))
    }

    /// Returns the range of the rates (real seconds per second of video) that last for at least two consecutive
    /// intervals of the clip. The range always includes 1.
    private func sustainedRates(in clip: [Tie]) -> ClosedRange<Double> {
        // Intervals must be at least this long. In a shorter interval, timestamp jitter could not be distinguished from
        // half speed or double speed.
        let shortest = 2.5 * jitter
        var (intervals, from) = ([Interval](), clip.first)
        for tie in clip.dropFirst() {
            guard let interval = from.map({ Interval($0, tie) }), max(interval.video, abs(interval.real)) >= shortest
            else { continue }
            intervals.append(interval)
            from = tie
        }
        let rates = intervals.map { abs($0.real - $0.video) > jitter && isPossible($0.rate) ? $0.rate : 1 }
        var sustained = zip(rates, rates.dropFirst()).filter { $0 != 1 && $1 != 1 }
            .filter { max($0, $1) <= Self.likeRates * min($0, $1) }.flatMap { [$0, $1] }
        // A clip with only one interval has no second interval to confirm its rate. A fast rate is accepted, but a slow
        // one is not, because a late timestamp would look like slow motion.
        if rates.count == 1, rates[0] > 1 { sustained = rates }
        return sustained.reduce(1, min)...sustained.reduce(1, max)
    }

    private func isPossible(_ rate: Double) -> Bool {
        Self.possibleRates.contains(rate) && !Self.realRates.contains(rate) && (mayBeSlow || rate > 1)
    }

    /// Joins each run to the previous run if their clocks agree at the boundary. A run that is not joined starts at the
    /// cut before it, or at its first tie if there is no such cut.
    private func joined(_ runs: [Run], cuts: [TimeSpan]) -> [(start: TimeSpan, run: Run)] {
        var joined: [(start: TimeSpan, run: Run)] = []
        // `run` is the previous run, and `line` is the last line fitted to it. `firstLine` is the line of the earliest
        // run that the previous run was joined to.
        var earlier: (run: Run, line: ClockPiece, firstLine: ClockPiece)?
        for run in runs {
            let own = lines(through: run)
            var firstLine = own[0]
            defer { earlier = (run, own[own.count - 1], firstLine) }
            guard let earlier else {
                joined.append((.zero, run))
                continue
            }
            let cut = cuts.last { $0.seconds > earlier.run.last.video && $0.seconds < run.first.video + 0.002 }
            let start = cut ?? .seconds(run.first.video)
            func miss(_ line: ClockPiece) -> Double {
                abs((own[0].instant(at: start) - line.instant(at: start)).seconds)
            }
            // A line that is fitted to a whole clip uses the median of many timestamps, so it is more precise than a
            // single timestamp. Two such lines must therefore agree more closely.
            let isSure = cut != nil && min(run.ties.count, earlier.run.ties.count) >= Self.confirmingTies
            var slack = isSure ? jitter : 2 * jitter
            for (line, tie) in [(earlier.line, earlier.run.last), (own[0], run.first)] where line.rate != 1 {
                slack += Self.rateUncertainty * line.rate * abs(start.seconds - tie.video)
            }
            // At real speed, the run must also agree with the first of the runs that are already joined. Otherwise
            // small overlaps between many clips could add up to a large error.
            let isReal = [own[0], earlier.line, earlier.firstLine].allSatisfy { $0.rate == 1 }
            if miss(earlier.line) <= slack, !isReal || miss(earlier.firstLine) <= 2 * jitter {
                joined[joined.count - 1].run.ties += run.ties
                if run.hasOtherSpeeds || own[0].rate != earlier.line.rate {
                    joined[joined.count - 1].run.hasOtherSpeeds = true
                }
                if isReal, own.count == 1 { firstLine = earlier.firstLine }
            } else {
                joined.append((start, run))
            }
        }
        return joined
    }

    /// Fits the run with one line if its speed is constant, or else with a chain of lines. The result is never empty.
    private func lines(through run: Run) -> [ClockPiece] {
        // Estimate the rate as the median slope between ties that are half the run apart (the Theil-Sen estimator). A
        // few wrong timestamps do not affect a median.
        let slopes = zip(run.ties, run.ties.dropFirst((run.ties.count + 1) / 2)).map { Interval($0, $1).rate }
        let whole = Interval(run.first, run.last)
        var rate = slopes.median ?? 1
        if !isPossible(rate) || abs(whole.real - whole.video) <= 2 * jitter { rate = 1 }
        let starts = run.ties.map { $0.clock - .seconds($0.video * rate) }
        let line = ClockPiece(videoTime: .zero, instant: starts.median ?? .epoch, rate: rate)
        // The first tie has a wider tolerance, because the timestamp of a GoPro's first packet can be up to a second
        // late.
        let misses = starts.map { ($0 - line.instant).seconds }
        let isStraight = (-tolerance...1).contains(misses[0]) && misses.dropFirst().allSatisfy { abs($0) <= tolerance }
        guard run.hasOtherSpeeds || rate != 1, !isStraight else { return [line] }
        let corners = corners(of: run.ties).map { (time: TimeSpan.seconds($0.video), clock: $0.clock) }
        let chain = zip(corners, corners.dropFirst()).map {
            ClockPiece(
                videoTime: $0.time, instant: $0.clock, rate: ($1.clock - $0.clock).seconds / ($1.time - $0.time).seconds
            )
        }
        return chain.isEmpty ? [line] : chain
    }

    /// Returns the corners of a chain of lines that passes within `tolerance` of every tie, by the swinging door
    /// algorithm. Both the video time and the clock time increase from each corner to the next.
    private func corners(of all: [Tie]) -> [Tie] {
        func rises(_ from: Tie, _ to: Tie) -> Bool { to.clock > from.clock && to.video - from.video > 0.001 }
        let ties = all.reduce(into: [Tie]()) { kept, tie in
            if kept.last.map({ rises($0, tie) }) ?? true { kept.append(tie) }
        }
        var (corners, least, most) = ([0], -Double.infinity, Double.infinity)
        for index in ties.indices.dropFirst() {
            var interval = Interval(ties[corners[corners.count - 1]], ties[index])
            if interval.rate < least || interval.rate > most {
                corners.append(index - 1)
                (interval, least, most) = (Interval(ties[index - 1], ties[index]), -.infinity, .infinity)
            }
            least = max(least, (interval.real - tolerance) / interval.video)
            most = min(most, (interval.real + tolerance) / interval.video)
        }
        if ties.count > 1 { corners.append(ties.count - 1) }

        // If a line spans only one interval and lies between two longer lines, the speed changed suddenly within that
        // interval. Replace the short line's two corners with the point where the longer lines cross.
        var result = [ties[0]]
        for (place, (from, to)) in zip(corners, corners.dropFirst()).enumerated() {
            if to == from + 1, place > 0, place + 2 < corners.count, from - corners[place - 1] > 1,
                corners[place + 2] - to > 1
            {
                let before = Interval(ties[corners[place - 1]], ties[from]).rate
                let after = Interval(ties[to], ties[corners[place + 2]]).rate
                let between = Interval(ties[from], ties[to])
                let lead = (between.real - after * between.video) / (before - after)
                let crossing = Tie(video: ties[from].video + lead, clock: ties[from].clock + .seconds(lead * before))
                if lead > 0, lead < between.video, rises(ties[from], crossing), rises(crossing, ties[to]) {
                    result[result.count - 1] = crossing
                    continue
                }
            }
            result.append(ties[to])
        }
        return result
    }
}
