/// A quantity that a log's column, key or element can contain. The raw value is the field's name, both in the canonical
/// CSV format and in the `columns` option.
enum LogField: String, CaseIterable {
    case time, date, latitude, longitude, altitude, heading, course, speed, pitch, roll, accuracy
    case headingAccuracy = "heading_accuracy"
    case magneticHeading = "magnetic_heading"
    case northSouth = "north_south"
    case eastWest = "east_west"
    /// Both coordinates in one cell, latitude first.
    case position
    /// The receiver's status, which says whether it has a fix.
    case status
    case role, driver
    /// Whether a drone's camera is filming.
    case recording
    case ax, ay, az, gx, gy, gz, mx, my, mz

    static let details: [LogField] = [
        .altitude, .heading, .course, .speed, .pitch, .roll, .accuracy, .headingAccuracy, .magneticHeading,
    ]

    var measure: Measure {
        switch self {
        case .time: .time
        case .latitude, .longitude: .position
        case .altitude, .accuracy: .length
        case .speed: .speed
        case .heading, .course, .pitch, .roll, .headingAccuracy, .magneticHeading: .angle
        case .ax, .ay, .az: .acceleration
        case .gx, .gy, .gz: .rotationRate
        case .date, .northSouth, .eastWest, .position, .status, .role, .driver, .recording, .mx, .my, .mz: .none
        }
    }

    /// The names that apps use for this field, in the form of `String.simplified`. The most trusted name comes first.
    var names: [String] { spellings.split(separator: " ").map(String.init) }

    private var spellings: String {
        let axis = rawValue.suffix(1)
        switch self {
        case .time:
            return """
                locationtimestampsince1970 gpstime fixtime time timestamp datetime utc utctime timeutc datetimeutc \
                utcdatetime timestamputc utctimestamp timeunix isotime unixtime unixtimestamp epoch epochtime timelong tst recordedat when \
                zeit uhrzeit zeitstempel heure hora tijd ora temps tiempo localtime timelocal datetimelocal devicetime \
                updatetime accelerometertimestampsince1970 loggingtime createdat ts t secondselapsed elapsedtime \
                elapsed seconds secs sec flytime
                """
        case .date: return "utcdate dateutc date datum fecha data localdate datelocal day"
        case .latitude: return "latitude lat latitudens positionlat breite breitengrad latitud latitudine breedtegraad"
        case .longitude:
            return """
                longitude lon lng long longitudeew positionlong longtitude lange laenge langengrad longitud \
                longitudine lengtegraad
                """
        case .altitude:
            return """
                altitude altmsl althae alt elevation ele absalt altitudeabovesealevel altitudeabovemeansealevel altitudemsl \
                enhancedaltitude altitudewgs84 hmsl heightmsl altitudeellipsoid altellipsoid ellipsoidalaltitude \
                ellipsoidalheight ellipsoidheight height elev hohe hoehe altitud relalt heightabovetakeoff
                """
        case .heading: return "gimbalheading gimbalyaw gbyaw heading trueheading compassheading compass yaw hdg"
        case .course: return "course bearing cog courseoverground direction gpsheading track dir richtung kurs"
        case .speed:
            return """
                speed groundspeed velocity sog speedoverground enhancedspeed speed2d hspeed horizontalspeed spd vel \
                gspd geschwindigkeit vitesse velocidad kph kmh mph
                """
        case .pitch: return "gimbalpitch gbpitch pitch"
        case .roll: return "gimbalroll gbroll roll"
        case .accuracy: return "accuracy horizontalaccuracy hacc eph acc genauigkeit horizontalegenauigkeit"
        case .headingAccuracy: return "headingaccuracy"
        case .magneticHeading: return "magneticheading magheading headingmagnetic"
        case .northSouth: return "ns northsouth latdir latitudedirection latref latituderef lathemisphere"
        case .eastWest: return "ew eastwest londir longitudedirection lonref longituderef lonhemisphere"
        case .position: return "latlon latlng latlong latitudelongitude position gps location coordinates"
        case .status: return "fix fixtype valid fixquality fixstatus"
        case .role: return "role"
        case .driver: return "driver"
        case .recording: return "isvideo cameraisvideo"
        case .ax, .ay, .az:
            return ["a", "acc", "accel", "acceleration", "accelerometer", "accelerometeracceleration", "gf", ""]
                .map { $0 + axis }.joined(separator: " ")
        case .gx, .gy, .gz:
            return ["g", "gyr", "gyro", "gyroscope", "gyrorotation", "rotationrate", "w"].map { $0 + axis }
                .joined(separator: " ")
        case .mx, .my, .mz:
            return ["m", "mag", "magnetometer", "magneticfield", "b"].map { $0 + axis }.joined(separator: " ")
        }
    }
}
