import Support

/// Moments at which both a video's time and a clock in the camera are known. From them come the pieces of the video's
/// clock: its pauses, and its changes of speed.
struct ClockTies {
    /// Seconds of video, and the clock's reading.
    private typealias Tie = (video: Double, clock: Instant)

    /// Ties that lie on one line.
    private struct Run {
        var ties: [Tie]
        let rate: Double

        var first: Tie { ties[0] }
        var last: Tie { ties[ties.count - 1] }
    }

    /// Seconds by which the step from one tie to the next may be off.
    private let jitter: Double
    private var ties: [Tie] = []

    init(jitter: Double) { self.jitter = jitter }

    /// Video times must not fall. Ties that are close together tell no more than one does.
    mutating func add(_ clock: Instant, at video: Double) {
        if let last = ties.last {
            let isClose = video - last.video < 0.5 && abs((clock - last.clock).seconds) < max(jitter, 0.5)
            guard video - last.video > 0.001, !isClose else { return }
        }
        ties.append((video, clock))
    }

    /// In order, with the first at zero. Empty without ties. `cuts` are where the camera may have been stopped.
    func pieces(cuts: [TimeSpan]) -> [ClockPiece] {
        let cuts = cuts.map(\.seconds)
        var (runs, rest) = ([Run](), ties[...])
        for end in cuts + [.infinity] {
            let clip = rest.prefix { $0.video < end - 0.001 }
            rest = rest.dropFirst(clip.count)
            for run in self.runs(in: Array(clip)) {
                if let last = runs.last, follows(run, last) {
                    runs[runs.count - 1].ties += run.ties.drop { $0.video <= last.last.video }
                } else {
                    runs.append(run)
                }
            }
        }
        var pieces: [ClockPiece] = []
        for (index, run) in runs.enumerated() {
            var piece = Self.line(through: run.ties)
            if let previous = pieces.last {
                let span = runs[index - 1].last.video...max(run.first.video, runs[index - 1].last.video)
                let start = TimeSpan.seconds(boundary(from: previous, to: piece, in: span, cuts: cuts))
                guard start > previous.videoTime else { continue }
                piece = ClockPiece(videoTime: start, instant: piece.instant(at: start), rate: piece.rate)
            }
            pieces.append(piece)
        }
        return pieces
    }

    private func runs(in clip: [Tie]) -> [Run] {
        var runs: [Run] = []
        for (from, to) in zip(clip, clip.dropFirst()) {
            let (film, world) = (to.video - from.video, (to.clock - from.clock).seconds)
            if let rate = runs.last?.rate, abs(world - rate * film) <= max(jitter, 0.15 * rate * film) {
                runs[runs.count - 1].ties.append(to)
            } else {
                runs.append(Run(ties: [from, to], rate: abs(world - film) <= jitter ? 1 : world / film))
            }
        }
        // At real speed a lone step is a pause or a wrong stamp. A time-lapse may change its speed at every step.
        let isTimeLapse = runs.reduce(0) { $0 + ($1.rate > 1.4 ? $1.ties.count - 1 : 0) } * 4 > clip.count
        let kept = runs.indices.filter { index in
            guard runs[index].rate > 0 else { return false }
            guard runs[index].ties.count == 2, runs[index].rate != 1 else { return true }
            let others = [index - 1, index + 1].filter(runs.indices.contains).map { runs[$0].rate }
            let isPause = others.count == 2 && Self.areAlike(others[0], others[1])
            return isTimeLapse && !isPause && others.allSatisfy { $0 > 0 } && others.contains { $0 != 1 }
        }
        .map { runs[$0] }
        // The first stamps after a lock can be seconds off, so a pair of them yields to anything longer.
        let hasLongRun = kept.contains { $0.ties.count > 2 }
        let sound = kept.filter { $0.ties.count > 2 || isTimeLapse || !hasLongRun }
        return sound.isEmpty && !clip.isEmpty ? [Run(ties: clip, rate: Self.line(through: clip).rate)] : sound
    }

    private static func areAlike(_ a: Double, _ b: Double) -> Bool { abs(a - b) <= 0.15 * max(a, b) }

    private func follows(_ run: Run, _ earlier: Run) -> Bool {
        let expected = (run.first.video - earlier.last.video) * earlier.rate
        let miss = abs((run.first.clock - earlier.last.clock).seconds - expected)
        let slack = 2 * jitter + (earlier.rate == 1 ? 0 : 0.15 * expected)
        return miss <= slack && (run.ties.count == 1 || Self.areAlike(run.rate, earlier.rate))
    }

    /// A cut between two runs, or else where their lines cross, or else the later run's start.
    private func boundary(from a: ClockPiece, to b: ClockPiece, in span: ClosedRange<Double>, cuts: [Double]) -> Double
    {
        if let cut = cuts.last(where: { $0 > span.lowerBound && $0 < span.upperBound + 0.002 }) { return cut }
        guard !Self.areAlike(a.rate, b.rate) else { return span.upperBound }
        let crossing = (b.instant(at: .zero) - a.instant(at: .zero)).seconds / (a.rate - b.rate)
        return (span.lowerBound - 0.5...span.upperBound + 0.5).contains(crossing) ? crossing : span.upperBound
    }

    /// By medians, since each stamp jitters by a sample or two.
    private static func line(through ties: [Tie]) -> ClockPiece {
        let slopes = zip(ties, ties.dropFirst((ties.count + 1) / 2)).filter { $1.video - $0.video > 0.01 }
            .map { ($1.clock - $0.clock).seconds / ($1.video - $0.video) }
        // Only a time-lapse or slow motion differs from 1 by more than the jitter.
        var rate = slopes.median ?? 1
        if (0.7...1.4).contains(rate) || !(0.01...10_000).contains(rate) { rate = 1 }
        let start = ties.map { $0.clock - .seconds($0.video * rate) }.median
        return ClockPiece(videoTime: .zero, instant: start ?? .epoch, rate: rate)
    }
}
