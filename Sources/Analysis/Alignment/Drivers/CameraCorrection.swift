import Geometry
import Support
import Tracks
import World

/// Corrects a driver's position by using the error of the rider's GPS receiver. That error is measured as the offset
/// from the rider's logged position to the solved camera. Two receivers that run side by side have similar errors, so
/// part of the same offset is applied to the driver.
package struct CameraCorrection: DriverEvidence {
    /// The variance of the error that two receivers share, in square metres along each axis. The shared error comes
    /// from the atmosphere, the satellites' orbits and nearby buildings. The value also allows for drift in the camera
    /// solve. When the rider's log is accurate, that drift is the only reason why the solved camera differs from the
    /// log.
    private static let sharedVariance = 1.0
    /// The correction is zero below the speed `least`, and rises to full strength at the speed `full`. Both are in
    /// metres a second. A parked car's position is often logged only once, so its error does not follow the rider's
    /// error.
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

    /// Returns the offset in metres from the camera's logged position to its solved position. A time outside the solved
    /// range is clamped to that range.
    private func move(at time: Instant) -> Vector2 {
        let time = time.clamped(to: track.range)
        guard let logged = rider.whereabouts(at: time).pose, let solved = track.camera(at: time).position else {
            return .zero
        }
        return logged.coordinate.offset(to: solved.coordinate)
    }
}
