import Foundation
import Geometry
import Support
import Tracks

/// One reading of a GPS receiver. Angles are in degrees, and directions run clockwise from true north.
///
/// A negative heading, course or speed means that it is unknown, as it does in Core Location.
public struct LocationFix: Equatable, Sendable {
    /// When the position was measured.
    public var time: Date
    /// The latitude and longitude are on the WGS 84 datum.
    public var latitude: Double
    public var longitude: Double
    /// The altitude, in metres.
    public var altitude: Double?
    /// The direction in which the vehicle or the device faces.
    public var heading: Double?
    /// The direction of travel.
    public var course: Double?
    /// The speed, in metres a second.
    public var speed: Double?
    /// The position's reported accuracy, in metres. A negative value marks the position as invalid.
    public var accuracy: Double?
    /// The pitch is positive when the nose is up, and the roll is positive when the right side is down. Only a
    /// replay's camera uses them.
    public var pitch: Double?
    public var roll: Double?

    public init(
        time: Date, latitude: Double, longitude: Double, altitude: Double? = nil, heading: Double? = nil,
        course: Double? = nil, speed: Double? = nil, accuracy: Double? = nil, pitch: Double? = nil, roll: Double? = nil
    ) {
        (self.time, self.latitude, self.longitude, self.altitude) = (time, latitude, longitude, altitude)
        (self.heading, self.course, self.speed, self.accuracy) = (heading, course, speed, accuracy)
        (self.pitch, self.roll) = (pitch, roll)
    }
}

extension Instant {
    package init(_ date: Date) { self.init(unixSeconds: date.timeIntervalSince1970) }
}

extension Fix {
    /// Returns nil if the time is not a number, or if the position is not on Earth.
    package init?(_ given: LocationFix) {
        guard given.time.timeIntervalSince1970.isFinite,
            let coordinate = Coordinate(latitude: given.latitude, longitude: given.longitude)
        else { return nil }
        func known(_ value: Double?) -> Double? { value.flatMap { $0 >= 0 ? $0 : nil } }
        self.init(time: Instant(given.time), coordinate: coordinate)
        (altitude, speed) = (given.altitude, known(given.speed))
        (heading, course) = (known(given.heading).map(Angle.degrees), known(given.course).map(Angle.degrees))
        (pitch, roll) = (given.pitch.map(Angle.degrees), given.roll.map(Angle.degrees))
        // No receiver is exact. Android reports an accuracy of 0 when it has none.
        accuracy = given.accuracy == 0 ? nil : given.accuracy
    }
}
