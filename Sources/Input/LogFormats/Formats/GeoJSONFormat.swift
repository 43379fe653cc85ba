import Support

/// GeoJSON, which has no standard place for times. They are read from any of three places: a list in a line's
/// properties, each point's properties, or the fourth number of a position.
enum GeoJSONFormat: LogFormat {
    static let name = "geojson"

    static func matches(_ head: Bytes) -> Bool {
        let text = head.from(head.skipping(from: 0) { $0.isBlank || $0 == 0x1E || $0 == UInt8(ascii: "[") })
        return JSON(text).members.contains { key, value in
            key == "features" || key == "geometry" || key == "geometries"
                || (key == "type"
                    && ["Feature", "FeatureCollection", "LineString", "MultiLineString"].contains(value.string))
        }
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        let reader = Reader(collector)
        try input.whole().withBytes { text in
            let text = text.from(text.skipping(from: 0) { $0 == 0x1E })
            for document in try JSON.documents(in: text, reportingTo: collector) { try reader.read(document) }
        }
        // If the file has a line with times, its Point features are only landmarks and are ignored.
        guard collector.fixes.isEmpty else { return }
        collector.beginTrack()
        let timed = reader.points.filter { $0.time != nil }
        let chosen = reader.untimedLines.isEmpty ? reader.points : timed.count > 2 ? timed : reader.untimedLines
        for reading in chosen { try collector.add(reading) }
    }

    private final class Reader {
        private(set) var points: [Reading] = []
        private(set) var untimedLines: [Reading] = []
        private let collector: FixCollector
        private var names: FieldNames

        init(_ collector: FixCollector) {
            (self.collector, names) = (collector, FieldNames(columns: collector.options.columns))
        }

        func read(_ object: JSON) throws {
            if let features = object.isArray ? object : object["features"] {
                for feature in features.children { try read(feature) }
                return
            }
            let (geometry, properties) = (object["geometry"] ?? object, object["properties"])
            if let coordinates = geometry["coordinates"], coordinates.firstChild?.isArray == false {
                if object.isComplete { try readPoint(coordinates, properties: properties) }
            } else {
                try readLines(geometry, times: properties.flatMap(times))
            }
            guard points.count + untimedLines.count <= LogLimits.samples else { throw LogLimits.tooMany }
        }

        private func times(in properties: JSON) -> JSON? {
            let keys: [StaticString] = [
                "coordTimes", "times", "timestamps", "time", "datetimes", "AbsoluteUtcMicroSec",
            ]
            let holders = [properties["coordinateProperties"], properties].compactMap(\.self)
            return holders.lazy.flatMap { holder in keys.lazy.compactMap { holder[$0] } }.first { $0.isArray }
        }

        private func readPoint(_ coordinates: JSON, properties: JSON?) throws {
            let record = try properties.map { try JSONRecord($0, names: &names) }
            var reading = record?.reading ?? Reading()
            let own = place(&reading, at: coordinates)
            collector.isSpeedUnitAssumed = record?.statesSpeedUnit != true
            if let (text, unit) = record?.time {
                reading.time = try text.withBytes { try collector.times.instant($0, unit: unit) }
                if reading.time == nil { return collector.dropped.add(.badTime, example: text.withBytes(\.excerpt)) }
            } else {
                reading.time = own
            }
            points.append(reading)
        }

        /// Reads the positions of a geometry's lines. `times` may be a nested list with one list for each line, or one
        /// flat list for all the lines.
        private func readLines(_ geometry: JSON, times: JSON?) throws {
            var remaining = (times.map { leaves(of: $0) } ?? [])[...]
            let count = remaining.count
            var positions = 0
            func walk(_ node: JSON) throws {
                if node.isObject {
                    let isLine = ["Point", "Polygon", "MultiPolygon"].allSatisfy { $0 != node["type"]?.string }
                    if isLine, let inner = node["coordinates"] ?? node["geometries"] { try walk(inner) }
                } else if let first = node.firstChild, first.isArray || first.isObject {
                    for child in node.children { try walk(child) }
                } else if node.isArray, node.isComplete, node.firstChild != nil {
                    var reading = Reading()
                    reading.time = place(&reading, at: node)
                    positions += 1
                    if let time = remaining.popFirst() {
                        try time.withUnescaped { try collector.add(reading, time: $0) }
                    } else if reading.time != nil || count > 0 {
                        try collector.add(reading)
                    } else {
                        guard untimedLines.count < LogLimits.samples else { throw LogLimits.tooMany }
                        untimedLines.append(reading)
                    }
                }
            }
            collector.beginTrack()
            try walk(geometry)
            if count > 0, count != positions, geometry.isComplete, times?.isComplete == true {
                collector.report(
                    damage:
                        "a line has \(count.counted("time")) for \(positions.counted("position")), so they may be out of step"
                )
            }
        }

        private func leaves(of list: JSON) -> [JSON] { list.children.flatMap { $0.isArray ? leaves(of: $0) : [$0] } }

        /// Sets the reading's longitude, latitude and altitude from `position`. Returns the position's fourth number if
        /// that is a Unix time.
        private func place(_ reading: inout Reading, at position: JSON) -> Instant? {
            let numbers = position.children.prefix(4).map(\.scalar.number)
            (reading.latitude, reading.longitude) = (.nan, .nan)
            for (field, number) in zip([LogField.longitude, .latitude, .altitude], numbers) {
                reading.set(field, number)
            }
            guard numbers.count == 4, let time = numbers[3].flatMap({ TimeReader.instant(number: $0) }) else {
                return nil
            }
            return time >= TimeReader.firstDate ? time : nil
        }
    }
}
