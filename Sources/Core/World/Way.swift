import Geometry
import Support

/// The line that the camera took over the ground, as points at most `spacing` metres apart.
package struct Way: Sendable {
    /// Where the way passes a point.
    package struct Passing: Sendable {
        /// The point of the way before the place, and the share of the step to the next.
        package let index: Int
        package let share: Double
        /// The unit direction of travel there.
        package let forward: Vector2
        /// The metres from the way to the point, to the right, and those by which it lies past either end.
        package let aside: Double
        package let beyond: Double

        package var right: Vector2 { Vector2(forward.y, -forward.x) }
    }

    /// Metres along the way, on either side of the camera, within which it is searched. So laps add no cost, and the
    /// pass that is found has drifted as the camera has.
    private static let reach = 600.0
    /// Metres on either side over which the way's direction is measured.
    private static let directionReach = 2.0
    /// A pass counts as this many metres farther away for each metre that it lies along the way from the camera. So of two
    /// passes over one spot, the one that is nearer in time wins.
    private static let remotenessCost = 0.02
    /// A pass in the opposite direction counts as this many metres farther away. It is most likely the other side of the
    /// road, but it is still better than none to a car that reverses.
    private static let oppositeCost = 10.0

    let spacing: Double
    private let points: [Vector2]
    private let times: [Instant]
    private let forwards: [Vector2]

    /// `times` tell when the camera was at each point, and never fall. Nil for fewer than two points.
    package init?(points: [Vector2], times: [Instant], spacing: Double) {
        guard points.count > 1 else { return nil }
        (self.points, self.times, self.spacing) = (points, times, spacing)
        let span = max(1, Int(Self.directionReach / spacing))
        forwards = points.indices.map { index in
            // Where the vehicle reverses, the steps on one side point backward, and would cancel the others.
            let (next, last) = (min(index + 1, points.count - 1), points.count - 1)
            let own = points[next] - points[next - 1]
            let chord = (max(index - span, 0)..<min(index + span, last)).reduce(Vector2.zero) { sum, each in
                let step = points[each + 1] - points[each]
                return sum + (step.dot(own) < 0 ? -step : step)
            }
            return chord.length > 0 ? chord.normalized : Vector2(0, 1)
        }
    }

    /// The nearest pass as seen from the camera at `time`. With a `course`, passes in that direction are preferred.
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
                // No point within this many steps can be nearer.
                index += step * ((cost - least) / spacing - 0.5).integer(in: 1...reach)
            }
        }
        guard var index = nearest else { return nil }
        let own = forwards[index]
        func forward(_ index: Int) -> Vector2 { forwards[index].dot(own) < 0 ? -forwards[index] : forwards[index] }
        func ahead(_ index: Int) -> Double { (point - points[index]).dot(forward(index)) }
        index = (ahead(index) < 0 ? index - 1 : index).clamped(to: 0...points.count - 2)
        // The cross-lines turn evenly from one point to the next, so that nothing jumps in a bend.
        let (from, to) = (ahead(index), ahead(index + 1))
        let share = from > to ? (from / (from - to)).clamped(to: 0...1) : 0
        let along = forward(index).mixed(with: forward(index + 1), share).normalized
        let offset = point - points[index].mixed(with: points[index + 1], share)
        return Passing(
            index: index, share: share, forward: along, aside: offset.cross(along), beyond: abs(offset.dot(along))
        )
    }
}
