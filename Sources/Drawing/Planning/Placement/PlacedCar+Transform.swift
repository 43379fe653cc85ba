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
        let scale = rule.scale(
            distance: ground.point.xy.length, range: ground.point.length, carLength: shape.length, camera: camera)
        let position = ground.point + worldFromBody * Vector3(0, 0, -scale * shape.height / 2)
        let pivot = shape.bounds.centre
        let worldFromModel: Transform =
            .translate(position) * .rotate(worldFromBody) * .scale(scale) * .translate(-pivot)

        let cameraInModel = worldFromBody.inverse * -position / scale + pivot
        let pixel = camera.pixel(of: ground.point)
        let corners = shape.bounds.corners.map { worldFromModel * $0 }
        self.init(
            pose: pose, shape: shape, ground: ground.point, attitude: attitude, scale: scale,
            worldFromModel: worldFromModel, pixel: pixel,
            visibility: camera.sees(boxWith: corners) ? .visible : pixel == nil ? .behind : .offscreen,
            fade: (shape.bounds.distance(to: cameraInModel) * scale).smoothStep(from: 0, to: Self.fadeDistance))
    }
}

extension Camera {
    /// Whether any part of a box may be in the picture.
    fileprivate func sees(boxWith corners: [Vector3]) -> Bool {
        let pixels = corners.compactMap(pixel(of:)).map { Vector3($0, 0) }
        guard let extent = Box(around: pixels) else { return false }
        return extent.high.x >= -0.5 && extent.low.x <= Double(size.width) - 0.5 && extent.high.y >= -0.5
            && extent.low.y <= Double(size.height) - 0.5
    }
}

extension ScaleSettings {
    /// The factor that a car is drawn at. `distance` is over the ground; `range` is along the line of sight.
    package func scale(distance: Double, range: Double? = nil, carLength: Double, camera: Camera) -> Double {
        switch rule {
        case .life: return 1
        case .distance: return distance > 0 ? (reference / distance).clamped(to: min...max) : max
        case .legible:
            // Taken as if seen side-on in the picture's middle, so that the size holds as the car or camera turns.
            let onScreen = camera.lens.focal.x * carLength / Swift.max(range ?? distance, 0.01)
            return onScreen > 0 ? Swift.max(1, pixels * camera.pixelScale / onScreen) : 1
        }
    }
}
