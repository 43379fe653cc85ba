import CurbsideAR
import Geometry
import Planning
import Tracks
import World

/// The position of one driver's car at one time. Angles are in degrees, clockwise from true north.
public struct Car: Equatable, Sendable {
    public let name: String
    /// The latitude and longitude are on the WGS 84 datum.
    public let latitude: Double
    public let longitude: Double
    /// The car's distance from the camera, in metres along the ground.
    public let distance: Double
    /// The direction from the camera to the car.
    public let bearing: Double
    /// The direction in which the car's nose points. It is nil when the car never moves and its log has no heading.
    public let heading: Double?
    /// The car's speed, in metres a second.
    public let speed: Double
    /// The factor by which the drawn car is enlarged. A scale of 1 is life size.
    public let scale: Double
    /// The pixel at which the ground under the car appears. The centre of the top left pixel is (0, 0). The value is
    /// nil when that point on the ground is behind the camera.
    public let pixel: SIMD2<Double>?
    /// Whether any part of the car is inside the picture.
    public let isInView: Bool
    /// The transform from the car's own axes to metres east, north and up of the camera. The car is modelled in metres
    /// and faces along z, with y up and x to its left. Its origin is on the ground under its centre.
    public let worldFromCar: Matrix4

    init?(_ driver: PlacedDriver) {
        guard let car = driver.car else { return nil }
        name = driver.name
        (latitude, longitude) = (car.pose.coordinate.latitude, car.pose.coordinate.longitude)
        (distance, bearing) = (car.distance, car.bearing.degrees)
        heading = car.pose.heading?.positive.degrees
        (speed, scale) = (car.pose.speed, car.scale)
        pixel = car.pixel.map { SIMD2($0.x, $0.y) }
        isInView = car.visibility == .visible
        worldFromCar = Matrix4(car.stance.worldFromNode)
    }
}
