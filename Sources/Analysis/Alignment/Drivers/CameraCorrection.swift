import Geometry
import Support
import Tracks
import World

/// The solve moves the camera away from the rider's logged position, and that move measures the error of the rider's
/// receiver. Two receivers that run side by side have similar errors, so part of the move is applied to a driver too.
package struct CameraCorrection: DriverEvidence {
    /// The variance of the error that two receivers share, in square metres along each axis. It comes from the
    /// atmosphere, the satellites' orbits and nearby buildings. It also covers the solve's own drift, which accounts
    /// for the camera's whole move when the rider's log is accurate.
    private static let sharedVariance = 1.0
    /// The correction fades in between these speeds, in metres a second. A parked car is often logged only once, so its
    /// error does not vary with the rider's.
    private static let movingSpeeds = (least: 0.3, full: 2.0)

    /// How a driver's log is related to the rider's.
    package enum Relation {
        /// The driver replays the rider's own log, later by `delay`.
        case sameLog(delay: TimeSpan)
        /// Another receiver logged the driver at the same time. `ridersWander` is the standard deviation of the slow
        /// error of the rider's receiver, in metres.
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

    /// The offset in metres from the camera's logged position to its solved one. Times outside the solve use its
    /// nearest end.
    private func move(at time: Instant) -> Vector2 {
        let time = time.clamped(to: track.range)
        guard let logged = rider.whereabouts(at: time).pose, let solved = track.camera(at: time).position else {
            return .zero
        }
        return logged.coordinate.offset(to: solved.coordinate)
    }
}
