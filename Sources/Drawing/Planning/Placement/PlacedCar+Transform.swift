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
        let stance = Stance(heading: pose.heading, shape: shape, on: ground, rule: rule, camera: camera)
        let (attitude, scale, worldFromBody) = (stance.attitude, stance.scale, stance.attitude.worldFromBody)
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

    package var stance: Stance { Stance(ground: ground, attitude: attitude, scale: scale) }

    /// Returns the car's bounding rectangle in a camera's picture. Corners of the car's box that are behind the camera
    /// are ignored.
    func bounds(seenBy camera: Camera) -> Rect? {
        Rect(around: shape.bounds.corners.compactMap { camera.flatPoint(of: worldFromModel * $0) })
    }
}

extension ScaleSettings {
    /// Returns the distance that a car's tyres have rolled, in metres at the model's own scale.
    package func rolled(by car: PlacedCar) -> Double {
        // An enlarged car's wheels turn more slowly, so the distance is divided by the scale. This is done only for a
        // constant scale, because a changing scale would spin the wheels of a parked car.
        car.pose.odometer / (rule == .distance && min == max ? car.scale : 1)
    }
}
