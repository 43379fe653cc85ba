import Support

/// The layout of one table of positions, which is used to turn each row into a reading.
struct CSVLayout {
    private typealias Source = (field: LogField, index: Int, factor: Double)

    private(set) var clock: TableClock?
    let isPhyphox: Bool
    private(set) var channels: ChannelColumns
    private var sources: [Source] = []
    private var names: [String]
    private let splitter: RowSplitter
    private let decimalMark: UInt8
    /// Whether the coordinates are degrees and minutes in the form `ddmm.mmmm`, as in NMEA.
    private var hasPackedMinutes = false

    var columnsRead: [Int] { sources.map(\.index) + (clock.map { [$0.index] } ?? []) }

    init(_ table: Table, collector: FixCollector) throws {
        var table = table
        let stems = Set(table.names.map(\.stem))
        (splitter, names) = (table.splitter, table.names.map(\.written))
        decimalMark = table.decimalMark(of: table[.latitude])
        isPhyphox = table[.time]?.name.stem == "time" && table[.time]?.meaning.factor == 1
        channels = ChannelColumns(table, collector: collector)
        // Lap timers and simple GPS loggers have no compass, so their "heading" column is really the direction of
        // travel.
        let isLogger = !stems.isDisjoint(with: ["lapindex", "lap", "tag", "rcr", "satellites", "sats", "numsv", "hdop"])
        if isLogger, let heading = table[.heading], ["heading", "hdg"].contains(where: heading.name.stem.hasPrefix),
            heading.meaning.rank >= 0, table[.course] == nil, table[.pitch] == nil
        {
            table.reassign(.heading, as: .course)
        }
        // Columbus loggers write the year first.
        if stems.isSuperset(of: ["tag", "latitudens"]), collector.times.order == nil { collector.times.order = .ymd }
        clock = try TableClock(table, decimalMark: decimalMark, times: collector.times)
        if let choice = clock?.choice(in: table, options: collector.options) { collector.notes.append(choice) }
        collector.mayHoldRatesOfTurn =
            table[.heading].map { $0.name.stem == "yaw" && $0.meaning.factor == nil && $0.meaning.rank >= 0 } ?? false
        collector.groundAltitude = table.groundAltitude(decimalMark: decimalMark)
        (collector.datum, collector.geoidHeight) = table.heights(decimalMark: decimalMark)

        let positions: [LogField] =
            table[.latitude] != nil && table[.longitude] != nil
            ? [.latitude, .longitude, .northSouth, .eastWest] : [.position]
        for field in positions + LogField.details + [.status, .recording, .role, .driver] {
            if let column = table[field] { sources.append((field, column.index, column.meaning.factor ?? 1)) }
        }
        collector.isSpeedUnitAssumed = table[.speed].map { $0.meaning.factor == nil } ?? false
        let options = collector.options
        collector.adviceWhenEmpty =
            clock == nil
            ? "\(table.listing); name the time's as \(options.key("columns.time"))"
            : table.sample.isEmpty
                ? "there are no rows under its header"
                : "\(table.listing); if the wrong ones were read, set \(options.keys(["columns.time", "columns.latitude", "columns.longitude"]))"
        if let latitude = table[.latitude] { try examine(latitude, in: table, collector: collector) }
    }

    func reading(in cells: [Bytes]) -> Reading {
        var reading = Reading()
        for (field, index, factor) in sources {
            let text = cells[cell: index]
            switch field {
            case .latitude, .longitude:
                reading.set(
                    field, hasPackedMinutes ? text.degrees?.degreesFromPackedMinutes : text.degrees.map { $0 * factor })
            case .northSouth: if text[0].hemisphereSign == -1 { reading.latitude = -abs(reading.latitude) }
            case .eastWest: if text[0].hemisphereSign == -1 { reading.longitude = -abs(reading.longitude) }
            case .position: if let pair = text.coordinatePair { (reading.latitude, reading.longitude) = pair }
            case .status: reading.isVoid = text.saysNoFix
            case .role, .driver, .recording: break
            default:
                reading.set(
                    field, text.number(decimalMark: decimalMark).map { $0 * factor } ?? text.quantity(field.measure))
            }
        }
        return reading
    }

    /// Whether a coordinate's cell holds something other than a number or a word for "missing".
    func hasGarbledPosition(in cells: [Bytes]) -> Bool {
        sources.contains { field, index, _ in
            guard field == .latitude || field == .longitude || field == .position else { return false }
            let text = cells[cell: index]
            return index >= cells.count
                || (text.degrees == nil && !["", "nan", "na", "null", "none"].contains(text.string.simplified))
        }
    }

    var marksRecording: Bool { sources.contains { $0.field == .recording } }

    /// Whether a drone's camera was filming.
    func isRecording(in cells: [Bytes]) -> Bool {
        sources.contains { $0.field == .recording && "1tT".utf8.contains(cells[cell: $0.index][0]) }
    }

    /// Returns the rider or driver that the row belongs to, or nil if the table has no role or driver column.
    func owner(of cells: [Bytes]) -> TrackPicker.Owner? {
        guard let last = sources.last, last.field == .role || last.field == .driver else { return nil }
        func text(_ field: LogField) -> String? {
            sources.first { $0.field == field }.map { cells[cell: $0.index].cellText }
        }
        let owner = TrackPicker.Owner(role: text(.role), driver: text(.driver))
        // In a lap timer's log, the driver column may name the rider, who carries the camera. So only a role column can
        // establish that a row belongs to someone else.
        return text(.role) == nil ? owner.withoutRole : owner
    }

    /// If `line` is a repeated header, updates the column indices and returns true. Some apps write their header again
    /// each time that they start, possibly with different columns.
    mutating func follow(header line: LogInput.Line) -> Bool {
        let later = splitter.cells(of: line.text).map(\.cellText)
        if later == names { return true }
        let names = names
        func place(_ index: Int) -> Int? { later.firstIndex(of: names[index]) }
        var moved = clock
        guard sources.prefix(2).allSatisfy({ place($0.index) != nil && !names[$0.index].isEmpty }),
            moved?.move(place) != false
        else { return false }
        sources = sources.compactMap { source in place(source.index).map { (source.field, $0, source.factor) } }
        channels.move(place)
        (clock, self.names) = (moved, later)
        return true
    }

    private mutating func examine(_ latitude: Table.Column, in table: Table, collector: FixCollector) throws {
        let texts = table.values(in: latitude)
        let values = texts.compactMap(\.degrees).filter { $0 != 0 }
        if splitter.separator == .comma, !values.isEmpty,
            texts.count(where: { $0.index(of: .point) != nil || $0.index(of: .comma) != nil }) == 0,
            table.sample.count(where: { row in row.count { !$0.isEmpty } > table.names.count }) * 2 > table.sample.count
        {
            throw Failure(
                "its rows have more cells than its header, so commas seem to mark decimals as well as columns, which is "
                    + "ambiguous; export it with decimal points, or with semicolons between columns")
        }
        let hasHemispheres = table[.northSouth] != nil || texts.contains { $0.last.hemisphereSign != nil }
        hasPackedMinutes = hasHemispheres && !values.isEmpty && values.allSatisfy { abs($0) > 100 && abs($0) <= 9000 }
        if !hasPackedMinutes, !values.isEmpty, values.allSatisfy({ abs($0) > 180 }) {
            let example = "\(latitude.name.written.prefix(60)) (e7)".printable.quoted
            collector.adviceWhenEmpty =
                "its coordinates are not in degrees; name their unit (e7, e6 or semicircles) in "
                + "\(collector.options.keys(["columns.latitude", "columns.longitude"])), as in \(example)"
        }
        // A coordinate such as `5.24E+01` shows that a spreadsheet has rounded it to a few significant figures.
        for column in [latitude, table[.longitude]].compactMap(\.self) {
            let decimals = table.values(in: column).map(\.decimalsInScientificNotation)
            guard let most = decimals.map({ $0 ?? .max }).max(), most < 5, column.meaning.factor ?? 1 == 1 else {
                continue
            }
            return collector.notes.append(.coarse(decimals: max(most, 0)))
        }
    }
}

extension Bytes {
    /// Reads a number that is followed by its unit, such as `12.5 km/h`, and converts it to the standard unit of
    /// `measure`.
    fileprivate func quantity(_ measure: Measure) -> Double? {
        guard case (let value?, let length) = leadingNumber(), count - length < 12 else { return nil }
        return FieldName("(\(from(length).string))").qualifiers.first.flatMap(measure.factor).map { value * $0 }
    }

    /// The number of decimal places that a number in scientific notation has when written out. For example, `5.24E+01`
    /// is 52.4, which has 1.
    fileprivate var decimalsInScientificNotation: Int? {
        guard number != nil, let mark = index(of: "E") ?? index(of: "e"), let exponent = from(mark + 1).number else {
            return nil
        }
        return prefix(mark).buffer.count { $0.isDigit } - 1 - exponent.integer(in: -999...999)
    }
}
