import Geometry
import Support

/// What a lap timer's file says of its own laps.
package struct TimerMarks: Equatable, Sendable {
    /// The time that the timer counts as one lap.
    package struct Span: Equatable, Sendable {
        package let range: ClosedRange<Instant>
        /// Whether the timer saw the line there. Otherwise the log merely begins or ends, perhaps on the line.
        package let isStartMarked: Bool
        package let isEndMarked: Bool

        package init(_ range: ClosedRange<Instant>, isStartMarked: Bool, isEndMarked: Bool) {
            (self.range, self.isStartMarked, self.isEndMarked) = (range, isStartMarked, isEndMarked)
        }
    }

    /// A line as two points. Some timers put them across the track, and others along it with the line at the first.
    package struct Segment: Equatable, Sendable {
        package let first: Coordinate
        package let second: Coordinate

        package init(_ first: Coordinate, _ second: Coordinate) { (self.first, self.second) = (first, second) }
    }

    /// In order of time, on the log's own clock.
    package var spans: [Span] = []
    package var start: Segment?
    package var finish: Segment?
    package var splits: [Segment] = []

    package init() {}

    package var isEmpty: Bool { spans.isEmpty && start == nil }
}

/// A line across the track, and the way that it is driven.
package struct TimingLine: Equatable, Sendable {
    /// Metres. Two lines that are closer than a receiver's error are one.
    static let tolerance = 5.0

    package let place: Coordinate
    package let course: Angle

    /// The same line, driven the other way.
    var reversed: TimingLine { TimingLine(place: place, course: (course + .degrees(180)).positive) }

    /// Metres to the right of the line's middle, and metres past the line.
    func offset(to other: Coordinate) -> (aside: Double, ahead: Double) {
        let step = place.offset(to: other)
        return (step.cross(course.direction), step.dot(course.direction))
    }

    /// Whether laps from the one and from the other start at the same moment, within a receiver's error.
    package func coincides(with other: TimingLine) -> Bool {
        let (aside, ahead) = offset(to: other.place)
        return abs(ahead) < Self.tolerance && abs(aside) < Gate.halfWidth && (course - other.course).cosine > 0.7
    }
}
