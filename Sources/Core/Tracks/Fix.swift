import Geometry
import Support

/// One reading of a receiver. Setting a field to NaN or infinity leaves it nil.
package struct Fix: Equatable, Sendable {
    package var time: Instant
    package var coordinate: Coordinate
    /// Metres, over whatever datum the log uses.
    @CompactNumber package var altitude: Double?
    /// Where the thing faces, from true north.
    @CompactAngle package var heading: Angle?
    /// Where the thing faces, from magnetic north.
    @CompactAngle package var magneticHeading: Angle?
    /// Where the thing moves.
    @CompactAngle package var course: Angle?
    /// Metres a second.
    @CompactNumber package var speed: Double?
    @CompactAngle package var pitch: Angle?
    @CompactAngle package var roll: Angle?
    /// Metres. Negative marks the position as invalid.
    @CompactNumber package var accuracy: Double?
    /// Negative marks the heading as invalid.
    @CompactAngle package var headingAccuracy: Angle?
    /// While a log is being read, the row that holds this fix's channels. Otherwise it is `noRow`.
    package var row = noRow

    package static let noRow: Int32 = -1

    package init(time: Instant, coordinate: Coordinate) { (self.time, self.coordinate) = (time, coordinate) }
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

/// An optional angle in 4 bytes, good to 0.00002°.
@propertyWrapper
package struct CompactAngle: Equatable, Sendable {
    @CompactNumber private var degrees: Double?

    package init() {}

    package var wrappedValue: Angle? {
        get { degrees.map(Angle.degrees) }
        set { degrees = newValue?.degrees }
    }
}
