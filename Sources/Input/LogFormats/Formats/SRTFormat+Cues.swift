import Geometry
import Support

extension SRTFormat {
    /// Collects the values in the subtitle cues, which each model of camera writes in its own way.
    struct Cues {
        private(set) var readings: [Reading] = []
        /// Whether the cues hold NMEA sentences, as a dashcam's cues do.
        private(set) var isDashcam = false
        /// Pairs each cue's video time with the clock time in the cue's text. The clock is a GPS receiver's or the
        /// drone's own, and may have only whole seconds.
        private var ties = ClockTies(.camera)
        /// The altitude of the take-off point, in metres. It is calculated from the first cue that includes a height
        /// above take-off.
        private var groundAltitude: Double?
        private var names = FieldNames()
        private var lens = LensCues()

        mutating func add(_ text: Bytes, at start: TimeSpan) throws {
            guard readings.count < LogLimits.samples else { throw LogLimits.tooMany }
            var (reading, altitude) = labelledValues(in: text)
            if reading.latitude.isNaN { bracketedPosition(in: text, into: &reading) }
            if reading.latitude.isNaN, let received = text.rmcReading, let time = received.time {
                if time >= TimeReader.firstDate {
                    // Earlier ties are discarded. They came from the camera's own clock before the GPS lock, and that
                    // clock is in another time zone.
                    if !isDashcam { ties = ClockTies(.dashcam) }
                    isDashcam = true
                    ties.add(time, at: start.seconds)
                }
                reading = received
            }
            gimbalAngles(in: text, into: &reading)
            lens.add(text, at: start)
            if let height = height(in: text) {
                // The height comes from the barometer. It is preferred to the cue's altitude, which can jump while the
                // receiver settles.
                if groundAltitude == nil { groundAltitude = (altitude ?? height) - height }
                altitude = (groundAltitude ?? 0) + height
            }
            reading.set(.altitude, altitude)
            reading.time = Instant(sinceEpoch: start)
            readings.append(reading)
            if !isDashcam, let wall = wallClock(in: text) { ties.add(wall, at: start.seconds) }
        }

        func handOver(to collector: FixCollector) throws {
            collector.camera = lens.record
            var readings = readings
            // A latitude beyond 90° shows that the latitudes and longitudes are swapped.
            if readings.contains(where: { abs($0.latitude) > 90 }), readings.allSatisfy({ !(abs($0.longitude) > 90) }) {
                for index in readings.indices {
                    (readings[index].latitude, readings[index].longitude) = (
                        readings[index].longitude, readings[index].latitude
                    )
                }
            }
            // Coordinates this small are radians. As degrees, they would all be in the open sea off Africa.
            let placed = readings.filter { $0.flaw == nil }
            if !placed.isEmpty, placed.allSatisfy({ abs($0.latitude) <= .pi / 2 && abs($0.longitude) <= .pi }) {
                for index in readings.indices where readings[index].flaw == nil {
                    readings[index].latitude *= 180 / .pi
                    readings[index].longitude *= 180 / .pi
                }
                collector.notes.append(.note("its coordinates are all near 0, 0, so they are taken as radians"))
            }
            for reading in readings { try collector.add(reading) }
            collector.groundAltitude = groundAltitude
            collector.videoPace = collector.fitClock(to: ties)
            guard let wallStart = collector.videoPace.first?.instant else { return }
            (collector.wallStart, collector.showsReceiverClock) = (wallStart, isDashcam)
            collector.videoStart = collector.options.instant(onWallClock: wallStart) ?? (isDashcam ? wallStart : nil)
            guard !isDashcam else { return }
            collector.remarks.append(
                "Drone's clock at the first frame: \(wallStart.description.dropLast()), in no stated zone")
        }

        /// Reads the gimbal's pitch, roll and yaw from text such as `G.PRY (-20.0°, 0.0°, 110.4°)`. The angles of the
        /// drone's body, `F.PRY`, are not read.
        private func gimbalAngles(in text: Bytes, into reading: inout Reading) {
            guard let found = text.index(of: "G.PRY"), let open = text.index(of: "(", from: found), open < found + 9,
                let close = text.index(of: ")", from: open)
            else { return }
            var parts: [Bytes] = []
            text.slice(open + 1, close).split(at: .comma, into: &parts)
            let angles = parts.compactMap { $0.trimmed.leadingNumber(allowsComma: false).value }
            guard angles.count == 3 else { return }
            reading.set(.pitch, angles[0])
            reading.set(.roll, angles[1])
            reading.set(.heading, Angle.degrees(angles[2]).positive.degrees)
        }

        /// Returns the drone's height above the take-off point, in metres.
        private func height(in text: Bytes) -> Double? {
            for label in ["rel_alt", "BAROMETER", ", H ", ",H ", " H=", ",H=", "Hb:"] as [StaticString] {
                guard let found = text.index(of: label) else { continue }
                let start = text.skipping(from: found + label.utf8CodeUnitCount) { " :(".utf8.contains($0) }
                guard case (let value?, let length) = text.from(start).leadingNumber(allowsComma: false) else {
                    continue
                }
                return text.from(start + length).starts(with: "f") ? value * 0.3048 : value
            }
            return nil
        }

        /// Reads labelled values such as `[latitude: 41.42] [longitude : 2.23] [rel_alt: 1.3 abs_alt: 117.0]`.
        private mutating func labelledValues(in text: Bytes) -> (reading: Reading, altitude: Double?) {
            var altitude: Double?
            var (reading, position, altitudeRank) = (Reading(), 0, Int.max)
            while let colon = text.index(of: .colon, from: position) {
                position = colon + 1
                let before = text.prefix(colon).trimmed
                var start = before.count
                while before[start - 1].isLetter || before[start - 1] == UInt8(ascii: "_") { start -= 1 }
                let rest = text.from(text.skipping(from: position) { $0 == .space })
                guard start < before.count, let meaning = names.meaning(of: before.from(start)),
                    case (let value?, let length) = rest.leadingNumber(allowsComma: false),
                    // A number at the very end of the text is skipped, because it may be truncated.
                    rest.from(length).index(of: UInt8(ascii: "]")) != nil || !rest.from(length).trimmed.isEmpty
                else { continue }
                if meaning.field == .altitude {
                    guard meaning.rank < altitudeRank else { continue }
                    (altitudeRank, altitude) = (meaning.rank, value)
                }
                // The camera does not turn or tilt with the drone's body, so only the gimbal's angles are used.
                let isGimbal = before[start] | 0x20 == UInt8(ascii: "g")
                if [.latitude, .longitude].contains(meaning.field)
                    || (isGimbal && [.heading, .pitch, .roll].contains(meaning.field))
                {
                    reading.set(
                        meaning.field, meaning.field == .heading ? Angle.degrees(value).positive.degrees : value)
                }
            }
            return (reading, altitude)
        }

        /// Reads a position written as `GPS(lon, lat, satellites)` or `RTK (lon, lat, n)`. DJI's Matrice drones write
        /// `GPS(lat, lon, 0.0M)` instead.
        private func bracketedPosition(in text: Bytes, into reading: inout Reading) {
            for label in ["RTK", "GPS"] as [StaticString] where reading.flaw != nil {
                guard let found = text.index(of: label) else { continue }
                let rest = text.from(found + 3).trimmed
                guard rest.starts(with: "("), let close = rest.index(of: ")") else { continue }
                var parts: [Bytes] = []
                rest.slice(1, close).split(at: .comma, into: &parts)
                let (first, second) = (parts[cell: 0].trimmed, parts[cell: 1].trimmed)
                let namesLatitudeFirst = "NS".utf8.contains(first.last) || "NS".utf8.contains(first[0])
                let isLatitudeFirst =
                    namesLatitudeFirst || (first.number != nil && parts[cell: 2].trimmed.last == UInt8(ascii: "M"))
                reading.set(.latitude, (isLatitudeFirst ? first : second).degrees)
                reading.set(.longitude, (isLatitudeFirst ? second : first).degrees)
            }
        }

        /// Finds a date and time such as `2017.8.5 14:11:51` or `2022-08-07 13:40:40,774,808`, and reads it as if it
        /// were UTC.
        private func wallClock(in text: Bytes) -> Instant? {
            var position = 0
            while let year = text.index(of: "20", from: position) {
                position = year + 1
                guard !text[year - 1].isDigit, text.slice(year, year + 4).digits != nil, !text[year + 4].isDigit else {
                    continue
                }
                var written = text.slice(year, text.skipping(from: year) { $0.isDigit || " .-/:,".utf8.contains($0) })
                    .trimmed
                if written[written.count - 4] == .comma, written[written.count - 8] == .comma {
                    written = written.prefix(written.count - 4)
                }
                if let stamp = WrittenTime(written), let midnight = stamp.midnight, let clock = stamp.clock {
                    return midnight + clock
                }
            }
            return nil
        }
    }
}
