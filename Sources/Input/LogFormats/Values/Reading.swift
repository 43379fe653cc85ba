import Geometry
import Support
import Tracks

/// A fix as it was read from a log, before validation. A missing coordinate is NaN.
struct Reading {
    var time: Instant?
    /// When a live session received the fix. Only a recording has it.
    var arrival: Instant?
    var latitude = Double.nan
    var longitude = Double.nan
    /// Whether the receiver says that it has no fix.
    var isVoid = false
    /// The surface from which the altitude is measured, if the log gives it.
    var datum: HeightDatum?
    /// The height of sea level above the ellipsoid at this position, in metres, if the log gives it.
    @CompactNumber var geoidHeight: Double?
    /// Stores the optional fields. The time and the coordinate of this `Fix` are unused.
    private var details = Self.blank

    /// The row in which `ChannelCollector` stores this reading's channel values.
    var row: Int32 {
        get { details.row }
        set { details.row = newValue }
    }

    /// Sets a field to a value in degrees, metres or metres a second. A nil value leaves the field unchanged.
    mutating func set(_ field: LogField, _ value: Double?) {
        guard let value else { return }
        switch field {
        case .latitude: latitude = value
        case .longitude: longitude = value
        case .altitude: details.altitude = value
        case .heading: details.heading = .degrees(value)
        case .magneticHeading: details.magneticHeading = .degrees(value)
        case .course: details.course = .degrees(value)
        case .speed: details.speed = value < 0 ? nil : value
        case .pitch: details.pitch = .degrees(value)
        case .roll: details.roll = .degrees(value)
        case .accuracy: details.accuracy = value == 0 ? nil : value
        case .headingAccuracy: details.headingAccuracy = .degrees(value)
        default: break
        }
    }

    /// Sets the speed and the course from a velocity in metres a second. The course is not set if the receiver hardly
    /// moves.
    mutating func setVelocity(east: Double, north: Double) {
        let velocity = Vector2(east, north)
        // Ignore a zero velocity, because some apps write zero in every record.
        guard velocity.length > 0 else { return }
        set(.speed, velocity.length)
        if velocity.length > 0.2 { set(.course, Angle.bearing(of: velocity).positive.degrees) }
    }

    /// Parses `text`, and stores the value in the field that `meaning` names.
    mutating func set(_ meaning: FieldName.Meaning, text: Bytes) {
        if meaning.field == .altitude { datum = meaning.datum }
        switch meaning.field {
        case .status: isVoid = isVoid || text.saysNoFix
        case .latitude, .longitude: set(meaning.field, text.degrees.map { $0 * (meaning.factor ?? 1) })
        default: set(meaning.field, text.number.map { $0 * (meaning.factor ?? 1) })
        }
    }

    /// The reason why the reading has no usable position, or nil if its position is usable.
    var flaw: DropReason? {
        if isVoid { return .void }
        if latitude.isNaN || longitude.isNaN || (latitude == -1 && longitude == -1) { return .noPosition }
        if latitude == 0, longitude == 0 { return .zero }
        return abs(latitude) <= 90 && abs(longitude) <= 180 ? nil : .outOfRange
    }

    func fix(at time: Instant) -> Fix? {
        guard flaw == nil, let coordinate = Coordinate(latitude: latitude, longitude: longitude) else { return nil }
        var fix = details
        (fix.time, fix.coordinate) = (time, coordinate)
        return fix
    }

    private static let blank = Fix(time: .epoch, coordinate: Coordinate(earthCentred: Vector3(1, 0, 0)))
}

extension Reading {
    init(_ fix: Fix) {
        (time, latitude, longitude, details) = (fix.time, fix.coordinate.latitude, fix.coordinate.longitude, fix)
    }
}

extension Bytes {
    /// Whether this text, read as a receiver's status, means that there is no fix.
    var saysNoFix: Bool {
        if let number { return number == 0 }
        guard "nNvViIfF".utf8.contains(self[0]) else { return false }
        return ["none", "nofix", "no", "n", "v", "void", "invalid", "false"].contains(string.simplified)
    }
}
