import Support

/// The location history that Google Maps exports from a phone: `Timeline.json`, or `location-history.json` on iOS.
enum TimelineFormat: LogFormat {
    static let name = "timeline"

    static func matches(_ head: Bytes) -> Bool {
        let marks: [StaticString] = [
            "\"semanticSegments\"", "\"rawSignals\"", "\"timelinePath\"", "\"topCandidate\"",
        ]
        return "{[".utf8.contains(head.trimmed[0]) && marks.contains(where: head.prefix(4096).contains)
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        collector.adviceWhenEmpty = "this location history lists only places that were visited, so use another log"
        var (signals, path) = ([Reading](), [Reading]())
        func keep(_ reading: Reading, in readings: inout [Reading], of record: JSON) throws {
            guard readings.count < LogLimits.samples else { throw LogLimits.tooMany }
            guard reading.time != nil else { return collector.dropped.add(.badTime, example: record.text.excerpt) }
            readings.append(reading)
        }
        func time(_ value: JSON?) throws -> Instant? { try value?.withUnescaped { try collector.times.instant($0) } }
        try input.whole().withBytes { text in
            for document in try JSON.documents(in: text, reportingTo: collector) {
                for segment in (document["semanticSegments"] ?? document).children {
                    guard let points = segment["timelinePath"] else { continue }
                    let start = try time(segment["startTime"])
                    for point in points.children where point.isComplete {
                        var reading = reading(at: point["point"])
                        let minutes = point["durationMinutesOffsetFromStartTime"]?.scalar.number
                        reading.time = try time(point["time"])
                        if let start, let minutes, abs(minutes) < 1e6 { reading.time = start + .seconds(minutes * 60) }
                        try keep(reading, in: &path, of: point)
                    }
                }
                guard let raw = document["rawSignals"] else { continue }
                for signal in raw.children {
                    guard let position = signal["position"], position.isComplete else { continue }
                    var reading = reading(at: position["LatLng"] ?? position["latLng"])
                    reading.time = try time(position["timestamp"])
                    reading.set(.accuracy, position["accuracyMeters"]?.scalar.number)
                    reading.set(.altitude, position["altitudeMeters"]?.scalar.number)
                    reading.set(.speed, position["speedMetersPerSecond"]?.scalar.number)
                    try keep(reading, in: &signals, of: position)
                }
            }
        }
        // The times of path points are rounded to the minute. So a path point is used only if there is no raw fix
        // within a minute of it.
        let exact = signals.filter { $0.flaw == nil }.compactMap(\.time).sorted()
        path.removeAll { reading in
            guard let time = reading.time else { return true }
            let next = exact.partitionPoint { $0 > time - .seconds(60) }
            return next < exact.count && exact[next] < time + .seconds(60)
        }
        if !path.isEmpty {
            let points = path.count.counted("point")
            collector.notes.append(.note("it has \(points) timed only to the minute, where a car may be far off"))
        }
        for reading in (signals + path).sorted(by: { $0.time ?? .epoch < $1.time ?? .epoch }) {
            try collector.add(reading)
        }
    }

    /// Reads a position written as `47.2008995°, 14.75°` or `geo:47.200899,14.75`.
    private static func reading(at place: JSON?) -> Reading {
        var reading = Reading()
        place?.withUnescaped { text in
            let pair = text.starts(with: "geo:") ? text.from(4) : text
            guard let comma = pair.index(of: .comma) else { return }
            reading.set(.latitude, pair.trimmed.leadingNumber(allowsComma: false).value)
            reading.set(.longitude, pair.from(comma + 1).trimmed.leadingNumber(allowsComma: false).value)
        }
        return reading
    }
}
