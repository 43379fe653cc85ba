import CCeres
import Foundation
import Geometry
import Support
import Tracks
import World

/// Works out a driver's correction, one source of knowledge after another.
package struct LineFit {
    /// Seconds between knots, unless the video is so long that there would be more than this many.
    private static let shortestStep = 0.25
    private static let mostKnots = 40_000.0
    /// Metres along each axis by which two phones disagree.
    static let disagreement = 2.8

    let start: Instant
    let step: TimeSpan
    let logged: (Instant) -> VehicleState?
    /// The logged state at each knot, with its place in metres. Nil where there is no fix.
    let states: [(pose: VehicleState, place: Vector2)?]
    var knots: [DriverCorrection.Knot?]

    /// `logged` gives the driver with its shift. `frame` lies near the camera.
    package init(during range: ClosedRange<Instant>, in frame: LocalFrame, logged: @escaping (Instant) -> VehicleState?)
    {
        let seconds = (range.upperBound - range.lowerBound).seconds
        let (start, step) = (range.lowerBound, TimeSpan.seconds(max(Self.shortestStep, seconds / Self.mostKnots)))
        (self.start, self.step, self.logged) = (start, step, logged)
        states = (0...Int(seconds / step.seconds) + 1).map { index in
            logged(start + step * Double(index)).map { ($0, frame.offset(to: $0.coordinate)) }
        }
        knots = states.map { $0.map { DriverCorrection.Knot(odometer: $0.pose.odometer) } }
    }

    package var correction: DriverCorrection { DriverCorrection(start: start, step: step, knots: knots) }

    func time(of index: Int) -> Instant { start + step * Double(index) }

    /// Gives the driver the move that the solve gave the rider, where the two share their error. That is all of it for
    /// a driver on the rider's own log, `delay` later. A car that stands has no error that changes as the rider's does.
    package mutating func share(_ share: Double, of move: (Instant) -> Vector2, delay: TimeSpan = .zero, isOwnLog: Bool)
    {
        for (index, state) in states.enumerated() {
            let moving = isOwnLog ? 1 : state?.pose.speed.smoothStep(from: 0.3, to: 2) ?? 0
            let shared = move(time(of: index) - delay) * (share * moving)
            knots[index]?.move += shared
        }
    }

    /// Puts the driver on the rider's way, as far along it as its log says.
    package mutating func follow(_ way: Way) {
        for index in knots.indices {
            guard let (passing, weight) = passing(way, at: index), let heading = states[index]?.pose.heading else {
                continue
            }
            knots[index]?.move += passing.right * (-passing.aside * weight)
            knots[index]?.turn = (Angle.bearing(of: passing.forward) - heading).signed * weight
        }
    }

    /// Takes out the slow drift between the driver's path and the rider's, and leaves what lasts only through a bend.
    package mutating func match(_ way: Way) {
        // Metres over one second. Two drivers' lines differ by some metres, and for some seconds on end.
        let deviation = 6 / step.seconds.squareRoot()
        let before = knots
        for _ in 0..<3 {
            let readings = knots.indices.dropLast().compactMap { index -> DriftReading? in
                guard let (passing, weight) = passing(way, at: index), let move = knots[index]?.move,
                    let speed = states[index]?.pose.speed
                else { return nil }
                let firmness = weight * speed.smoothStep(from: 0, to: 3) / deviation
                let target = (move - (before[index]?.move ?? .zero)).dot(passing.right) - passing.aside
                return DriftReading(
                    knot: index, share: 0, east: passing.right.x * firmness, north: passing.right.y * firmness,
                    target: target * firmness)
            }
            knots = drifted(before, by: readings)
        }
    }

    /// The rider's way beside a knot, and how far it counts: not at all where the rider never drives.
    private func passing(_ way: Way, at index: Int) -> (Way.Passing, weight: Double)? {
        guard let (pose, place) = states[index], let move = knots[index]?.move,
            let passing = way.passing(
                place + move, at: time(of: index), course: pose.speed > SolverInputs.leastSpeed ? pose.course : nil)
        else { return nil }
        return (
            passing,
            (1 - abs(passing.aside).smoothStep(from: 15, to: 30)) * (1 - passing.beyond.smoothStep(from: 0, to: 30))
        )
    }

    /// The knots, with the drift that the readings show.
    func drifted(_ knots: [DriverCorrection.Knot?], by readings: [DriftReading]) -> [DriverCorrection.Knot?] {
        let restarts = zip([nil] + states, states).map {
            ($1?.pose.odometer ?? .infinity) < ($0?.pose.odometer ?? -.infinity)
        }
        var drift = [Triple](repeating: Triple(), count: knots.count)
        solve_drift(restarts, restarts.count, step.seconds, readings, readings.count, Self.disagreement, &drift)
        return zip(knots, drift).map { knot, drift in
            var knot = knot
            if Vector3(drift).isFinite { knot?.move += Vector3(drift).xy }
            return knot
        }
    }
}

extension Way {
    /// The way that a camera takes during a span, in a frame's metres. Nil when it goes nowhere.
    package init?(of track: any CameraTrack, during range: ClosedRange<Instant>, in frame: LocalFrame) {
        let seconds = (range.upperBound - range.lowerBound).seconds
        let count = (seconds * 10).integer(in: 1...200_000)
        var (points, times): ([Vector2], [Instant]) = ([], [])
        for time in (0...count).map({ range.lowerBound + .seconds(seconds * Double($0) / Double(count)) }) {
            guard let place = track.camera(at: time).position.map({ frame.offset(to: $0.coordinate) }) else { continue }
            if points.isEmpty { (points, times) = ([place], [time]) }
            // A jump to another town is no road, and is not filled in.
            while let last = points.last, case let step = place - last, step.length >= 1 {
                points.append(step.length > 10_000 ? place : last + step.normalized)
                times.append(time)
            }
        }
        guard points.count > 8 else { return nil }
        self.init(points: points, times: times, spacing: 1)
    }
}
