import Platform
import Support

/// The `freeGPS` blocks of dashcams with a Novatek chip, such as those of Viofo, Vantrue and Azdome. Each block holds
/// one fix, in a layout that depends on the maker.
enum NovatekFormat: TrackFormat {
    static let name = "novatek"
    static let trackTag: String? = DataTrack.novatekTag

    static func read(_ track: DataTrack, into collector: FixCollector) throws {
        try collect(readings(in: track), of: track, into: collector)
    }

    /// Adds a dashcam's readings to the collector, and fits the video's clock to their times. `readings` has one
    /// element for each packet of `track`. An element is nil if its packet contains no fix.
    static func collect(_ readings: [Reading?], of track: DataTrack, into collector: FixCollector) throws {
        var (ties, unread) = (ClockTies(.dashcam), 0)
        for (packet, found) in zip(track.packets, readings) {
            guard let reading = found else {
                unread += 1
                continue
            }
            try collector.add(reading)
            if reading.flaw == nil, let time = reading.time { ties.add(time, at: packet.start.seconds) }
        }
        guard !collector.fixes.isEmpty else {
            throw Failure(
                "the dashcam had no GPS lock, or writes its positions in a scrambled form; "
                    + "export a GPX with its maker's player, and give that as rider.log")
        }
        collector.dropped.add(.void, count: unread)
        collector.receiverClock = collector.fitClock(to: ties)
    }

    static func reading(in block: Bytes, scaling: Scaling) -> Reading? {
        packed(block, scaling: scaling) ?? padded(block) ?? masked(record: block.from(18)) ?? block.rmcReading
    }

    /// Reads the layout that has the time and date as six numbers, then three letters such as `ANE` for the status and
    /// the hemispheres, and then the position, speed and course.
    private static func packed(_ block: Bytes, scaling: Scaling) -> Reading? {
        for mark in 36..<132 where block[mark] == UInt8(ascii: "A") {
            guard let time = time(in: block, clock: mark - 24, date: mark - 12),
                var reading = reading(
                    at: time, (block.float(at: mark + 4), block[mark + 1]), (block.float(at: mark + 8), block[mark + 2])
                )
            else { continue }
            if block.from(16).starts(with: "IQS") {
                func whole(_ offset: Int) -> Double {
                    abs(Double(Int32(truncatingIfNeeded: block.integer(at: mark + offset, size: 4, bigEndian: false))))
                }
                reading.latitude = whole(4) / 1e7 * (block[mark + 1].hemisphereSign ?? 1)
                reading.longitude = whole(8) / 1e7 * (block[mark + 2].hemisphereSign ?? 1)
                reading.set(.speed, whole(12) / 100)
                return reading
            }
            // E-ACE writes each coordinate as text of 20 bytes, which some of its models encipher.
            let texts = [mark + 4, mark + 24].map { block.slice($0, $0 + 20).trimmed }
            func isText(_ byte: UInt8) -> Bool { byte.isLetter || byte.isDigit || ".+/=".utf8.contains(byte) }
            if texts.allSatisfy({ $0.count >= 7 && $0.buffer.allSatisfy(isText) }) {
                guard let north = texts[0].number, let east = texts[1].number else { return nil }
                return Self.reading(at: time, (north, block[mark + 1]), (east, block[mark + 2]))
            }
            // Dashcams that scramble the position write zero in the usual latitude field.
            guard block.float(at: mark + 4) != 0 else { return nil }
            var speedUnit = Measure.knot
            if let (latitude, longitude) = scaling.degrees(block.float(at: mark + 4), block.float(at: mark + 8)) {
                reading.latitude = latitude * (block[mark + 1].hemisphereSign ?? 1)
                reading.longitude = longitude * (block[mark + 2].hemisphereSign ?? 1)
                // Plain degrees come from Transcend's body cameras, which write the speed in km/h.
                if scaling == .plain { speedUnit = Measure.kilometrePerHour }
            }
            reading.set(.speed, block.float(at: mark + 12) * speedUnit)
            reading.set(.course, block.float(at: mark + 16))
            return reading
        }
        return nil
    }

    /// Reads the layout that has, in order: the time, the letter `A`, each coordinate followed by its hemisphere, the
    /// speed, the course and the date. The fields after the `A` are either all 8 bytes long or all 4 bytes long.
    private static func padded(_ block: Bytes) -> Reading? {
        for start in [48, 16] where block[start + 12] == UInt8(ascii: "A") {
            for size in [8, 4] {
                func offset(_ field: Int) -> Int { start + 16 + field * size }
                func number(_ field: Int) -> Double {
                    size == 8 ? block.double(at: offset(field)) : block.float(at: offset(field))
                }
                guard let time = time(in: block, clock: start, date: offset(6)),
                    var reading = reading(at: time, (number(0), block[offset(1)]), (number(2), block[offset(3)]))
                else { continue }
                // The speed and course of the 4-byte layout are not read, because makers differ in the unit of the
                // speed and in the direction from which the course is measured.
                if size == 8 {
                    reading.set(.speed, number(4) * Measure.knot)
                    reading.set(.course, number(5))
                }
                return reading
            }
        }
        return nil
    }

    /// Reads the layout that is text with every byte XORed with 0xAA. The text has the time as `yyyymmddhhmmss`, a
    /// label, and coordinates such as `N47120000` and `E014450000`.
    static func masked(record: Bytes) -> Reading? {
        record.prefix(62).buffer.map { $0 ^ 0xAA }.withBytes { text in
            guard text.from(2).starts(with: "XKZD"), let stamp = WrittenTime(text.slice(8, 22)),
                let date = stamp.midnight,
                let clock = stamp.clock, let north = text.slice(39, 47).digits, let east = text.slice(48, 57).digits
            else { return nil }
            return reading(at: date + clock, (Double(north) / 1e4, text[38]), (Double(east) / 1e4, text[47]))
        }
    }

    /// Makes a reading from two coordinates, each given as a `dddmm.mmmm` number and the letter of its hemisphere.
    private static func reading(at time: Instant, _ latitude: (Double, UInt8), _ longitude: (Double, UInt8)) -> Reading?
    {
        guard "NS".utf8.contains(latitude.1), "EW".utf8.contains(longitude.1) else { return nil }
        func degrees(_ value: Double, _ letter: UInt8) -> Double? {
            abs(value) < 18001 ? abs(value).degreesFromPackedMinutes.map { $0 * (letter.hemisphereSign ?? 1) } : nil
        }
        var reading = Reading()
        reading.time = time
        reading.set(.latitude, degrees(latitude.0, latitude.1))
        reading.set(.longitude, degrees(longitude.0, longitude.1))
        return reading
    }

    /// Reads the hour, minute and second at the byte offset `clock`, and the year, month and day at the offset `date`.
    private static func time(in block: Bytes, clock: Int, date: Int) -> Instant? {
        let offsets = [clock, clock + 4, clock + 8, date, date + 4, date + 8]
        return time(of: offsets.map { Int(block.integer(at: $0, size: 4, bigEndian: false)) })
    }

    /// `parts` are the hour, minute, second, year, month and day.
    static func time(of parts: [Int]) -> Instant? {
        guard parts[0] < 24, parts[1] < 60, parts[2] < 61, parts[3] < 2200 else { return nil }
        let seconds: Int = parts[0] * 3600 + parts[1] * 60 + parts[2]
        let year = parts[3] < 100 ? parts[3] + 2000 : parts[3]
        return Instant(year: year, month: parts[4], day: parts[5], timeOfDay: .seconds(Double(seconds)))
    }
}
