import Geometry
import Support

/// Decides which rounds are laps and what kind each is, and accounts for the rest of the log.
struct LapJudge {
    /// A round under this share of the circuit's length is no lap.
    private static let shortestShare = 0.75
    /// Metres that a lap must save, off the usual way, to be a short cut. A tighter line or a receiver's error saves less.
    private static let shortestCut = 15.0
    /// A wandering receiver can seem to save more than that, but only slowly. So the saving must also exceed this multiple of the
    /// lap's median distance from the usual way, or else this share of the distance driven off it.
    private static let cutDoubt = (scatters: 10.0, share: 0.1)
    /// A pass under this share of the usual speed at the line is slow enough for the pit lane.
    private static let pitPace = 0.7
    /// How far beside the fast passes the pit lane is, at the least: in metres, and as a multiple of the median distance between
    /// two laps' paths, which grows with the receiver's wander. A pass that is not slow must be farther out.
    private static let pitOffset = (slow: (metres: 4.0, scatters: 4.0), fast: (metres: 15.0, scatters: 6.0))
    /// So many pairs of laps are enough to measure that distance.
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
            // Saved scenes name the laps of a stated line by counting every way round, so those that are no laps keep a number.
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

    /// Why rounds are no laps, by their starts.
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
        // A standing receiver may wander too much to be seen to stand.
        let quickest = kept.map(\.round.seconds).min() ?? 0
        reject(.pause) { kept[$0].round.seconds > 2 * quickest + Laps.longestStop }
        return reasons
    }

    /// The ends of the crossings that are in the pit lane: those that are slow and beside the fast ones, or else far beside them.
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
            // Both crossings of a single lap may be in the pit lane.
            guard let usual = (own.count > 2 ? nil : overall[own[0].isReversed ? 1 : 0]) ?? norm(of: own) else {
                continue
            }
            for crossing in own {
                // A car on the grid is slow, and to one side of the track.
                let isSlow = crossing.speed < Self.pitPace * usual.speed && !crossing.isStanding
                let least = isSlow ? Self.pitOffset.slow : Self.pitOffset.fast
                if abs(crossing.aside - usual.aside) > max(least.metres, least.scatters * scatter) {
                    inPits.insert(crossing.end)
                }
            }
        }
        return inPits
    }

    /// The starts of the laps that leave the usual way, and come back to it farther on than they have driven.
    private func shortCuts(among laps: [Round]) -> Set<Instant> {
        var cuts = Set<Instant>()
        for alike in Dictionary(grouping: laps, by: \.from.isReversed).values {
            let measured = alike.map { (round: $0, summary: route.summary(of: $0.span)) }
            // A lap in which the car stops may have been off the track, so it is the last choice as the usual way.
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

    /// Cuts the log at every crossing, and gives the reason for each piece that is no lap.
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
