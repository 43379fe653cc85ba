import Support
import Tracks

extension CameraMotion.Travel {
    package init(of rider: any Trajectory, during range: ClosedRange<Instant>) {
        let count = 500
        let poses = (0...count).compactMap { index in
            let elapsed = (range.upperBound - range.lowerBound) * (Double(index) / Double(count))
            return rider.whereabouts(at: range.lowerBound + elapsed).pose
        }
        let moving = poses.count { $0.speed >= SolverInputs.leastSpeed }
        self = moving == 0 ? .never : 2 * moving > poses.count ? .mostly : .sometimes
    }
}
