import Geometry
import Settings
import Support
import Tracks
import World

extension PlacedCar {
    /// The camera starts to see through a car this many metres from its box.
    private static let fadeDistance = 1.0

    /// Built afresh from the model as loaded, never from an earlier frame, so one bad heading leaves no trace.
    init(_ pose: VehicleState, shape: CarShape, on ground: Ground, rule: ScaleSettings, camera: Camera) {
        // A car that never moved and logs no heading is shown from three quarters, where it reads best as a car.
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

    /// The rectangle around those corners of its box that are before a camera.
    func bounds(seenBy camera: Camera) -> Rect? {
        Rect(around: shape.bounds.corners.compactMap { camera.flatPoint(of: worldFromModel * $0) })
    }
}

extension CarShape {
    /// The metres of its width or its height, whichever is more, as seen along a line of sight in the world.
    fileprivate func extent(along sight: Vector3, turned worldFromBody: Rotation) -> Double {
        let across = Vector3((Angle.bearing(of: sight.xy) + .degrees(90)).direction, 0)
        return [across, across.cross(sight.normalized)].reduce(0) { extent, direction in
            let reaches = outline.map((worldFromBody.inverse * direction).dot)
            return max(extent, (reaches.max() ?? 0) - (reaches.min() ?? 0))
        }
    }
}

extension ScaleSettings {
    /// How far a car's tyres have rolled, in its model's metres.
    package func rolled(by car: PlacedCar) -> Double {
        // Larger wheels turn more slowly. But dividing by a scale that changes would spin those of a parked car.
        car.pose.odometer / (rule == .distance && min == max ? car.scale : 1)
    }

    /// The factor that a car is drawn at. `distance` is over the ground; `range` is along the line of sight.
    /// `carLength` is the metres that `scale.measure` takes.
    package func scale(distance: Double, range: Double? = nil, carLength: Double, camera: Camera) -> Double {
        switch rule {
        case .life: return 1
        case .distance: return distance > 0 ? (reference / distance).clamped(to: min...max) : max
        case .legible:
            // Taken as if seen in the picture's middle, so that the size holds as the camera turns.
            let onScreen = camera.lens.focal.x * carLength / Swift.max(range ?? distance, 0.01)
            return onScreen > 0 ? Swift.max(1, pixels * camera.pixelScale / onScreen) : 1
        }
    }
}
