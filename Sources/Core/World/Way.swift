import Geometry
import Support

/// The camera's path over the ground, as points at most `spacing` metres apart.
package struct Way: Sendable {
    /// The place on the path that is nearest to a given point.
    package struct Passing: Sendable {
        /// The index of the last point of the path that precedes this place. `share` is how far this place lies from
        /// that point towards the next, from 0 to 1.
        package let index: Int
        package let share: Double
        /// The unit direction of travel at this place.
        package let forward: Vector2
        /// How far the given point is to the right of the path, in metres. `beyond` is how far it is past an end of the
        /// path.
        package let aside: Double
        package let beyond: Double

        package var right: Vector2 { Vector2(forward.y, -forward.x) }
    }

    /// The path is searched up to this many metres behind and ahead of the camera. The limit keeps the search fast when
    /// there are many laps. It also ensures that the part of the path that is found has about the same position error
    /// as the camera.
    private static let reach = 600.0
    /// The path's direction at a point is measured over this many metres before and after the point.
    private static let directionReach = 2.0
    /// The penalty, in metres, for each metre along the path between a candidate point and the camera. So if the path
    /// crosses one spot twice, the pass that is nearer in time wins.
    private static let remotenessCost = 0.02
    /// The penalty, in metres, for a pass in the opposite direction. Such a pass is probably on the other side of the
    /// road. It is still allowed, because it may be the only pass available for a car that is reversing.
    private static let oppositeCost = 10.0

    let spacing: Double
    private let points: [Vector2]
    private let times: [Instant]
    private let forwards: [Vector2]

    /// `times` holds the instant at which the camera was at each point, and must never decrease. Returns nil for fewer
    /// than two points.
    package init?(points: [Vector2], times: [Instant], spacing: Double) {
        guard points.count > 1 else { return nil }
        (self.points, self.times, self.spacing) = (points, times, spacing)
        let span = max(1, Int(Self.directionReach / spacing))
        forwards = points.indices.map { index in
            // Where the vehicle reverses, some steps point backward. Flip those steps so that they do not cancel the
            // others.
            let (next, last) = (min(index + 1, points.count - 1), points.count - 1)
            let own = points[next] - points[next - 1]
            let chord = (max(index - span, 0)..<min(index + span, last)).reduce(Vector2.zero) { sum, each in
                let step = points[each + 1] - points[each]
                return sum + (step.dot(own) < 0 ? -step : step)
            }
            return chord.length > 0 ? chord.normalized : Vector2(0, 1)
        }
    }

    /// Finds where the path comes nearest to `point`, searching around the camera's position at `time`. If a `course`
    /// is given, passes in that direction are preferred.
    package func passing(_ point: Vector2, at time: Instant, course: Angle? = nil) -> Passing? {
        let (here, reach) = (min(times.partitionPoint { $0 > time }, points.count - 1), Int(Self.reach / spacing))
        let direction = course?.direction ?? .zero
        var (nearest, least) = (Int?.none, Double.infinity)
        for step in [1, -1] {
            var index = here
            while points.indices.contains(index), abs(index - here) <= reach {
                let cost = (points[index] - point).length + Self.remotenessCost * spacing * Double(abs(index - here))
                let total = cost + (forwards[index].dot(direction) < 0 ? Self.oppositeCost : 0)
                if total < least { (nearest, least) = (index, total) }
                // Skip the points that are so near the current point that their cost cannot be lower than the best so
                // far.
                index += step * ((cost - least) / spacing - 0.5).integer(in: 1...reach)
            }
        }
        guard var index = nearest else { return nil }
        let own = forwards[index]
        func forward(_ index: Int) -> Vector2 { forwards[index].dot(own) < 0 ? -forwards[index] : forwards[index] }
        func ahead(_ index: Int) -> Double { (point - points[index]).dot(forward(index)) }
        index = (ahead(index) < 0 ? index - 1 : index).clamped(to: 0...points.count - 2)
        // The path's normal is interpolated from one point to the next, so that the result does not jump in a bend.
        let (from, to) = (ahead(index), ahead(index + 1))
        let share = from > to ? (from / (from - to)).clamped(to: 0...1) : 0
        let along = forward(index).mixed(with: forward(index + 1), share).normalized
        let offset = point - points[index].mixed(with: points[index + 1], share)
        return Passing(
            index: index, share: share, forward: along, aside: offset.cross(along), beyond: abs(offset.dot(along))
        )
    }
}
