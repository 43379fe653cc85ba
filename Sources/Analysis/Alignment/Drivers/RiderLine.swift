import Geometry
import Support
import Tracks
import World

/// A driver who takes the rider's road is on the rider's line, or near it. That measures the error across the road.
package struct RiderLine: DriverEvidence {
    /// Metres, over one second. Two drivers' lines differ by some metres, and for some seconds on end.
    private static let lineDeviation = 6.0
    /// Metres a second from which a driver's line counts in full.
    private static let fullSpeed = 3.0
    /// Metres beside the rider's line, and past its end, over which it ceases to count.
    private static let asideFade = (from: 15.0, to: 30.0)
    private static let beyondFade = 30.0

    private let way: Way
    private let isExact: Bool

    /// With `isExact`, the driver is on the line. Otherwise it is so only on average: the slow drift between the two paths
    /// is taken out, and what lasts only through a bend is left.
    package init(_ way: Way, isExact: Bool) { (self.way, self.isExact) = (way, isExact) }

    package func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement] {
        estimate.states.indices.compactMap { knot in
            guard let (pose, place) = estimate.states[knot] else { return nil }
            // Marks are measured from the exact line, so that they still win.
            let move = estimate.knownMoves[knot] + (isExact ? .zero : estimate.wanders[knot])
            let time = estimate.time(ofKnot: knot)
            let course = pose.speed > SolverInputs.leastSpeed ? pose.course : nil
            guard let passing = way.passing(place + move, at: time, course: course) else { return nil }
            let weight =
                (1 - abs(passing.aside).smoothStep(from: Self.asideFade.from, to: Self.asideFade.to))
                * (1 - passing.beyond.smoothStep(from: 0, to: Self.beyondFade))
            guard isExact else {
                let deviation = Self.lineDeviation / estimate.knotInterval.squareRoot()
                let factor = weight * pose.speed.smoothStep(from: 0, to: Self.fullSpeed) / deviation
                return .linear(
                    time: time, factors: passing.right * factor,
                    target: (move.dot(passing.right) - passing.aside) * factor)
            }
            // A car may face either way along the line, since it or the rider may be reversing.
            let turn = pose.heading.map { ((Angle.bearing(of: passing.forward) - $0) * 2).signed * 0.5 } ?? .zero
            return .known(knot: knot, move: passing.right * (-passing.aside * weight), turn: turn * weight)
        }
    }
}

extension Way {
    /// Metres between the points of a camera's way, and the fewest points that make one.
    private static let pointSpacing = 1.0
    private static let fewestPoints = 9
    /// Metres. A longer jump is to another town, and is not filled in.
    private static let longestJump = 10_000.0
    /// The camera is sampled so many times a second, and at most so many times in all.
    private static let sampleRate = 10.0
    private static let mostSamples = 200_000

    /// The way that a camera takes during a span, in a frame's metres. Nil when it goes nowhere.
    package init?(of track: any CameraTrack, during range: ClosedRange<Instant>, in frame: LocalFrame) {
        let seconds = (range.upperBound - range.lowerBound).seconds
        let count = (seconds * Self.sampleRate).integer(in: 1...Self.mostSamples)
        var (points, times): ([Vector2], [Instant]) = ([], [])
        for time in (0...count).map({ range.lowerBound + .seconds(seconds * Double($0) / Double(count)) }) {
            guard let place = track.camera(at: time).position.map({ frame.offset(to: $0.coordinate) }) else { continue }
            if points.isEmpty { (points, times) = ([place], [time]) }
            while let last = points.last, case let step = place - last, step.length >= Self.pointSpacing {
                points.append(step.length > Self.longestJump ? place : last + step.normalized * Self.pointSpacing)
                times.append(time)
            }
        }
        guard points.count >= Self.fewestPoints else { return nil }
        self.init(points: points, times: times, spacing: Self.pointSpacing)
    }
}
