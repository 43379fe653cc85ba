import Geometry
import Support

/// The laps and lines that a lap timer recorded in its file.
package struct TimerMarks: Equatable, Sendable {
    /// The period that the timer counts as one lap.
    package struct Span: Equatable, Sendable {
        package let range: ClosedRange<Instant>
        /// Whether the timer detected the line at the span's start. If this is false, the span simply begins where the
        /// log begins, which may not be on the line. `isEndMarked` has the same meaning for the span's end.
        package let isStartMarked: Bool
        package let isEndMarked: Bool

        package init(_ range: ClosedRange<Instant>, isStartMarked: Bool, isEndMarked: Bool) {
            (self.range, self.isStartMarked, self.isEndMarked) = (range, isStartMarked, isEndMarked)
        }
    }

    /// A timing line given by two points. Some timers put the points across the track. Others put them along the track,
    /// with the line at the first point.
    package struct Segment: Equatable, Sendable {
        package let first: Coordinate
        package let second: Coordinate

        package init(_ first: Coordinate, _ second: Coordinate) { (self.first, self.second) = (first, second) }
    }

    /// The timer's laps in order of time, on the log's own clock.
    package var spans: [Span] = []
    package var start: Segment?
    package var finish: Segment?
    package var splits: [Segment] = []

    package init() {}

    package var isEmpty: Bool { spans.isEmpty && start == nil }
}

/// A line across the track, and the direction in which it is crossed.
package struct TimingLine: Equatable, Sendable {
    /// Two lines less than this many metres apart count as the same line. This is about a receiver's error.
    static let tolerance = 5.0

    package let place: Coordinate
    package let course: Angle

    /// The same line, driven the other way.
    var reversed: TimingLine { TimingLine(place: place, course: (course + .degrees(180)).positive) }

    /// The position of `other` relative to the line, in metres. `aside` is to the right of the line's middle, and
    /// `ahead` is past the line.
    func offset(to other: Coordinate) -> (aside: Double, ahead: Double) {
        let step = place.offset(to: other)
        return (step.cross(course.direction), step.dot(course.direction))
    }

    /// Whether the two lines are at the same place and face the same way, within a receiver's error.
    package func coincides(with other: TimingLine) -> Bool {
        let (aside, ahead) = offset(to: other.place)
        return abs(ahead) < Self.tolerance && abs(aside) < Gate.halfWidth && (course - other.course).cosine > 0.7
    }
}
