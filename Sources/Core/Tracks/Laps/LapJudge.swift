import Geometry
import Support

/// Decides which rounds (the driving between two crossings of the line) are laps, and what kind of lap each is. It also
/// records why the rest of the log is not part of any lap.
struct LapJudge {
    /// A round shorter than this fraction of the circuit's length is not a lap.
    private static let shortestShare = 0.75
    /// A lap counts as a short cut only if it leaves the usual path and saves more than this many metres. A tighter
    /// line or a receiver's error saves less.
    private static let shortestCut = 15.0
    /// A drifting receiver can appear to save more than `shortestCut`, but only gradually. So the saving must also
    /// exceed the smaller of two limits. One is `scatters` times the lap's median distance from the usual path. The
    /// other is `share` of the distance driven off that path.
    private static let cutDoubt = (scatters: 10.0, share: 0.1)
    /// A crossing at less than this fraction of the usual speed at the line is slow enough to be in the pit lane.
    private static let pitPace = 0.7
    /// How far to the side of the usual fast crossings a crossing must be to lie in the pit lane. The offset must
    /// exceed `metres`, and also `scatters` times the receiver's drift. The drift is measured as the median distance
    /// between two laps' paths. A slow crossing has lower limits than a fast one.
    private static let pitOffset = (slow: (metres: 4.0, scatters: 4.0), fast: (metres: 15.0, scatters: 6.0))
    /// The median distance between two laps' paths is measured on at most this many pairs of laps.
    private static let scatterPairs = 8

    let route: Route
    let timing: LineTiming
    let source: Laps.Source

    func laps() -> Laps {
        let rejected = rejections()
        let driven = timing.rounds.filter { rejected[$0.span.lowerBound] == nil }
        let inPits = timing.finish == nil ? pitPasses(around: driven) : []
        func isThroughPits(_ round: Round) -> Bool { inPits.contains(round.from.end) || inPits.contains(round.to.end) }
        let cuts = shortCuts(among: driven.filter { !isThroughPits($0) })

        var laps = Laps(
            source: source, line: timing.line, finish: timing.finish,
            crossings: timing.crossings.compactMap(\.departure))
        for round in timing.rounds {
            let (reason, summary) = (rejected[round.span.lowerBound], route.summary(of: round.span))
            // If the line comes from `laps.line`, saved scenes rely on lap numbers that include every round. So a
            // rejected round still uses up a number.
            guard reason == nil || (source == .stated && timing.finish == nil && reason != .gap) else { continue }
            let lap = Laps.Lap(
                number: laps.whole.count + laps.discarded.count + 1, start: round.span.lowerBound,
                duration: round.span.upperBound - round.span.lowerBound, length: summary.length,
                stood: .seconds(summary.stood), isStandingStart: round.from.isStanding,
                isReversed: round.from.isReversed,
                isThroughPits: isThroughPits(round), isShortCut: cuts.contains(round.span.lowerBound))
            if reason == nil { laps.whole.append(lap) } else { laps.discarded.append(lap) }
        }
        laps.omissions = omissions(from: laps, rejected: rejected)
        return laps
    }

    /// Finds the rounds that are not laps. Returns the reason for rejecting each, keyed by the round's start time.
    private func rejections() -> [Instant: Laps.Omission.Reason] {
        var reasons: [Instant: Laps.Omission.Reason] = [:]
        var kept = timing.rounds.map { (round: $0, summary: route.summary(of: $0.span)) }
        func reject(_ reason: Laps.Omission.Reason, where fails: (Int) -> Bool) {
            for index in kept.indices where fails(index) { reasons[kept[index].round.span.lowerBound] = reason }
            kept.removeAll { reasons[$0.round.span.lowerBound] != nil }
        }
        reject(.gap) { !kept[$0].summary.isUnbroken }
        reject(.pause) { kept[$0].summary.stood >= Laps.longestStop }
        reject(.turnsRound) { kept[$0].round.from.isReversed != kept[$0].round.to.isReversed }
        reject(.tooShort) { kept[$0].summary.length < 0.8 * Laps.shortestLap }
        let circuit = Laps.usual(kept.map(\.summary.length)) ?? 0
        reject(.tooShort) { kept[$0].summary.length < Self.shortestShare * circuit }
        // A stationary receiver can drift so much that the stop is not detected. So a very slow round is also treated
        // as a break between sessions.
        let quickest = kept.map(\.round.seconds).min() ?? 0
        reject(.pause) { kept[$0].round.seconds > 2 * quickest + Laps.longestStop }
        return reasons
    }

    /// The end times of the crossings that are in the pit lane. A slow crossing is in the pit lane if it is a little to
    /// the side of the usual fast crossings. A fast crossing must be far to the side of them.
    private func pitPasses(around laps: [Round]) -> Set<Instant> {
        // The pace and the receiver's error change through a day, so each session is judged by its own crossings.
        let sessions = laps.runs { $0.to.end == $1.from.end }.map { laps[$0] }
        let pairs = sessions.flatMap { zip($0, $0.dropFirst()) }
        let sampled = stride(from: 0, to: pairs.count, by: pairs.count / Self.scatterPairs + 1).map { pairs[$0] }
        let scatter = sampled.flatMap { matches(of: $0, in: corridor(of: $1)).map(\.miss) }.median ?? 0

        func norm(of crossings: [Crossing]) -> (speed: Double, aside: Double)? {
            let speeds = crossings.map(\.speed).sorted()
            guard !speeds.isEmpty else { return nil }
            let usual = speeds[speeds.count * 3 / 4]
            return (usual, crossings.filter { $0.speed >= 0.8 * usual }.map(\.aside).median ?? 0)
        }
        let overall = [false, true].map { isReversed in
            norm(of: timing.crossings.filter { $0.isReversed == isReversed })
        }
        var inPits = Set<Instant>()
        for session in sessions {
            let own = session.prefix(1).map(\.from) + session.map(\.to)
            // In a session of one lap, both crossings may be in the pit lane. So they are compared with the whole log's
            // crossings instead.
            guard let usual = (own.count > 2 ? nil : overall[own[0].isReversed ? 1 : 0]) ?? norm(of: own) else {
                continue
            }
            for crossing in own {
                // A standing start does not count as slow, because a car on the grid is also slow and to one side of
                // the track.
                let isSlow = crossing.speed < Self.pitPace * usual.speed && !crossing.isStanding
                let least = isSlow ? Self.pitOffset.slow : Self.pitOffset.fast
                if abs(crossing.aside - usual.aside) > max(least.metres, least.scatters * scatter) {
                    inPits.insert(crossing.end)
                }
            }
        }
        return inPits
    }

    /// The start times of the laps that take a short cut. A lap takes a short cut if it leaves the usual path and
    /// drives a shorter distance than that path to the point where it rejoins.
    private func shortCuts(among laps: [Round]) -> Set<Instant> {
        var cuts = Set<Instant>()
        for alike in Dictionary(grouping: laps, by: \.from.isReversed).values {
            let measured = alike.map { (round: $0, summary: route.summary(of: $0.span)) }
            // A lap in which the car stops may have gone off the track. So laps with a stop are used to find the usual
            // path only if there are no other laps.
            let flowing = measured.filter { $0.summary.stood < Laps.shortestWait }
            let pool = flowing.isEmpty ? measured : flowing
            let usual = Laps.usual(pool.map(\.summary.length)) ?? 0
            let near = pool.filter { abs($0.summary.length - usual) <= usual / 10 }
            guard let length = near.map(\.summary.length).median,
                let example = near.first(where: { $0.summary.length == length })
            else { continue }
            let corridor = corridor(of: example.round)
            for (round, summary) in measured where summary.length < length - Self.shortestCut {
                let end = Corridor.Match(driven: summary.length, progress: length, miss: 0)
                let path = [Corridor.Match(driven: 0, progress: 0, miss: 0)] + matches(of: round, in: corridor) + [end]
                let scatter = path.map(\.miss).median ?? 0
                for (from, to) in zip(path, path.dropFirst()) {
                    let driven = to.driven - from.driven
                    let doubt = min(Self.cutDoubt.scatters * scatter, Self.cutDoubt.share * driven)
                    if to.progress - from.progress - driven > max(Self.shortestCut, doubt) {
                        cuts.insert(round.span.lowerBound)
                    }
                }
            }
        }
        return cuts
    }

    private func corridor(of round: Round) -> Corridor {
        Corridor(route, from: route.point(at: round.span.lowerBound).odometer, to: round.to.odometer)
    }

    private func matches(of round: Round, in corridor: Corridor) -> [Corridor.Match] {
        corridor.matches(from: route.point(at: round.span.lowerBound).odometer, to: round.to.odometer)
    }

    /// Splits the log at every crossing, and gives the reason for each piece that is not a lap.
    private func omissions(from laps: Laps, rejected: [Instant: Laps.Omission.Reason]) -> [Laps.Omission] {
        let (whole, begun) = (route.track.range, Set(laps.crossings))
        let bounds = timing.rounds.flatMap { [$0.span.lowerBound, $0.span.upperBound] }
        let cuts = Set(bounds + laps.crossings + [whole.lowerBound, whole.upperBound]).sorted()
        var found: [Laps.Omission] = []
        for (start, end) in zip(cuts, cuts.dropFirst()) where laps.lap(at: start) == nil {
            let (length, stood, isUnbroken) = route.summary(of: start...end)
            guard length >= Laps.shortestLap else { continue }
            let reason: Laps.Omission.Reason =
                if let reason = rejected[start] { reason } else if end <= laps.crossings.first ?? end {
                    .beforeLine
                } else if end == whole.upperBound { .unfinished } else if laps.finish != nil {
                    begun.contains(start) ? .unfinished : .betweenRuns
                } else if !isUnbroken { .gap } else if stood >= Laps.longestStop { .pause } else {
                    source == .timer ? .untimed : .turnsRound
                }
            if let last = found.last, last.reason == reason, last.span.upperBound == start {
                found[found.count - 1] = .init(
                    span: last.span.lowerBound...end, length: last.length + length, reason: reason)
            } else {
                found.append(Laps.Omission(span: start...end, length: length, reason: reason))
            }
        }
        return found
    }
}
