import Geometry
import Support

/// When a trajectory crosses a line that is given by a point on it.
package struct Crossings: Sendable {
    /// The way that the line is crossed. Nil when the log never comes near it.
    package let course: Angle?
    package let times: [Instant]

    /// Metres: a shorter way round is a receiver's jitter on the line, not a lap.
    static let shortestLap = 100.0
}

extension Crossings {
    /// Give every log of a scene one `course`, so that all cross the same line. Without it, the log's own is found.
    package init(_ trajectory: LoggedTrajectory, line: Coordinate, course given: Angle? = nil) {
        let frame = LocalFrame(origin: line)
        let (centre, knots) = (line.earthCentred, trajectory.knots)
        let nearby = knots.indices.dropFirst().filter { index in
            let (from, to) = (knots[index - 1].state.x, knots[index].state.x)
            return knots[index].approach != .unknown && (to - centre).length < Gate.halfWidth + (to - from).length
        }
        func passes(_ course: (Int) -> Angle?) -> [(time: Instant, pose: VehicleState)] {
            nearby.compactMap { index in
                guard let course = course(index),
                    let time = Gate(frame: frame, course: course)
                        .crossing(by: trajectory, between: knots[index - 1].time, and: knots[index].time),
                    let pose = trajectory.whereabouts(at: time).pose
                else { return nil }
                return (time, pose)
            }
        }
        // Another straight may run within the gate's width, so the closest pass tells which way the line is driven.
        let own = passes { knots[$0].isMoving ? knots[$0].course : nil }.map(\.pose)
        let closest = own.min { line.distance(to: $0.coordinate) < line.distance(to: $1.coordinate) }?.course
        let alike = own.compactMap(\.course).filter { ($0 - (closest ?? $0)).cosine > 0.7 }
        let course = given ?? closest.map { _ in .bearing(of: alike.reduce(.zero) { $0 + $1.direction }) }

        var (crossings, odometer) = ([Instant](), -Double.infinity)
        for pass in passes({ _ in course }) where pass.pose.odometer - odometer > Self.shortestLap {
            crossings.append(pass.time)
            odometer = pass.pose.odometer
        }
        self.init(course: course, times: crossings)
    }
}
