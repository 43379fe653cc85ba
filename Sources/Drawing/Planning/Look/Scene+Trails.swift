import Geometry
import Support
import Tracks
import World

extension Scene {
    private typealias Rib = Ribbon.Rib

    /// A place on the ground that a driver passed.
    private struct Footprint {
        var point: Vector3
        /// The vector from the trail's centre line to its right edge.
        var side: Vector3
        var opacity: Double

        func halfway(to other: Footprint) -> Footprint {
            Footprint(
                point: (point + other.point) / 2, side: (side + other.side) / 2, opacity: (opacity + other.opacity) / 2)
        }
    }

    private static let trailWidth = 0.5

    /// Returns the last few seconds of each driver's path, as ribbons that fade with age.
    func trails(for placement: Placement, along passed: [[Waypoint]], in layout: Layout) -> [Ribbon] {
        zip(drivers.indices, markColors).flatMap { index, color -> [Ribbon] in
            guard let car = placement.drivers[index].car else { return [] }
            return ribbons(through: passed[index], color: color, scale: car.scale, camera: placement.camera, in: layout)
            {
                let age = (placement.instant - $0).seconds / drivers[index].settings.trail
                return 0.7 * (1 - age).smoothStep(from: 0, to: 0.7)
            }
        }
    }

    /// Returns the band on the ground through `waypoints`, which are newest first. `scale` multiplies its usual width,
    /// and `opacity` gives its opacity at a waypoint's instant.
    func ribbons(
        through waypoints: [Waypoint], color: Color, scale: Double, camera: Camera, in layout: Layout,
        opacity: (Instant) -> Double
    ) -> [Ribbon] {
        footprints(at: waypoints, scale: scale, opacity: opacity).flatMap {
            ribs(along: $0, camera: camera, in: layout)
        }
        .map { Ribbon($0, color: color) }
    }

    /// Returns the footprints, newest first, in one list for each stretch between gaps.
    private func footprints(at waypoints: [Waypoint], scale: Double, opacity: (Instant) -> Double) -> [[Footprint]] {
        var stretches: [[Footprint]] = []
        var last: (instant: Instant, pose: VehicleState)?
        for waypoint in waypoints {
            let instant = waypoint.instant
            defer { last = waypoint.place.map { (instant, $0.pose) } }
            guard let (pose, ground) = waypoint.place else { continue }
            // When a ghost restarts its lap, it jumps back to the start, and the trail must not join the two places.
            let isJoined = last.map {
                let farthest = 5 + 3 * max(pose.speed, $0.pose.speed, 20) * ($0.instant - instant).seconds
                return $0.pose.coordinate.distance(to: pose.coordinate) < farthest
            }
            if isJoined != true { stretches.append([]) }
            let side = ((pose.course ?? pose.heading ?? .zero) + .degrees(90)).direction * (Self.trailWidth * scale / 2)
            stretches[stretches.count - 1].append(
                Footprint(point: ground.point, side: ground.step(side), opacity: opacity(instant)))
        }
        return stretches.filter { $0.count > 1 }
    }

    /// Returns one list of ribs for each part of the trail that is in the picture.
    private func ribs(along footprints: [Footprint], camera: Camera, in layout: Layout) -> [[Rib]] {
        // Subdivides a step until it is short relative to its distance from the camera. The trail then follows the
        // lens's distortion, fades evenly, and ends outside the picture.
        func refined(from a: Footprint, to b: Footprint, depth: Int) -> [Footprint] {
            guard depth > 0, (a.point - b.point).length > 0.08 * min(a.point.length, b.point.length) else { return [b] }
            let middle = a.halfway(to: b)
            return refined(from: a, to: middle, depth: depth - 1) + refined(from: middle, to: b, depth: depth - 1)
        }
        let steps =
            footprints.prefix(1)
            + zip(footprints, footprints.dropFirst()).flatMap { refined(from: $0, to: $1, depth: 7) }
        let nearPicture = layout.picture.inset(by: -2 * layout.picture.width)
        // In a 360° picture, neighbouring points that are more than half the width apart are on opposite sides of the
        // seam, and must not be joined.
        let longestStep = camera.lens.model == .equirectangular ? layout.picture.width / 2 : .infinity
        let ribs: [Rib?] = steps.map { step in
            guard let left = camera.flatPoint(of: step.point - step.side),
                let right = camera.flatPoint(of: step.point + step.side), nearPicture.contains(left),
                nearPicture.contains(right), abs(left.x - right.x) < longestStep
            else { return nil }
            // Fade the trail near the camera, where it would cover much of the picture.
            let clearness = step.point.length.smoothStep(from: 1, to: 9)
            // A distant trail is seen edge-on and would vanish, so it is given some height.
            let spread = Vector2(0, (left.y < right.y ? 1.2 : -1.2) * layout.unit)
            return Rib(left: left - spread, right: right + spread, opacity: step.opacity * clearness)
        }

        var parts: [[Rib]] = [[]]
        for (a, b) in zip(ribs, ribs.dropFirst()) {
            if let a, let b, abs(a.left.x - b.left.x) < longestStep,
                Rect(around: [a.left, a.right, b.left, b.right])?.overlaps(layout.picture) == true
            {
                parts[parts.count - 1] += parts[parts.count - 1].isEmpty ? [a, b] : [b]
            } else {
                parts.append([])
            }
        }
        // Drop ribs that are very close together, because many distant steps fall on the same pixel.
        return parts.filter { !$0.isEmpty }.map { part in
            var kept = [part[0]]
            for (index, rib) in part.enumerated().dropFirst() {
                let last = kept[kept.count - 1]
                let step = max((rib.left - last.left).length, (rib.right - last.right).length)
                if step > 2 * layout.unit || index == part.count - 1 { kept.append(rib) }
            }
            return kept
        }
    }
}
