import Geometry
import Support

/// Gives segments to drivers, all drivers together, so that the sum of their chains' scores is greatest. No segment
/// goes to two drivers, and no driver gets two at once.
///
/// Whenever one hypothesis narrowly beats another, the choices in which they differ are noted as doubtful. That is the
/// idea of the soft-output Viterbi algorithm.
struct BeamSearch {
    /// What is remembered of a chain's last segment after the chain itself has been dropped.
    struct Choice {
        let segment: Int
        let previous: Int?
        let peak: Double
        let seconds: Double
        let startsSighting: Bool
        let move: Vector2
        let size: Vector3
    }

    /// A chosen segment, and another that fits nearly as well but puts the driver somewhere else. A segment is its own
    /// rival if its boxes fit another driver nearly as well.
    typealias Doubt = (segment: Int, rival: Int)

    private struct Hypothesis {
        /// For each driver, its chain and the index of that chain's last choice.
        var chains: [(chain: Chain, choice: Int)?]
        var score = 0.0
        /// The index of the hypothesis's latest entry in `doubts`.
        var doubts: Int?
    }

    private let segments: [Segment]
    private var choices: [Choice] = []
    /// Lists of doubts, which are linked so that hypotheses can share their earlier entries.
    private var doubts: [(entries: [Doubt], previous: Int?)] = []
    /// The doubts that were raised by close hypotheses for which the beam had no room. They apply whichever one wins.
    private var overflow: [Doubt] = []

    /// Returns each driver's choices in order of time, and the doubts about them.
    static func run(on segments: [Segment], cars: [SoughtCar]) -> (choices: [[Choice]], doubts: [Doubt]) {
        var search = BeamSearch(segments: segments)
        let groups = Dictionary(grouping: segments.indices) { segments[$0].group }
            .values.sorted { (segments[$0[0]].start, $0[0]) < (segments[$1[0]].start, $1[0]) }
        var beam = [Hypothesis(chains: cars.map { _ in nil })]
        for group in groups {
            let longer = group.flatMap { search.extend(beam, by: $0, car: cars[segments[$0].driver]) }
            beam = search.pruned(beam + longer, at: segments[group[0]].start)
        }
        var best = beam[0]
        for rival in beam.dropFirst() { search.note(rival, against: &best) }
        let lists = best.doubts.map { Array(sequence(first: $0) { search.doubts[$0].previous }) } ?? []
        return (
            best.chains.map { search.history(from: $0?.choice).reversed().map { search.choices[$0] } },
            search.overflow + lists.flatMap { search.doubts[$0].entries }
        )
    }

    private func history(from choice: Int?) -> [Int] {
        choice.map { Array(sequence(first: $0) { choices[$0].previous }) } ?? []
    }

    /// Returns the hypotheses that result from giving a segment to its driver.
    private mutating func extend(_ beam: [Hypothesis], by number: Int, car: SoughtCar) -> [Hypothesis] {
        let (driver, start) = (segments[number].driver, segments[number].start)
        // Hypotheses that differ only in the other drivers share this driver's chain, which is extended only once.
        var extended: [Int?: (chain: Chain, choice: Int)] = [:]
        var result: [Hypothesis] = []
        for var hypothesis in beam {
            let old = hypothesis.chains[driver]
            if let old, segments[old.chain.segment].end >= start { continue }
            if extended[old?.choice] == nil {
                let chain = Chain(old?.chain, adding: number, of: segments, car: car)
                extended[old?.choice] = (chain, choices.count)
                choices.append(
                    Choice(
                        segment: number, previous: old?.choice, peak: chain.peak, seconds: chain.seconds,
                        startsSighting: chain.startsSighting,
                        move: chain.filter.move, size: chain.filter.size))
            }
            guard let new = extended[old?.choice], new.chain.score.isFinite else { continue }
            hypothesis.score += new.chain.score - (old?.chain.score ?? 0)
            hypothesis.chains[driver] = new
            result.append(hypothesis)
        }
        return result
    }

    /// Returns the hypotheses that are worth keeping, the best first. Of those whose recent segments are the same, only
    /// the best is kept, because their futures are nearly the same.
    private mutating func pruned(_ all: [Hypothesis], at now: Instant) -> [Hypothesis] {
        var (kept, places): ([Hypothesis], [[Int?]: Int]) = ([], [:])
        for hypothesis in all.sorted(by: { $0.score > $1.score }) {
            if let best = kept.first, best.score - hypothesis.score > MatchOptions.beam.margin { break }
            let recent = hypothesis.chains.map { own in
                own.flatMap {
                    (now - segments[$0.chain.segment].end).seconds > MatchOptions.longestPause ? nil : $0.chain.segment
                }
            }
            if let place = places[recent] {
                note(hypothesis, against: &kept[place])
            } else if kept.count < MatchOptions.beam.width {
                places[recent] = kept.count
                kept.append(hypothesis)
            } else {
                overflow += doubts(from: hypothesis, about: kept[0]).flatMap { [$0, ($0.rival, $0.segment)] }
            }
        }
        return kept
    }

    private mutating func note(_ rival: Hypothesis, against winner: inout Hypothesis) {
        let entries = doubts(from: rival, about: winner)
        guard !entries.isEmpty else { return }
        doubts.append((entries, winner.doubts))
        winner.doubts = doubts.count - 1
    }

    private func doubts(from rival: Hypothesis, about winner: Hypothesis) -> [Doubt] {
        guard winner.score - rival.score < MatchOptions.doubt.margin else { return [] }
        let differences = zip(winner.chains, rival.chains).map { own, other -> (ours: [Choice], theirs: [Choice]) in
            // Walk both chains back to where they part. A later choice always has a greater index.
            var (first, second) = (own?.choice, other?.choice)
            var (ours, theirs): ([Choice], [Choice]) = ([], [])
            while first != second {
                if let index = first, index > second ?? -1 {
                    ours.append(choices[index])
                    first = choices[index].previous
                } else if let index = second {
                    theirs.append(choices[index])
                    second = choices[index].previous
                }
            }
            let shared = Set(ours.map(\.segment)).intersection(theirs.map(\.segment))
            return (ours.filter { !shared.contains($0.segment) }, theirs.filter { !shared.contains($0.segment) })
        }
        let givenAway = Set(differences.flatMap(\.theirs).map { segments[$0.segment].group })
        return differences.flatMap { ours, theirs in
            ours.flatMap { choice -> [Doubt] in
                let own = segments[choice.segment]
                // Both lists run backwards in time. Compare the choice with the rival's on each side of it.
                let next = theirs.partitionPoint { segments[$0.segment].start <= own.start }
                let others: [Doubt] = [next - 1, next].filter(theirs.indices.contains).map { theirs[$0] }.filter {
                    let other = segments[$0.segment]
                    let pause = max(other.start - own.end, own.start - other.end).seconds
                    return other.object != own.object && pause < MatchOptions.longestPause
                        && ($0.move - choice.move).length > MatchOptions.doubt.metres
                }.map { (choice.segment, $0.segment) }
                return others + (givenAway.contains(own.group) ? [(choice.segment, choice.segment)] : [])
            }
        }
    }
}
