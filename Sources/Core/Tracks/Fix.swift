import Geometry
import Support

/// One reading of a receiver. Setting a field to NaN or infinity leaves it nil.
package struct Fix: Equatable, Sendable {
    package var time: Instant
    package var coordinate: Coordinate
    /// The altitude in metres, in whichever vertical datum the log uses.
    @CompactNumber package var altitude: Double?
    /// The direction in which the vehicle or device faces, clockwise from true north.
    @CompactAngle package var heading: Angle?
    /// The direction in which the vehicle or device faces, clockwise from magnetic north.
    @CompactAngle package var magneticHeading: Angle?
    /// The direction of travel, clockwise from true north.
    @CompactAngle package var course: Angle?
    /// The speed, in metres a second.
    @CompactNumber package var speed: Double?
    @CompactAngle package var pitch: Angle?
    @CompactAngle package var roll: Angle?
    /// The position's reported accuracy, in metres. A negative value marks the position as invalid.
    @CompactNumber package var accuracy: Double?
    /// The heading's reported accuracy. A negative value marks the heading as invalid.
    @CompactAngle package var headingAccuracy: Angle?
    /// The index of the row that contains this fix's channel values. It is used only while a log is being read, and is
    /// `noRow` at other times.
    package var row = noRow

    package static let noRow: Int32 = -1

    package init(time: Instant, coordinate: Coordinate) { (self.time, self.coordinate) = (time, coordinate) }
}

extension Fix {
    /// The optional fields that are set, with the names that a log uses. Units are metres, metres a second and degrees.
    package var details: [(name: String, value: Double)] {
        let all = [
            ("altitude", altitude), ("heading", heading?.degrees), ("magnetic_heading", magneticHeading?.degrees),
            ("course", course?.degrees), ("speed", speed), ("pitch", pitch?.degrees), ("roll", roll?.degrees),
            ("accuracy", accuracy), ("heading_accuracy", headingAccuracy?.degrees),
        ]
        return all.compactMap { name, value in value.map { (name, $0) } }
    }

    /// The position and the details as text. Nine decimals of a degree are a tenth of a millimetre.
    package var spelledFields: [(key: String, value: String)] {
        [("latitude", coordinate.latitude.trimmed(places: 9)), ("longitude", coordinate.longitude.trimmed(places: 9))]
            + details.map { ($0, $1.trimmed(places: 4)) }
    }
}

/// An optional number in 4 bytes rather than 16, so that a million fixes take 64 MB.
@propertyWrapper
package struct CompactNumber: Equatable, Sendable {
    private var stored = Float.nan

    package init() {}

    package var wrappedValue: Double? {
        get { stored.isFinite ? Double(stored) : nil }
        set { stored = newValue.map(Float.init) ?? .nan }
    }

    package static func == (a: CompactNumber, b: CompactNumber) -> Bool { a.wrappedValue == b.wrappedValue }
}

/// An optional angle stored in 4 bytes, with a precision of 0.00002°.
@propertyWrapper
package struct CompactAngle: Equatable, Sendable {
    @CompactNumber private var degrees: Double?

    package init() {}

    package var wrappedValue: Angle? {
        get { degrees.map(Angle.degrees) }
        set { degrees = newValue?.degrees }
    }
}
