import Foundation
import Geometry
import Support

/// The altitudes along the rider's path, indexed by place. They give the height of the ground under another car.
package struct RiderPath: Sendable {
    /// The mean of all passes over a few metres of road.
    private struct Patch: Mapped {
        var point = Vector2.zero
        var altitude = 0.0
        /// Metres of rise for each metre east and north.
        var gradient = Vector2.zero
        var weight = 0.0

        var extent: MapExtent { MapExtent(point) }

        mutating func add(_ other: Patch) {
            weight += other.weight
            let share = other.weight / weight
            point = point.mixed(with: other.point, share)
            altitude = altitude.mixed(with: other.altitude, share)
            gradient = gradient.mixed(with: other.gradient, share)
        }
    }

    /// The distance between samples, and the width of a patch, in metres.
    private static let spacing = 2.0
    /// The path's slope is extrapolated for at most this many metres beyond either end.
    private static let runOn = 30.0

    private let patches: SpatialIndex<Patch>

    /// `poses` must be in order of time. Repeated laps of a circuit fall on the same patches, so they do not enlarge
    /// the index.
    package init(_ poses: some Sequence<VehicleState>) {
        var patches: [Patch] = []
        var cells: [Vector2: Int] = [:]
        var (last, side): (Vector3?, Double?)
        for pose in poses {
            let place = pose.coordinate.earthCentred
            guard let altitude = pose.altitude, last.map({ (place - $0).length >= Self.spacing }) ?? true else {
                continue
            }
            let point = Mercator.point(of: pose.coordinate)
            let width = side ?? Self.spacing / Mercator.metresPerUnit(at: point)
            (last, side) = (place, width)
            let cell = Vector2((point.x / width).rounded(.down), (point.y / width).rounded(.down))
            let index = cells[cell] ?? patches.count
            if cells.updateValue(index, forKey: cell) == nil { patches.append(Patch()) }
            let gradient = (pose.course?.direction ?? .zero) * tan(pose.slope.radians)
            patches[index].add(Patch(point: point, altitude: altitude, gradient: gradient, weight: 1))
        }
        self.patches = SpatialIndex(patches)
    }

    /// The ground where the rider passes nearest to a place: its altitude, and its rise for each metre east and north.
    /// Nearby passes are averaged, with more weight on closer ones, so that the height does not jump between laps. Nil
    /// if the log has no altitude.
    package func ground(at place: Coordinate) -> (altitude: Double, gradient: Vector2)? {
        let point = Mercator.point(of: place)
        let metres = Mercator.metresPerUnit(at: point)
        func distance(_ patch: Patch) -> Double { Mercator.step(from: patch.point, to: point).length }
        guard let least = patches.nearest(to: point, within: .infinity, by: distance).map(distance) else { return nil }
        let blend = 3 * Self.spacing / metres
        let reach = Vector2(1, 1) * (least + blend)
        var mean = Patch()
        for var patch in patches.items(meeting: MapExtent(low: point - reach, high: point + reach)) {
            patch.weight *= 1 - (distance(patch) - least).smoothStep(from: 0, to: blend)
            guard patch.weight > 0 else { continue }
            // The Mercator plane's y axis points south, so y is negated to get metres north.
            let step = Mercator.step(from: patch.point, to: point) * metres
            let most = patch.gradient.length * Self.runOn
            patch.altitude += Vector2(step.x, -step.y).dot(patch.gradient).clamped(to: -most...most)
            mean.add(patch)
        }
        return (mean.altitude, mean.gradient)
    }
}
