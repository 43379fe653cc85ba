import Geometry
import Support

/// A log's crossings of a start line, and the whole laps that it holds.
package struct Laps: Equatable, Sendable {
    package struct Lap: Equatable, Sendable {
        /// Whole laps are numbered from 1.
        package let number: Int
        package internal(set) var start: Instant
        package let duration: TimeSpan
        /// Whether it starts or ends in the pit lane.
        package internal(set) var isThroughPits = false

        package var end: Instant { start + duration }
    }

    /// What tells where the laps start.
    package enum Source: String, Sendable {
        /// `laps.line`.
        case stated
        /// A lap column, or a beacon's times.
        case timer
        /// A line that the log's file names.
        case file
        /// The log's own loops.
        case found
        /// The line of another log in the scene.
        case shared
    }

    /// Seconds: a car that stands for longer is between two sessions.
    static let longestStop = 300.0

    package let source: Source
    package let line: TimingLine
    /// Nil on a circuit, where a lap ends at the line that it starts from.
    package let finish: TimingLine?
    /// Where the timer's file ends each sector but the last.
    package internal(set) var splits: [Coordinate] = []
    /// Each time that a lap begins, whole or not.
    package internal(set) var crossings: [Instant]
    package internal(set) var whole: [Lap] = []
    /// With a stated line, the ways round that are no laps. They keep their numbers, so that a scene's `lap` holds.
    package internal(set) var discarded: [Lap] = []

    package var best: Lap? { whole.filter { !$0.isThroughPits }.min { $0.duration < $1.duration } }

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
        return moved
    }

    /// The circuit's length, among the lengths of some ways round: the one that most are near, and rather a long one.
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
