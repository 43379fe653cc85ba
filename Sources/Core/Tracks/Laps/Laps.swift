import Geometry
import Support

/// A log's crossings of a start line, and the whole laps that it holds.
package struct Laps: Equatable, Sendable {
    package struct Lap: Equatable, Sendable {
        /// Whole laps are numbered from 1.
        package let number: Int
        package internal(set) var start: Instant
        package let duration: TimeSpan
        /// Metres.
        package let length: Double
        /// How long the car stands during it. A wait before a standing start is no part of the lap.
        package let stood: TimeSpan
        /// Whether it is timed from a launch at the line.
        package let isStandingStart: Bool
        /// Whether it runs the other way round from the log's usual laps.
        package let isReversed: Bool
        /// Whether it starts or ends in the pit lane.
        package internal(set) var isThroughPits = false
        /// Whether it leaves out part of the usual way.
        package internal(set) var isShortCut = false
        /// The times between the lines, in the order driven. One is nil if the lap misses the split at either end of it.
        package internal(set) var sectors: [TimeSpan?] = []

        package var end: Instant { start + duration }
        /// Whether it follows the circuit all the way, so that its time can be ranked with others in its direction.
        package var isClean: Bool { !isThroughPits && !isShortCut }
        /// Whether the car stands for long enough to be waiting, rather than turning or recovering from a spin.
        package var hasWait: Bool { stood.seconds >= Laps.shortestWait }
    }

    /// Driving that is in no lap.
    package struct Omission: Equatable, Sendable {
        package enum Reason: String, Sendable {
            /// It comes before the first crossing of the line.
            case beforeLine = "before_line"
            /// It does not reach the line again, or the finish.
            case unfinished
            /// It leads from a finish back to the start.
            case betweenRuns = "between_runs"
            /// The log has a gap in it.
            case gap
            /// It spans a break between two sessions.
            case pause = "break"
            /// It is far shorter than the circuit.
            case tooShort = "too_short"
            /// It leaves the line in one direction, and comes back in the other.
            case turnsRound = "turns_round"
            /// The timer marks no lap there.
            case untimed
        }

        package internal(set) var span: ClosedRange<Instant>
        /// Metres.
        package internal(set) var length: Double
        package let reason: Reason
    }

    /// What tells where the laps start.
    package enum Source: String, Sendable {
        /// `laps.line`.
        case stated
        /// A lap column, or a beacon's times.
        case timer
        /// A line that the log's file names.
        case file
        /// The log's own loops, or the place from which it sets off again and again.
        case found
        /// The line of another log in the scene.
        case shared
    }

    /// Seconds: a car that stands for longer is between two sessions.
    static let longestStop = 300.0
    /// Seconds: a car that stands for longer is waiting.
    static let shortestWait = 5.0
    /// Metres: a shorter way round is a manoeuvre at the line, not a lap.
    static let shortestLap = 100.0

    package let source: Source
    package let line: TimingLine
    /// Nil on a circuit, where a lap ends at the line that it starts from.
    package let finish: TimingLine?
    /// The lines at which each sector but the last ends, in order.
    package internal(set) var splits: [TimingLine] = []
    /// Each time that a lap begins, whole or not.
    package internal(set) var crossings: [Instant]
    package internal(set) var whole: [Lap] = []
    /// With a stated line, the ways round that are no laps. They keep their numbers, so that a scene's `lap` holds.
    package internal(set) var discarded: [Lap] = []
    /// All the driving that is in none of the whole laps, in order of time.
    package internal(set) var omissions: [Omission] = []

    /// The quickest clean lap in the usual direction.
    package var best: Lap? { best(isReversed: false) }

    package func best(isReversed: Bool) -> Lap? { best { $0.isReversed == isReversed } }

    /// The quickest clean lap among some. It runs the other way round only if they all do.
    package func best(where isIncluded: (Lap) -> Bool) -> Lap? {
        whole.filter { $0.isClean && isIncluded($0) }
            .min { $0.isReversed == $1.isReversed ? $0.duration < $1.duration : $1.isReversed }
    }

    /// The lap that is under way at an instant, if it is a whole one.
    package func lap(at time: Instant) -> Lap? {
        whole.dropFirst(whole.partitionPoint { $0.end > time }).first.flatMap { $0.start <= time ? $0 : nil }
    }

    /// The same laps on a clock that reads `offset` more.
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

    /// The circuit's length, among the lengths of some ways round: the one that most others are within a tenth of.
    /// A long one weighs more, so that a few loops of the paddock do not outvote a lap.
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

    /// The span as a gap, with its sign: `+0.42`. One that rounds to nothing has none.
    package func signed(places: Int) -> String {
        let digits = abs(seconds).fixed(places)
        return digits.allSatisfy("0.".contains) ? digits : (self < .zero ? "-" : "+") + digits
    }
}
