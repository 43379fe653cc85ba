import Geometry
import Settings
import Support

/// Where a car stands, how it is turned, and how large it is drawn.
package struct Stance: Equatable, Sendable {
    /// The point on the ground under the car's centre, in the world's axes.
    package let ground: Vector3
    package let attitude: Attitude
    package let scale: Double

    package init(ground: Vector3, attitude: Attitude, scale: Double) {
        (self.ground, self.attitude, self.scale) = (ground, attitude, scale)
    }

    package init(heading: Angle?, shape: CarShape, on ground: Ground, rule: ScaleSettings, camera: Camera) {
        // A car that never moves and logs no heading is shown in three-quarter view, where it is easiest to recognise.
        let attitude = ground.attitude(heading: heading ?? .bearing(of: ground.point.xy) + .degrees(135))
        let extent =
            rule.measure == .seen ? shape.extent(along: ground.point, turned: attitude.worldFromBody) : shape.length
        let scale = rule.scale(
            distance: ground.point.xy.length, range: ground.point.length, carLength: extent, camera: camera)
        self.init(ground: ground.point, attitude: attitude, scale: scale)
    }

    /// The transform for a car that is modelled in metres, in glTF's axes, with its origin on the ground under its
    /// centre.
    package var worldFromNode: Transform {
        .translate(ground) * .rotate(attitude.worldFromBody * Rotation.nodeFromBody.inverse) * .scale(scale)
    }
}

extension Rotation {
    /// The rotation from body axes to glTF's axes, in which an object faces along z, with y up and x to its left.
    package static let nodeFromBody = Rotation(x: .unitZ, y: -.unitX, z: -.unitY)
}

extension CarShape {
    /// Returns the larger of the car's apparent width and height along a line of sight in the world, in metres.
    fileprivate func extent(along sight: Vector3, turned worldFromBody: Rotation) -> Double {
        let across = Vector3((Angle.bearing(of: sight.xy) + .degrees(90)).direction, 0)
        return [across, across.cross(sight.normalized)].reduce(0) { extent, direction in
            let reaches = outline.map((worldFromBody.inverse * direction).dot)
            return max(extent, (reaches.max() ?? 0) - (reaches.min() ?? 0))
        }
    }
}

extension ScaleSettings {
    /// Returns the scale factor at which a car is drawn. `distance` is horizontal, and `range` is along the line of
    /// sight. `carLength` is the size in metres that `scale.measure` selects.
    package func scale(distance: Double, range: Double? = nil, carLength: Double, camera: Camera) -> Double {
        switch rule {
        case .life: return 1
        case .distance: return distance > 0 ? (reference / distance).clamped(to: min...max) : max
        case .legible:
            // Measure the car as if it were at the centre of the picture, so that its size does not change as the
            // camera turns.
            let onScreen = camera.lens.focal.x * carLength / Swift.max(range ?? distance, 0.01)
            return onScreen > 0 ? Swift.max(1, pixels * camera.pixelScale / onScreen) : 1
        }
    }
}
