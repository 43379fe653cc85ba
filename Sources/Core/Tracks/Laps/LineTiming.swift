import Support

/// The driving from one crossing of a timing line to the next. `LapJudge` decides later whether it is a valid lap.
struct Round {
    var from: Crossing
    var to: Crossing
    let span: ClosedRange<Instant>

    /// Returns nil unless the car departs from `from` earlier than it arrives at `to`.
    init?(_ from: Crossing, _ to: Crossing) {
        guard let start = from.departure, start < to.arrival else { return nil }
        (self.from, self.to, span) = (from, to, start...to.arrival)
    }

    var seconds: Double { (span.upperBound - span.lowerBound).seconds }
}

/// A log's crossings of its timing lines, before `LapJudge` decides which rounds are laps.
struct LineTiming {
    var line: TimingLine
    /// The separate finish line. Nil on a circuit.
    let finish: TimingLine?
    /// The crossings of the start line, in order of time.
    var crossings: [Crossing]
    /// The rounds, in order of time.
    var rounds: [Round]

    /// A copy of this timing in which the line faces the usual direction of travel. The usual direction is that of the
    /// first round, unless the opposite direction has more than twice as many rounds.
    var inUsualDirection: LineTiming {
        guard let first = rounds.first?.from.isReversed else { return self }
        let alike = rounds.count { $0.from.isReversed == first }
        guard rounds.count - alike > 2 * alike ? !first : first else { return self }
        var turned = self
        turned.line = line.reversed
        for index in crossings.indices { turned.crossings[index].isReversed.toggle() }
        for index in rounds.indices {
            turned.rounds[index].from.isReversed.toggle()
            turned.rounds[index].to.isReversed.toggle()
        }
        return turned
    }
}
