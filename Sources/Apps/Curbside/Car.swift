import Geometry
import Planning
import Tracks

/// Where one driver's car is at one time. Angles are degrees, clockwise from true north.
public struct Car: Equatable, Sendable {
    public let name: String
    /// WGS 84.
    public let latitude: Double
    public let longitude: Double
    /// Metres over the ground from the camera.
    public let distance: Double
    /// The direction from the camera to the car.
    public let bearing: Double
    /// Where its nose points. Nil when it never moves and its log has no heading.
    public let heading: Double?
    /// Metres a second.
    public let speed: Double
    /// 1 is life size.
    public let scale: Double
    /// The pixel of the ground under the car, from the centre of the top left pixel. Nil behind the camera.
    public let pixel: SIMD2<Double>?
    /// Whether any of it lies within the picture.
    public let isInView: Bool

    init?(_ driver: PlacedDriver) {
        guard let car = driver.car else { return nil }
        name = driver.name
        (latitude, longitude) = (car.pose.coordinate.latitude, car.pose.coordinate.longitude)
        (distance, bearing) = (car.distance, car.bearing.degrees)
        heading = car.pose.heading?.positive.degrees
        (speed, scale) = (car.pose.speed, car.scale)
        pixel = car.pixel.map { SIMD2($0.x, $0.y) }
        isInView = car.visibility == .visible
    }
}
