import Geometry
import Settings
import Support
import Tracks
import World

extension PlacedCar {
    /// A car starts to fade when the camera comes within this many metres of its bounding box.
    private static let fadeDistance = 1.0

    /// The transform is built from the loaded model and never from an earlier frame, so one bad heading does not affect
    /// later frames.
    init(_ pose: VehicleState, shape: CarShape, on ground: Ground, rule: ScaleSettings, camera: Camera) {
        // A car that never moves and logs no heading is shown in three-quarter view, where it is easiest to recognise.
        let heading = pose.heading ?? .bearing(of: ground.point.xy) + .degrees(135)
        let attitude = ground.attitude(heading: heading)
        let worldFromBody = attitude.worldFromBody
        let extent = rule.measure == .seen ? shape.extent(along: ground.point, turned: worldFromBody) : shape.length
        let scale = rule.scale(
            distance: ground.point.xy.length, range: ground.point.length, carLength: extent, camera: camera)
        let position = ground.point + worldFromBody * Vector3(0, 0, -scale * shape.height / 2)
        let pivot = shape.bounds.centre
        let worldFromModel: Transform =
            .translate(position) * .rotate(worldFromBody) * .scale(scale) * .translate(-pivot)

        let cameraInModel = worldFromBody.inverse * -position / scale + pivot
        let pixel = camera.pixel(of: ground.point)
        self.init(
            pose: pose, shape: shape, ground: ground.point, attitude: attitude, scale: scale,
            worldFromModel: worldFromModel, pixel: pixel,
            visibility: pixel == nil ? .behind : .offscreen,
            fade: (shape.bounds.distance(to: cameraInModel) * scale).smoothStep(from: 0, to: Self.fadeDistance))
        if bounds(seenBy: camera)?.overlaps(Rect(camera.size)) == true { visibility = .visible }
    }

    /// Returns the car's bounding rectangle in a camera's picture. Corners of the car's box that are behind the camera
    /// are ignored.
    func bounds(seenBy camera: Camera) -> Rect? {
        Rect(around: shape.bounds.corners.compactMap { camera.flatPoint(of: worldFromModel * $0) })
    }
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
    /// Returns the distance that a car's tyres have rolled, in metres at the model's own scale.
    package func rolled(by car: PlacedCar) -> Double {
        // An enlarged car's wheels turn more slowly, so the distance is divided by the scale. This is done only for a
        // constant scale, because a changing scale would spin the wheels of a parked car.
        car.pose.odometer / (rule == .distance && min == max ? car.scale : 1)
    }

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
