import Geometry
import Support
import Tracks
import World

/// Evidence that a driver on the same road follows roughly the rider's path. It measures the error across the road.
package struct RiderLine: DriverEvidence {
    /// The standard deviation of a driver's distance from the rider's line, in metres, when one measurement is made
    /// each second. The value is large because two drivers' lines can stay metres apart for several seconds.
    private static let lineDeviation = 6.0
    /// The evidence has full weight above this speed, in metres a second.
    private static let fullSpeed = 3.0
    /// The evidence's weight fades to zero as the driver gets farther from the rider's line. `asideFade` is the range
    /// of distances to the side of the line over which it fades. `beyondFade` is the distance past the line's end at
    /// which it reaches zero. Both are in metres.
    private static let asideFade = (from: 15.0, to: 30.0)
    private static let beyondFade = 30.0

    private let way: Way
    private let isExact: Bool

    /// With `isExact`, the driver is placed exactly on the line. Otherwise the driver follows it only on average: slow
    /// drift between the two paths is removed, and brief differences, as in a bend, are kept.
    package init(_ way: Way, isExact: Bool) { (self.way, self.isExact) = (way, isExact) }

    package func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement] {
        estimate.states.indices.compactMap { knot in
            guard let (pose, place) = estimate.states[knot] else { return nil }
            // With `isExact` the wander is left out here, so that marks can still move the car off the line.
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
                    time: time, factors: Vector3(passing.right * factor, 0),
                    target: (move.dot(passing.right) - passing.aside) * factor)
            }
            // Turn the car to the nearer of the line's two directions, because the driver or the rider may be
            // reversing.
            let turn = pose.heading.map { ((Angle.bearing(of: passing.forward) - $0) * 2).signed * 0.5 } ?? .zero
            return .known(knot: knot, move: passing.right * (-passing.aside * weight), turn: turn * weight)
        }
    }
}

extension Way {
    /// `pointSpacing` is the distance between points on the camera's path, in metres. A path with fewer than
    /// `fewestPoints` points is not used.
    private static let pointSpacing = 1.0
    private static let fewestPoints = 9
    /// If the camera jumps by more than this many metres, it is assumed to be at a different site, and no points are
    /// added along the jump.
    private static let longestJump = 10_000.0
    /// The camera's position is sampled `sampleRate` times a second, up to `mostSamples` times in total.
    private static let sampleRate = 10.0
    private static let mostSamples = 200_000

    /// The camera's path during `range`, in metres in `frame`. Returns nil when the camera hardly moves.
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
