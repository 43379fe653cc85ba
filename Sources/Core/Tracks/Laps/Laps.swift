import Geometry
import Support

/// A log's crossings of a start line, and the complete laps between those crossings.
package struct Laps: Equatable, Sendable {
    package struct Lap: Equatable, Sendable {
        /// Whole laps are numbered from 1.
        package let number: Int
        package internal(set) var start: Instant
        package let duration: TimeSpan
        /// The distance driven, in metres.
        package let length: Double
        /// How long the car stands still during the lap. A wait before a standing start is not part of the lap.
        package let stood: TimeSpan
        /// Whether the lap begins with a standing start at the line.
        package let isStandingStart: Bool
        /// Whether the lap is driven in the opposite direction to the log's usual laps.
        package let isReversed: Bool
        /// Whether the lap starts or ends in the pit lane.
        package internal(set) var isThroughPits = false
        /// Whether the lap skips part of the usual path.
        package internal(set) var isShortCut = false
        /// The sector times, in the order driven. A sector's time is nil if the lap misses the split line at its start
        /// or end.
        package internal(set) var sectors: [TimeSpan?] = []

        package var end: Instant { start + duration }
        /// Whether the lap follows the whole circuit, so that its time can be ranked against other laps in the same
        /// direction.
        package var isClean: Bool { !isThroughPits && !isShortCut }
        /// Whether the car stops for long enough to be waiting. A shorter stop may only be a turn, or a recovery from a
        /// spin.
        package var hasWait: Bool { stood.seconds >= Laps.shortestWait }
    }

    /// A period of driving that is not part of any lap.
    package struct Omission: Equatable, Sendable {
        package enum Reason: String, Sendable {
            /// The driving comes before the first crossing of the line.
            case beforeLine = "before_line"
            /// The car does not get back to the line, or does not reach the finish.
            case unfinished
            /// The car is driving from the finish back to the start.
            case betweenRuns = "between_runs"
            /// The log has a gap in it.
            case gap
            /// The period includes a break between two sessions.
            case pause = "break"
            /// The distance driven is far shorter than the circuit.
            case tooShort = "too_short"
            /// The car leaves the line in one direction, and comes back in the other.
            case turnsRound = "turns_round"
            /// The lap timer recorded no lap for this period.
            case untimed
        }

        package internal(set) var span: ClosedRange<Instant>
        /// The distance driven, in metres.
        package internal(set) var length: Double
        package let reason: Reason
    }

    /// Where the start line came from.
    package enum Source: String, Sendable {
        /// The `laps.line` setting.
        case stated
        /// The lap timer's marks: a column of lap numbers, or the times at which it passed a beacon.
        case timer
        /// A start line whose position is stored in the log's file.
        case file
        /// The line was inferred from the log's path: from its loops, or from a place where the car repeatedly sets
        /// off.
        case found
        /// The line of another log in the scene.
        case shared
    }

    /// A stop of this many seconds or more is treated as a break between two sessions.
    static let longestStop = 300.0
    /// A stop of this many seconds or more is treated as a wait.
    static let shortestWait = 5.0
    /// The shortest possible lap, in metres. A shorter loop is only a manoeuvre near the line.
    static let shortestLap = 100.0

    package let source: Source
    package let line: TimingLine
    /// The separate finish line. Nil on a circuit, where a lap starts and ends at the same line.
    package let finish: TimingLine?
    /// The lines that divide a lap into sectors, in the order driven.
    package internal(set) var splits: [TimingLine] = []
    /// Every instant at which a lap begins, whether or not the lap is completed.
    package internal(set) var crossings: [Instant]
    package internal(set) var whole: [Lap] = []
    /// The rounds that were rejected as laps, if the line comes from `laps.line`. They keep their numbers, so that
    /// `lap` in a saved scene still selects the same lap.
    package internal(set) var discarded: [Lap] = []
    /// The periods of driving that are not part of any complete lap, in order of time.
    package internal(set) var omissions: [Omission] = []

    /// The quickest clean lap in the usual direction.
    package var best: Lap? { best(isReversed: false) }

    package func best(isReversed: Bool) -> Lap? { best { $0.isReversed == isReversed } }

    /// The quickest clean lap that passes `isIncluded`. A reversed lap is chosen only if all the candidates are
    /// reversed.
    package func best(where isIncluded: (Lap) -> Bool) -> Lap? {
        whole.filter { $0.isClean && isIncluded($0) }
            .min { $0.isReversed == $1.isReversed ? $0.duration < $1.duration : $1.isReversed }
    }

    /// The complete lap that is in progress at `time`, or nil if there is none.
    package func lap(at time: Instant) -> Lap? {
        whole.dropFirst(whole.partitionPoint { $0.end > time }).first.flatMap { $0.start <= time ? $0 : nil }
    }

    /// The same laps, with `offset` added to all their times.
    package func moved(by offset: TimeSpan) -> Laps {
        var moved = self
        moved.crossings = crossings.map { $0 + offset }
        for index in whole.indices { moved.whole[index].start = whole[index].start + offset }
        for index in discarded.indices { moved.discarded[index].start = discarded[index].start + offset }
        for (index, omission) in omissions.enumerated() {
            moved.omissions[index].span = omission.span.lowerBound + offset...omission.span.upperBound + offset
        }
        return moved
    }

    /// Estimates the circuit's length from the lengths of several rounds. It picks the length that has the most others
    /// within 10% of it. Longer rounds get more weight, so that a few loops of the paddock do not outvote a lap.
    static func usual(_ lengths: [Double]) -> Double? {
        let sorted = lengths.sorted()
        func weight(_ length: Double) -> Double {
            let alike = sorted.partitionPoint { $0 > length * 1.1 } - sorted.partitionPoint { $0 >= length * 0.9 }
            return Double(alike) * length.squareRoot()
        }
        return sorted.max { weight($0) < weight($1) }
    }
}

extension TimeSpan {
    /// The span as on a timing screen: `1:32.407`.
    package var lapTime: String {
        let milliseconds = Int((microseconds + 500) / 1000)
        return
            "\(milliseconds / 60000):\((milliseconds / 1000 % 60).padded(to: 2)).\((milliseconds % 1000).padded(to: 3))"
    }

    /// The span as a gap with a sign, such as `+0.42`. A gap that rounds to zero has no sign.
    package func signed(places: Int) -> String {
        let digits = abs(seconds).fixed(places)
        return digits.allSatisfy("0.".contains) ? digits : (self < .zero ? "-" : "+") + digits
    }
}
