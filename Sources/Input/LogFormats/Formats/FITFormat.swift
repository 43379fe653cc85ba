import Support

/// Garmin's binary FIT, from bicycle computers and watches. Its `record` messages hold the track.
enum FITFormat: LogFormat {
    static let name = "fit"

    static func matches(_ head: Bytes) -> Bool { head.slice(8, 12) == ".FIT" && head[0] >= 12 && head[0] < 32 }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        collector.datum = .seaLevel
        try input.whole().withBytes { bytes in
            var rest = bytes
            // Several FIT files can be concatenated into one.
            while matches(rest) {
                let headerSize = Int(rest[0])
                let stated = Int(rest.integer(at: 4, size: 4, bigEndian: false))
                // If the recording was never stopped, the data size in the header is 0, so read to the end of the file.
                let end = stated == 0 && !matches(rest.from(headerSize + 2)) ? rest.count : headerSize + stated
                var decoder = Decoder(bytes: rest.slice(headerSize, end))
                let first = collector.fixes.count
                let stop = try decoder.read(into: collector)
                if let boot = decoder.bootTime {
                    for index in first..<collector.fixes.count where collector.fixes[index].time < TimeReader.firstDate
                    {
                        collector.fixes[index].time = boot + collector.fixes[index].time.sinceEpoch
                    }
                }
                if end + 2 > rest.count {
                    collector.report(damage: "the file is cut short, or was never closed")
                } else if let stop {
                    collector.report(
                        damage: "the file is damaged at byte \(bytes.count - rest.count + headerSize + stop)")
                } else if checksum(of: rest.prefix(end + 2)) != 0 {
                    collector.report(damage: "the file's checksum is wrong, so a part of it is damaged")
                }
                rest = rest.from(end + 2)
            }
        }
    }

    /// Returns the CRC-16 with the polynomial 0xA001. The result is 0 for data that ends with its own correct checksum.
    static func checksum(of bytes: Bytes) -> UInt16 {
        var sum: UInt16 = 0
        for byte in bytes.buffer { sum = sum >> 8 ^ checksumTable[Int(UInt8(truncatingIfNeeded: sum) ^ byte)] }
        return sum
    }

    private static let checksumTable = (0..<256).map { (byte: UInt16) in
        var value = byte
        for _ in 0..<8 { value = value.isMultiple(of: 2) ? value / 2 : (value / 2) ^ 0xA001 }
        return value
    }

    private enum Message: UInt64 {
        case record = 20
        case timestampCorrelation = 162
    }

    private struct Definition {
        let message: Message?
        let isBigEndian: Bool
        var fields: [(number: UInt8, offset: Int, size: Int)] = []
        /// The size of a message in bytes. It includes the developer fields, although they are not read.
        var size = 0
    }

    private struct Decoder {
        let bytes: Bytes
        var definitions = [Definition?](repeating: nil, count: 16)
        var position = 0
        /// The most recent timestamp, in seconds since 31 December 1989.
        var timestamp: UInt64?
        /// The instant at which the device was switched on. An action camera measures its times from this instant. Once
        /// it has a GPS lock, it writes a message that relates those times to UTC.
        var bootTime: Instant?

        /// Reads all the messages. If a damaged message stops the decoding, returns that message's byte offset.
        /// Otherwise returns nil.
        mutating func read(into collector: FixCollector) throws -> Int? {
            while position < bytes.count {
                let (start, header) = (position, bytes[position])
                position += 1
                let isCompressed = header & 0x80 != 0
                if !isCompressed, header & 0x40 != 0 {
                    definitions[Int(header & 0x0F)] = readDefinition(hasDeveloperFields: header & 0x20 != 0)
                    guard position <= bytes.count else { return start }
                    continue
                }
                guard let definition = definitions[Int(isCompressed ? header >> 5 & 3 : header & 0x0F)],
                    position + definition.size <= bytes.count
                else { return start }
                if isCompressed, let last = timestamp { timestamp = last + ((UInt64(header) &- last) & 0x1F) }
                let reading = readMessage(definition, isTimed: isCompressed, channels: &collector.channels)
                if definition.message == .record { try collector.add(reading) }
            }
            return nil
        }

        private mutating func readDefinition(hasDeveloperFields: Bool) -> Definition {
            let isBigEndian = bytes[position + 1] == 1
            var definition = Definition(
                message: Message(rawValue: bytes.integer(at: position + 2, size: 2, bigEndian: isBigEndian)),
                isBigEndian: isBigEndian)
            position += 4
            for isDeveloper in hasDeveloperFields ? [false, true] : [false] {
                let count = Int(bytes[position])
                for field in stride(from: position + 1, to: position + 1 + 3 * count, by: 3) {
                    let size = Int(bytes[field + 1])
                    if !isDeveloper, (1...4).contains(size) {
                        definition.fields.append((bytes[field], definition.size, size))
                    }
                    definition.size += size
                }
                position += 1 + 3 * count
            }
            return definition
        }

        private mutating func readMessage(_ definition: Definition, isTimed: Bool, channels: inout ChannelCollector)
            -> Reading
        {
            var (reading, isTimed, uptime) = (Reading(), isTimed, TimeSpan?.none)
            for (number, offset, size) in definition.fields {
                let raw = bytes.integer(at: position + offset, size: size, bigEndian: definition.isBigEndian)
                let isPosition = number <= 1
                // A field that was not measured has all its bits set. A coordinate that was not measured has the
                // largest signed value instead.
                guard raw != (isPosition ? 0x7FFF_FFFF : (1 << (8 * size)) - 1) else { continue }
                switch (number, size) {
                case (253, 4): (timestamp, isTimed) = (raw, true)
                case (1, 4) where definition.message == .timestampCorrelation: uptime = .seconds(Double(raw))
                case (0, 4), (1, 4):
                    reading.set(
                        number == 0 ? .latitude : .longitude,
                        Double(Int32(truncatingIfNeeded: raw)) * Measure.semicircle)
                case (2, 2), (78, 4): reading.set(.altitude, Double(raw) / 5 - 500)
                case (6, 2), (73, 4): reading.set(.speed, Double(raw) / 1000)
                case (31, 1): reading.set(.accuracy, Double(raw))
                case _ where definition.message != .record: break
                case (3, 1): channels.set("heart rate", unit: "bpm", to: Double(raw))
                case (4, 1): channels.set("cadence", unit: "rpm", to: Double(raw))
                case (7, 2): channels.set("power", unit: "W", to: Double(raw))
                default: break
                }
            }
            if definition.message == .record { channels.endRow(of: &reading) }
            position += definition.size
            if isTimed, let timestamp {
                // Small values are seconds since the device was switched on.
                reading.time = Instant(unixSeconds: Double(timestamp) + (timestamp < 0x1000_0000 ? 0 : 631_065_600))
            }
            if let uptime, uptime < .day * 100, let time = reading.time { bootTime = time - uptime }
            return reading
        }
    }
}
