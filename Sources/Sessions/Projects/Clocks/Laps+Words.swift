import Support
import Tracks

// Text that describes laps, and the stretches of driving that belong to no lap.
extension Laps.Lap {
    /// Phrases that say how this lap differs from an ordinary flying lap.
    package var remarks: [String] {
        let all: [(applies: Bool, words: String)] = [
            (isReversed, "the other way round"), (isStandingStart, "from a standing start"),
            (isShortCut, "by a short cut"), (isThroughPits, "through the pits"),
            (hasWait, "stands for \(TimeSpan.seconds(stood.seconds.rounded()).spoken)"),
        ]
        return all.filter(\.applies).map(\.words)
    }
}

extension Laps {
    /// Describes where an untimed stretch of driving is among the laps, and why the stretch is not a lap. The text is
    /// meant to follow a distance, as in `640 m after lap 3, ...`.
    package func spoken(_ omission: Omission) -> String {
        let noun = finish == nil ? "lap" : "run"
        let before = whole[..<whole.partitionPoint { $0.start > omission.span.lowerBound }].last
        let place = before.map { "after \(noun) \($0.number)" } ?? whole.first.map { "before \(noun) \($0.number)" }
        let reason =
            switch omission.reason {
            case .beforeLine: "on the way to the line"
            case .unfinished: finish == nil ? "which does not come back to the line" : "which does not reach the finish"
            case .betweenRuns: "on the way back to the start"
            case .gap: "with a gap in the log"
            case .pause: "with a break of over five minutes"
            case .tooShort: "far shorter than a \(noun) between one crossing and the next"
            case .turnsRound: "which comes back to the line in the opposite direction"
            case .untimed: "where the timer marks no lap"
            }
        return (place.map { $0 + ", " } ?? "") + reason
    }
}
