import Geometry
import Support

/// The positions of the rider and the drivers on the map at one time. The methods' `unit` parameter is a scale factor
/// for sizes, and is 1 in a picture with 1080 rows.
package struct MapState: Equatable, Sendable {
    package struct Rider: Equatable, Sendable {
        package let coordinate: Coordinate
        /// The accuracy of the position, in metres.
        package let accuracy: Double?
        package let heading: Angle
        package let fieldOfView: Angle
        /// Whether the position comes from `rider.position`. If so, it is drawn as a bullseye that can be dragged in
        /// the window.
        package let isMovable: Bool
    }

    package struct Pin: Equatable, Sendable {
        package let name: String
        package let label: String
        package let color: Color
        package let coordinate: Coordinate
        /// The driver's distance from the rider in metres, or nil while the rider has no fix.
        package let distance: Double?
        /// The speed, in metres a second.
        package let speed: Double

        /// The radius of the pin's head, and the height of the head's centre above the pin's tip, in multiples of
        /// `Layout.unit`. The tip marks the driver's position.
        static let headRadius = 12.0
        static let headHeight = 23.0
    }

    /// The radius of the rider's bullseye, in multiples of `Layout.unit`.
    static let bullseyeRadius = 12.0

    package let rider: Rider?
    /// One pin for each shown driver that has a fix, in drawing order.
    package let pins: [Pin]

    /// The topmost pin under a pixel.
    package func pin(at pixel: Vector2, in view: MapView, unit: Double) -> Pin? {
        pins.last { pin in
            let offset = (pixel - view.pixel(of: pin.coordinate)) / unit
            return abs(offset.x) <= Pin.headRadius && (-Pin.headHeight - Pin.headRadius...2).contains(offset.y)
        }
    }

    package func isRider(at pixel: Vector2, in view: MapView, unit: Double) -> Bool {
        rider.map { (pixel - view.pixel(of: $0.coordinate)).length <= (Self.bullseyeRadius + 2) * unit } ?? false
    }

    package var places: [Coordinate] { (rider.map { [$0.coordinate] } ?? []) + pins.map(\.coordinate) }
}
