import Geometry
import Support

/// Who is where on the map at one time. A `unit` is the pixels for each pixel of a picture with 1080 rows.
package struct MapState: Equatable, Sendable {
    package struct Rider: Equatable, Sendable {
        package let coordinate: Coordinate
        /// Metres.
        package let accuracy: Double?
        package let heading: Angle
        package let fieldOfView: Angle
        /// Placed by `rider.position`, so drawn as a bullseye that a window lets the user drag.
        package let isMovable: Bool
    }

    package struct Pin: Equatable, Sendable {
        package let name: String
        package let label: String
        package let color: Color
        package let coordinate: Coordinate
        /// Metres from the rider. Nil while the rider has no fix.
        package let distance: Double?
        /// Metres a second.
        package let speed: Double

        /// Sizes here are in `Layout.unit`s. The pin's point is on the driver's place, and its head above.
        static let headRadius = 12.0
        static let headHeight = 23.0
    }

    /// Sizes here are in `Layout.unit`s.
    static let bullseyeRadius = 12.0

    package let rider: Rider?
    /// One for each shown driver that has a fix, in the order in which they are drawn.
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
