import Geometry
import Support
import Tracks
import World

/// The solve moves the camera from the rider's logged place, and so measures the error of the rider's receiver. Two
/// receivers that run side by side have similar errors, so a part of that move applies to a driver too.
package struct CameraCorrection: DriverEvidence {
    /// Square metres along each axis: the part of their errors that two receivers share, from the atmosphere, the
    /// satellites' orbits and the same buildings. It also covers the solve's own drift,
    /// which is all of the camera's move where the rider's log is good.
    private static let sharedVariance = 1.0
    /// Metres a second between which a driver goes from standing to moving. A car that stands is often logged once, and
    /// has no error that changes as the rider's does.
    private static let movingSpeeds = (least: 0.3, full: 2.0)

    /// How a driver's log is related to the rider's.
    package enum Relation {
        /// It is the rider's own log, played so much later.
        case sameLog(delay: TimeSpan)
        /// Another receiver logged it at the same time. The rider's receiver wanders by so many metres.
        case alongside(ridersWander: Double)
    }

    private let track: SolvedCameraTrack
    private let rider: any Trajectory
    private let relation: Relation

    package init(_ relation: Relation, track: SolvedCameraTrack, rider: any Trajectory) {
        (self.relation, self.track, self.rider) = (relation, track, rider)
    }

    package func measurements(about estimate: DriverEstimate) -> [DriverEstimate.Measurement] {
        estimate.states.indices.compactMap { knot in
            guard let speed = estimate.states[knot]?.pose.speed else { return nil }
            let time = estimate.time(ofKnot: knot)
            switch relation {
            case .sameLog(let delay): return .known(knot: knot, move: move(at: time - delay))
            case .alongside(let wander):
                let moving = speed.smoothStep(from: Self.movingSpeeds.least, to: Self.movingSpeeds.full)
                return .known(
                    knot: knot, move: move(at: time) * (min(1, Self.sharedVariance / wander.squared) * moving))
            }
        }
    }

    /// The metres by which the solve moved the camera. Outside the solve, the nearest move is held.
    private func move(at time: Instant) -> Vector2 {
        let time = time.clamped(to: track.range)
        guard let logged = rider.whereabouts(at: time).pose, let solved = track.camera(at: time).position else {
            return .zero
        }
        return logged.coordinate.offset(to: solved.coordinate)
    }
}
