import Support

/// Racelogic's VBO, which many lap timers export.
enum VBOFormat: LogFormat {
    static let name = "vbo"

    static func matches(_ head: Bytes) -> Bool {
        let text = head.trimmed
        guard !text.starts(with: "{") else { return false }
        return (["[header]", "[column names]", "[HEADER]", "[COLUMN NAMES]"] as [StaticString]).contains { section in
            text.index(of: section).map { $0 == 0 || text[$0 - 1] == .lineFeed || text[$0 - 1] == .carriageReturn }
                ?? false
        }
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        var (section, created) = ("", WrittenTime?.none)
        var (channels, names) = ([String](), [String]())
        var layout: Layout?
        // These keep the original text of three sections: `[header]`, `[column names]` and `[channel units]`.
        var (header, shortNames, units) = ([String](), [String](), [String]())
        var extras: ChannelColumns?
        var (cells, previous, width) = ([Bytes](), Instant?.none, Int?.none)
        collector.adviceWhenEmpty = "it needs rows under [data]"
        try input.forEachLine { line in
            let text = line.text.trimmed
            if text.isEmpty { return }
            if text.starts(with: "["), text.last == UInt8(ascii: "]") {
                (section, layout) = (text.string.simplified, nil)
                if section == "header" { (channels, header) = ([], []) }
                return
            }
            guard section == "data" else {
                if section == "header", channels.count < 1000 {
                    channels.append(text.string.simplified)
                    header.append(text.string)
                }
                if section == "channelunits", units.count < 1000 { units.append(text.prefix(12).string) }
                if section == "laptiming" { collector.timerNotes.read(lapTiming: text) }
                if section == "columnnames" {
                    shortNames = text.string.split(whereSeparator: \.isWhitespace).map(String.init)
                    names = shortNames.map(\.simplified)
                }
                if created == nil, text.prefix(12).string.lowercased() == "file created" {
                    created =
                        WrittenTime(text.from(12), order: collector.times.order ?? .dmy)
                        ?? WrittenTime(text.from(12), order: .mdy)
                }
                return
            }
            let columns = try layout ?? Layout(names: names, channels: channels)
            layout = columns
            extras =
                extras
                ?? ChannelColumns(
                    names: shortNames, header: header, units: units, taken: columns.needed, collector: collector)
            text.splitWords(into: &cells)
            let isWhole = cells.count >= width ?? channels.count && cells.count > columns.lastNeeded + 1
            guard cells.count > columns.lastNeeded, isWhole || line.isEnded else {
                return line.isEnded
                    ? collector.dropped.add(.damaged, example: "line \(line.number)")
                    : collector.reportCut(atLine: line.number)
            }
            width = cells.count
            var reading = columns.reading(in: cells)
            guard let clock = TimeSpan(packedClock: cells[columns.time]) else {
                return collector.dropped.add(.badTime, example: "line \(line.number): \(cells[columns.time].excerpt)")
            }
            if reading.flaw == nil {
                // The time in the header may be local time, so it is used only to choose the nearest date for the row's
                // time of day.
                let start = created?.midnight.map { $0 + (created?.clock ?? clock) }
                previous = (previous ?? start)?.nearest(withClock: clock) ?? Instant(sinceEpoch: clock)
                reading.time = previous
            }
            extras?.read(cells, for: &reading, into: collector)
            try collector.add(reading, place: "line \(line.number)")
        }
    }

    private struct Layout {
        let time: Int
        private let latitude: Int
        private let longitude: Int
        private var details: [(field: LogField, index: Int, factor: Double)] = []

        var needed: [Int] { [time, latitude, longitude] }
        var lastNeeded: Int { max(time, latitude, longitude) }

        /// `names` are the short column names, and `channels` are the lines of `[header]`. A short name that contains a
        /// space puts later names in the wrong columns. That does no harm here, because the standard columns come
        /// first.
        init(names: [String], channels: [String]) throws {
            func index(_ choices: String...) -> Int? {
                names.firstIndex(where: choices.contains)
                    ?? channels.firstIndex { $0.hasPrefix(choices[0]) }
            }
            guard let time = index("time"), let latitude = index("latitude", "lat"),
                let longitude = index("longitude", "long", "lng", "lon")
            else {
                throw Failure("its [column names] lack time, lat or long; export it again with the GPS channels")
            }
            (self.time, self.latitude, self.longitude) = (time, latitude, longitude)
            let unit = channels.first { $0.hasPrefix("velocity") }.map { String($0.dropFirst("velocity".count)) }
            let speedFactor = unit.flatMap(Measure.speed.factor) ?? Measure.kilometrePerHour
            if let speed = index("velocity") { details.append((.speed, speed, speedFactor)) }
            if let course = index("heading") { details.append((.course, course, 1)) }
            if let height = index("height") { details.append((.altitude, height, 1)) }
        }

        func reading(in cells: [Bytes]) -> Reading {
            var reading = Reading()
            // VBO coordinates are in minutes of arc, and western longitudes are positive.
            reading.set(.latitude, cells[latitude].number.map { $0 / 60 })
            reading.set(.longitude, cells[longitude].number.map { -$0 / 60 })
            for (field, index, factor) in details { reading.set(field, cells[cell: index].number.map { $0 * factor }) }
            return reading
        }
    }
}
