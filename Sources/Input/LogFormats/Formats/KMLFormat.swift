import Support

/// Reads KML files. Track elements are used if the file has any. Otherwise the placemarks that have times are used.
/// Lines, which have no times, are the last resort.
enum KMLFormat: LogFormat {
    static let name = "kml"

    static func matches(_ head: Bytes) -> Bool {
        XMLScanner.rootName(of: head).map { $0 == "kml" || $0 == "Document" || $0 == "Folder" } ?? false
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        collector.isSpeedUnitAssumed = true
        let handler = Handler(collector)
        try XMLScanner.scan(input, with: handler, reportingTo: collector)
        guard !handler.hasTrack else { return }
        // In a file with a line, one or two timed placemarks only mark the line's start and end. So the placemarks are
        // preferred to the line only if more than two have times.
        let timed = handler.placemarks.filter { $0.time != nil }
        let fallback = handler.line.isEmpty ? handler.placemarks : timed.count > 2 ? timed : handler.line
        for reading in fallback { try collector.add(reading) }
    }

    private final class Handler: XMLHandler {
        let resumeTags: [StaticString] = ["<Placemark", "<gx:Track", "<Track", "<LineString"]
        private(set) var hasTrack = false
        private(set) var placemarks: [Reading] = []
        private(set) var line: [Reading] = []
        private let collector: FixCollector
        private var names = FieldNames()
        private var words: [Bytes] = []
        private var numbers: [Bytes] = []
        private var isInTrack = false
        private var isInLine = false
        private var placemark = Reading()
        /// The readings of the current track. Its times, positions and other values are matched by index, whether they
        /// are interleaved or in separate lists.
        private var slots: [Reading] = []
        private var counts = (times: 0, positions: 0, angles: 0, values: 0)
        private var arrayMeaning: FieldName.Meaning?

        init(_ collector: FixCollector) { self.collector = collector }

        func start(_ name: Bytes, attributes: XMLScanner.Attributes) {
            switch name {
            case "Track": (isInTrack, counts) = (true, (0, 0, 0, 0))
            case "Placemark": placemark = Reading()
            case "LineString", "LinearRing": isInLine = true
            case "SimpleArrayData":
                (arrayMeaning, counts.values) = (attributes["name"].flatMap { names.meaning(of: $0) }, 0)
            default: break
            }
        }

        func end(_ name: Bytes, text: Bytes) throws {
            if isInTrack { return try endInTrack(name, text: text) }
            switch name {
            case "when", "begin": placemark.time = try collector.times.instant(text)
            case "LineString", "LinearRing": isInLine = false
            case "coordinates":
                guard isInLine else { return Self.position(text, into: &placemark, parts: &numbers) }
                text.splitWords(into: &words)
                for word in words {
                    var reading = Reading()
                    Self.position(word, into: &reading, parts: &numbers)
                    line.append(reading)
                }
            case "Placemark": if !placemark.latitude.isNaN { placemarks.append(placemark) }
            default: break
            }
            guard line.count + placemarks.count <= LogLimits.samples else { throw LogLimits.tooMany }
        }

        func interrupt() throws {
            guard isInTrack else { return }
            slots.removeLast(slots.count - min(counts.times, counts.positions))
            try finishTrack()
        }

        private func endInTrack(_ name: Bytes, text: Bytes) throws {
            switch name {
            case "when":
                let (time, slot) = (try collector.times.instant(text), try slot(counts.times))
                slots[slot].time = time
                counts.times += 1
            case "altitudeMode": if text.trimmed == "absolute" { collector.datum = .seaLevel }
            case "coord":
                let slot = try slot(counts.positions)
                Self.position(text, into: &slots[slot], parts: &numbers)
                counts.positions += 1
            case "angles":
                let slot = try slot(counts.angles)
                slots[slot].set(.heading, text.leadingNumber(allowsComma: false).value)
                counts.angles += 1
            case "value":
                if let arrayMeaning, counts.values < slots.count, arrayMeaning.field.measure != .position {
                    slots[counts.values].set(arrayMeaning, text: text)
                }
                counts.values += 1
            case "Track":
                if counts.times != counts.positions, counts.times > 0 {
                    collector.report(
                        damage:
                            "a track has \(counts.times.counted("time")) for \(counts.positions.counted("position")), so they may be out of step"
                    )
                }
                try finishTrack()
            default: break
            }
        }

        private func slot(_ index: Int) throws -> Int {
            guard index < LogLimits.samples else { throw LogLimits.tooMany }
            if index == slots.count { slots.append(Reading()) }
            return index
        }

        private func finishTrack() throws {
            collector.beginTrack()
            for reading in slots { try collector.add(reading) }
            hasTrack = hasTrack || !slots.isEmpty
            (slots, isInTrack) = ([], false)
        }

        /// Reads a longitude, a latitude and an altitude, separated by spaces or by commas.
        private static func position(_ text: Bytes, into reading: inout Reading, parts: inout [Bytes]) {
            text.splitWords(into: &parts)
            if parts.count == 1 || parts.first?.last == .comma { text.split(at: .comma, into: &parts) }
            for (field, part) in zip([LogField.longitude, .latitude, .altitude], parts) {
                reading.set(field, part.trimmed.number)
            }
        }
    }
}
