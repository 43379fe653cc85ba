/// Garmin's Training Center XML: the track points of activities and of courses.
enum TCXFormat: LogFormat {
    static let name = "tcx"

    static func matches(_ head: Bytes) -> Bool { XMLScanner.rootName(of: head)?.string == "TrainingCenterDatabase" }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        try XMLScanner.scan(input, with: Handler(collector), reportingTo: collector)
    }

    private final class Handler: XMLHandler {
        let resumeTags: [StaticString] = ["<Trackpoint"]
        private let collector: FixCollector
        private var point = XMLPoint()

        init(_ collector: FixCollector) { self.collector = collector }

        func start(_ name: Bytes, attributes: XMLScanner.Attributes) {
            if name == "Trackpoint" { point.begin() }
            if name == "Activity" || name == "Course" { collector.beginTrack() }
        }

        func end(_ name: Bytes, text: Bytes) throws {
            guard point.isOpen else { return }
            switch name {
            case "Trackpoint": try point.finish(into: collector)
            case "Time": point.take(time: text)
            case "LatitudeDegrees": point.reading.set(.latitude, text.number)
            case "LongitudeDegrees": point.reading.set(.longitude, text.number)
            case "AltitudeMeters": point.reading.set(.altitude, text.number)
            case "Speed": point.reading.set(.speed, text.number)
            default: break
            }
        }

        func interrupt() { point.isOpen = false }
    }
}
