import CPictures
import Foundation
import Geometry
import Support

/// The metadata from a video's container or from a photograph's EXIF tags.
package struct VideoTags: Equatable, Sendable {
    /// How to interpret `creationTime`: which moment of the recording it marks, and in which time zone.
    package enum Clock: Sendable {
        /// The time of the first frame, in a known time zone.
        case start
        /// The time at which the recording ended, in UTC. Android phones write this.
        case end
        /// The time of the first frame on the camera's clock, in an unknown zone. It is stored as if it were UTC.
        case local
        /// The meaning is not known. Depending on the camera, the time marks the recording's start or its end, and is
        /// in UTC or in local time.
        case unknown
    }

    package var creationTime: Instant?
    package var clock = Clock.unknown
    package var position: Coordinate?
    /// The altitude in metres.
    package var altitude: Double?
    /// The compass direction that the camera faced.
    package var heading: Angle?
    package var isHeadingMagnetic = false
    /// The horizontal field of view of the upright picture.
    package var fieldOfView: Angle?
    /// The camera's maker and model.
    package var camera: String?
    /// The frame rate at which slow motion or a time-lapse was filmed, in frames a second.
    package var captureRate: Double?

    package init() {}

    init(metadata: [String: String], size: PixelSize) {
        let apple = "com.apple.quicktime."
        if let start = metadata[apple + "creationdate"].flatMap(Instant.init(iso8601:)) {
            (creationTime, clock) = (start, .start)
        } else if let time = metadata["creation_time"].flatMap(Instant.init(iso8601:)), time.date.year > 1970 {
            // Android's recorder names its video track "VideoHandle", even if the phone adds no Android tags.
            let isAndroid =
                metadata["handler_name"] == "VideoHandle" || metadata.keys.contains { $0.contains(".android.") }
            (creationTime, clock) = (time, isAndroid ? .end : .unknown)
        }
        // The location is in ISO 6709 form, such as "+51.5334-000.1255+026.756/".
        let place = metadata[apple + "location.iso6709"] ?? metadata["location"] ?? ""
        let numbers = place.replacingOccurrences(of: "+", with: " ").replacingOccurrences(of: "-", with: " -")
            .split { $0 == " " || $0 == "/" }.compactMap { Double($0) }
        if numbers.count >= 2 { setPlace(numbers[0], numbers[1], altitude: numbers.count > 2 ? numbers[2] : .nan) }
        setLens(metadata[apple + "camera.focal_length.35mm_equivalent"].flatMap { Double($0) } ?? .nan, size: size)
        setCamera(["make", "model"].compactMap { metadata[apple + $0] ?? metadata[$0] })
        captureRate = metadata["com.android.capture.fps"].flatMap { Double($0) }.flatMap {
            $0 > 0 && $0 < 1e6 ? $0 : nil
        }
    }

    init(exif: PixExif, size: PixelSize) {
        if let time = exif.instant { (creationTime, clock) = time }
        setPlace(exif.latitude, exif.longitude, altitude: exif.altitude)
        if (0...360).contains(exif.direction) {
            (heading, isHeadingMagnetic) = (.degrees(exif.direction), exif.is_direction_magnetic)
        }
        setLens(exif.focal_length_35mm, size: size)
        setCamera([text(of: exif.make), text(of: exif.model)])
    }

    private mutating func setPlace(_ latitude: Double, _ longitude: Double, altitude: Double) {
        guard latitude != 0 || longitude != 0 else { return }
        position = Coordinate(latitude: latitude, longitude: longitude)
        if position != nil, abs(altitude) < 1e5 { self.altitude = altitude }
    }

    /// Sets the field of view from a 35 mm equivalent focal length. That is the focal length that would give the same
    /// diagonal field of view on a frame of 36 by 24 mm.
    private mutating func setLens(_ equivalentMillimetres: Double, size: PixelSize) {
        guard (5...5000).contains(equivalentMillimetres) else { return }
        let width = hypot(36, 24) * Double(size.width) / hypot(Double(size.width), Double(size.height))
        fieldOfView = .radians(2 * atan(width / 2 / equivalentMillimetres))
    }

    private mutating func setCamera(_ words: [String]) {
        let name = words.filter { !$0.isEmpty }.joined(separator: " ")
        camera = name.isEmpty ? nil : name
    }

    var summary: [String] {
        let meanings: [Clock: String] = [.start: " (its start)", .end: " (its end)", .local: " (no zone is given)"]
        return [
            "created: " + (creationTime.map { "\($0)\(meanings[clock] ?? "")" } ?? "not recorded"),
            camera.map { "camera: \($0)" },
            position.map { "position: \($0.latitude.trimmed()), \($0.longitude.trimmed())" },
            heading.map { "facing: \($0.degrees.trimmed(places: 1))°\(isHeadingMagnetic ? " magnetic" : "")" },
            fieldOfView.map { "field of view: \($0.degrees.trimmed(places: 1))°" },
            captureRate.map { "filmed at \($0.trimmed(places: 2)) frames a second" },
        ].compactMap { $0 }
    }
}

extension PixExif {
    /// When the picture was taken. If the tags have no time zone but do have a GPS time, the zone is inferred from the
    /// difference between the camera's time and the GPS time.
    var instant: (Instant, VideoTags.Clock)? {
        func parse(_ date: Substring, _ rest: String) -> Instant? {
            Instant(iso8601: date.replacingOccurrences(of: ":", with: "-") + rest)
        }
        let midnight = parse(text(of: gps_date)[...], "T00:00")
        let received = (0..<86401).contains(gps_seconds) ? midnight.map { $0 + .seconds(gps_seconds) } : nil
        let (written, fraction) = (text(of: time), text(of: subseconds).prefix(while: \.isNumber))
        let clock = written.dropFirst(10) + (fraction.isEmpty ? "" : "." + fraction)
        guard let local = parse(written.prefix(10), String(clock)) else { return received.map { ($0, .start) } }
        if !text(of: zone).isEmpty, let zoned = parse(written.prefix(10), clock + text(of: zone)) {
            return (zoned, .start)
        }
        guard let received, abs((local - received).seconds) < 15 * 3600 else { return (local, .local) }
        return (local - .seconds(((local - received).seconds / 900).rounded() * 900), .start)
    }
}

/// The text in a C array of characters.
private func text<Characters>(of characters: Characters) -> String {
    withUnsafeBytes(of: characters) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
        .trimmingCharacters(in: .whitespaces)
}
