import Geometry
import World

/// About how far away the drawn things are: each car as its box, and shadows and trails as the ground that they lie on.
package struct DrawnDepth: Equatable, Sendable {
    private struct Solid: Equatable, Sendable {
        /// Takes a direction in the world to the model's axes and units.
        let modelFromWorld: Matrix3
        /// Where the camera is in those, and the box.
        let eye: Vector3
        let bounds: Box
        /// Its unit direction from the camera and its metres a second, along the world's axes.
        let direction: Vector3
        let velocity: Vector3
    }

    private var solids: [Solid] = []
    private var grounds: [Ground] = []

    package init() {}

    /// `worldFromModel` may turn, move and scale evenly. `velocity` is that of the real car which the footage may show there.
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

    /// The velocity of the car that lies most nearly along a unit ray.
    func velocity(along ray: Vector3) -> Vector3 {
        solids.max { $0.direction.dot(ray) < $1.direction.dot(ray) }?.velocity ?? .zero
    }

    /// The metres along a unit ray to the nearest thing. A box counts as met when the ray passes within `blur` radians of it.
    func distance(along ray: Vector3, blur: Double) -> Double {
        var nearest = Double.infinity
        for solid in solids {
            let (way, slack) = (ray * solid.modelFromWorld, blur * (solid.bounds.centre - solid.eye).length)
            var (entry, exit) = (0.0, Double.infinity)
            func clip(_ eye: Double, _ way: Double, _ low: Double, _ high: Double) {
                let (one, other) = ((low - slack - eye) / way, (high + slack - eye) / way)
                (entry, exit) = (max(entry, min(one, other)), min(exit, max(one, other)))
            }
            clip(solid.eye.x, way.x, solid.bounds.low.x, solid.bounds.high.x)
            clip(solid.eye.y, way.y, solid.bounds.low.y, solid.bounds.high.y)
            clip(solid.eye.z, way.z, solid.bounds.low.z, solid.bounds.high.z)
            if entry <= exit { nearest = min(nearest, entry + slack / way.length) }
        }
        // The ground is known only near what lies on it, so the spot that lies most nearly this way is taken.
        guard let ground = grounds.max(by: { $0.point.normalized.dot(ray) < $1.point.normalized.dot(ray) }) else {
            return max(min(nearest, 1e6), 0.1)
        }
        let (reach, descent) = (ground.point.length, ray.dot(ground.normal))
        let onGround = descent < 0 ? max(ground.point.dot(ground.normal) / descent, reach / 2) : .infinity
        return max(nearest.isFinite ? min(nearest, onGround) : min(onGround, 1.3 * reach), 0.1)
    }
}
