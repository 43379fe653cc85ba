import CScenery
import Geometry
import World

/// The approximate depth of what is drawn. Each car is approximated by its bounding box. Shadows and trails have the
/// depth of the ground under them.
package struct DrawnDepth: Equatable, Sendable {
    private struct Solid: Equatable, Sendable {
        /// Converts a direction from the world's axes to the model's axes and units.
        let modelFromWorld: Matrix3
        /// The camera's position and the car's box, in the model's axes.
        let eye: Vector3
        let bounds: Box
        /// The car's unit direction from the camera, and its velocity in metres a second, along the world's axes.
        let direction: Vector3
        let velocity: Vector3
    }

    private var solids: [Solid] = []
    private var grounds: [Ground] = []

    package init() {}

    /// Adds a car. `worldFromModel` may rotate, translate and scale uniformly; a rolling shutter's slight shear is
    /// ignored. `velocity` is the velocity of the real car that the footage may show in the same place.
    package mutating func add(_ bounds: Box, worldFromModel: Transform, velocity: Vector3) {
        let axes =
            Matrix3(worldFromModel.x, worldFromModel.y, worldFromModel.z).transposed
            * (1 / worldFromModel.x.dot(worldFromModel.x))
        solids.append(
            Solid(
                modelFromWorld: axes, eye: -worldFromModel.origin * axes, bounds: bounds,
                direction: worldFromModel.origin.normalized, velocity: velocity))
    }

    package mutating func add(_ ground: Ground) { grounds.append(ground) }

    /// Returns the velocity of the car whose direction from the camera is closest to `ray`, which is a unit vector.
    func velocity(along ray: Vector3) -> Vector3 {
        solids.max { $0.direction.dot(ray) < $1.direction.dot(ray) }?.velocity ?? .zero
    }

    /// The distance in metres along a unit ray to the nearest drawn thing. A ray hits a box if it passes within
    /// `tolerance` radians of the box.
    func distance(along ray: Vector3, tolerance: Double) -> Double {
        let options = sceneryOptions
        var nearest = Double.infinity
        for solid in solids {
            // Intersect the ray with the box by the slab method, after enlarging the box by a margin.
            let (direction, margin) = (ray * solid.modelFromWorld, tolerance * (solid.bounds.centre - solid.eye).length)
            var (entry, exit) = (0.0, Double.infinity)
            func clip(_ eye: Double, _ direction: Double, _ low: Double, _ high: Double) {
                let (one, other) = ((low - margin - eye) / direction, (high + margin - eye) / direction)
                (entry, exit) = (max(entry, min(one, other)), min(exit, max(one, other)))
            }
            clip(solid.eye.x, direction.x, solid.bounds.low.x, solid.bounds.high.x)
            clip(solid.eye.y, direction.y, solid.bounds.low.y, solid.bounds.high.y)
            clip(solid.eye.z, direction.z, solid.bounds.low.z, solid.bounds.high.z)
            if entry <= exit { nearest = min(nearest, entry + margin / direction.length) }
        }
        // The ground is known only at a few points. Use the tangent plane at the known point that is closest to the
        // ray.
        guard let ground = grounds.max(by: { $0.point.normalized.dot(ray) < $1.point.normalized.dot(ray) }) else {
            return max(min(nearest, options.farthestDrawnDepth), options.nearestDrawnDepth)
        }
        let (range, descent) = (ground.point.length, ray.dot(ground.normal))
        let toPlane: Double = descent < 0 ? ground.point.dot(ground.normal) / descent : .infinity
        let toGround = max(toPlane, options.nearestGroundFactor * range)
        let limit = nearest.isFinite ? nearest : options.farthestGroundFactor * range
        return max(min(toGround, limit), options.nearestDrawnDepth)
    }
}
