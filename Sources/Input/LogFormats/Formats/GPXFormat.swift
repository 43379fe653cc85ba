/// GPX 1.0 and 1.1. Only track points are read. Waypoints, routes and metadata are ignored, because their times are not
/// part of the track.
enum GPXFormat: LogFormat {
    static let name = "gpx"

    static func matches(_ head: Bytes) -> Bool { XMLScanner.rootName(of: head).map { $0 == "gpx" } ?? false }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        // Apps write speeds in the extension elements, in various units.
        collector.isSpeedUnitAssumed = true
        try XMLScanner.scan(input, with: Handler(collector), reportingTo: collector)
    }

    private final class Handler: XMLHandler {
        let resumeTags: [StaticString] = ["<trkpt"]
        private let collector: FixCollector
        @exclusivity(unchecked) private var point = XMLPoint()
        private var names = FieldNames()

        init(_ collector: FixCollector) { self.collector = collector }

        func start(_ name: Bytes, attributes: XMLScanner.Attributes) {
            switch name {
            case "trkpt":
                point.begin()
                point.reading.set(.latitude, attributes["lat"]?.number)
                point.reading.set(.longitude, attributes["lon"]?.number)
            case "trk":
                collector.beginTrack()
            case "wpt", "rtept":
                if point.number == 0 {
                    collector.adviceWhenEmpty = "it has waypoints or a route; export a recorded track"
                }
            default: break
            }
        }

        func end(_ name: Bytes, text: Bytes) throws {
            guard point.isOpen else { return }
            switch name {
            case "trkpt":
                collector.channels.endRow(of: &point.reading)
                try point.finish(into: collector)
            case "time": point.take(time: text)
            case "ele": point.reading.set(.altitude, text.number)
            case "geoidheight": (point.reading.datum, point.reading.geoidHeight) = (.seaLevel, text.number)
            default:
                if !text.isEmpty, let meaning = names.meaning(of: name), meaning.field.measure != .position {
                    point.reading.set(meaning, text: text)
                } else if collector.channels.keepsAll {
                    collector.channels.set(name.string, to: text.number)
                }
            }
        }

        func interrupt() { point.isOpen = false }
    }
}

/// The track point that an XML reader is currently reading.
struct XMLPoint {
    var reading = Reading()
    var isOpen = false
    /// The number of this point in the file, counted from 1.
    private(set) var number = 0
    private var time: [UInt8] = []

    mutating func begin() {
        (reading, isOpen) = (Reading(), true)
        number += 1
        time.removeAll(keepingCapacity: true)
    }

    /// Stores the point's time. Only the first time is kept, because an extension element may hold a second one.
    mutating func take(time text: Bytes) {
        if time.isEmpty { time.append(contentsOf: text.prefix(100).buffer) }
    }

    mutating func finish(into collector: FixCollector) throws {
        isOpen = false
        try time.withBytes { [reading, number] in try collector.add(reading, time: $0, place: "point \(number)") }
    }
}
