import Geometry
import Support

/// Extends a log's motion past its end, using one of its laps. On a circuit, the car repeats that lap. On a course with
/// a separate finish, the car waits at the finish.
package struct EndlessLap: Trajectory {
    private let base: any Trajectory
    private let lap: Laps.Lap
    private let isCircuit: Bool

    package init(_ base: any Trajectory, lap: Laps.Lap, isCircuit: Bool) {
        (self.base, self.lap, self.isCircuit) = (base, lap, isCircuit)
    }

    package var outline: [[Coordinate]] { base.outline }

    package func whereabouts(at time: Instant) -> Whereabouts {
        let logged = base.whereabouts(at: time)
        guard logged.pose == nil else { return logged }
        guard time > lap.end else { return time < lap.start ? .waiting : logged }
        let into = (time - lap.start).seconds.truncatingRemainder(dividingBy: lap.duration.seconds)
        guard var pose = base.whereabouts(at: isCircuit ? lap.start + .seconds(into) : lap.end).pose else {
            return logged
        }
        if !isCircuit { pose.speed = 0 }
        return .at(pose)
    }
}
