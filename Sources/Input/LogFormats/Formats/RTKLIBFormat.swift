import Foundation
import Geometry
import Support

/// The `.pos` solution files of RTKLIB and compatible programs. A comment line names the columns and the time scale.
enum RTKLIBFormat: LogFormat {
    static let name = "pos"

    static func matches(_ head: Bytes) -> Bool {
        var lines: [Bytes] = []
        head.prefix(1 << 14).split(at: head.index(of: .lineFeed) == nil ? .carriageReturn : .lineFeed, into: &lines)
        return lines.contains { Header($0) != nil }
    }

    static func read(_ input: LogInput, into collector: FixCollector) throws {
        var header: Header?
        collector.datum = .ellipsoid
        try input.forEachLine { line in
            // A comment line in the file says `WGS84/geodetic` if heights are measured from sea level, or
            // `WGS84/ellipsoidal` if they are measured from the ellipsoid.
            if header == nil, line.text.contains("/geodetic") { collector.datum = .seaLevel }
            if let later = Header(line.text) { header = later }
            guard let header, case let words = words(of: line.text, partedByCommas: header.hasCommas),
                let first = words.first, !first.starts(with: "%"), !first.starts(with: "#"), !(first == "\u{1A}")
            else { return }
            guard header.layout != .baseline else {
                throw Failure("it holds a baseline and no positions; write the solution as latitude and longitude")
            }
            if let reading = try header.reading(in: words, times: collector.times) {
                try collector.add(reading, place: "line \(line.number)")
            } else if line.isEnded {
                collector.dropped.add(.damaged, example: "line \(line.number): \(line.text.excerpt)")
            } else {
                collector.reportCut(atLine: line.number)
            }
        }
    }

    /// Splits a line into its columns. Unless `partedByCommas` is true, a comma is a decimal mark and does not end a
    /// column.
    private static func words(of line: Bytes, partedByCommas: Bool) -> [Bytes] {
        func isGap(_ byte: UInt8) -> Bool {
            byte.isBlank || byte == .quote || byte == UInt8(ascii: ";") || (partedByCommas && byte == .comma)
        }
        var (words, start) = ([Bytes](), line.skipping(from: 0, while: isGap))
        while start < line.count, words.count < 40 {
            let end = line.skipping(from: start) { !isGap($0) }
            words.append(line.slice(start, end))
            start = line.skipping(from: end, while: isGap)
        }
        return words
    }

    private struct Header {
        enum Layout { case degrees, sexagesimal, earthCentred, baseline }

        let layout: Layout
        let hasCommas: Bool
        /// The time scale: `gpst`, `utc` or `jst`.
        private let scale: String
        /// The names of the columns after the time and the position.
        private let others: [String]

        init?(_ line: Bytes) {
            let start = line.skipping(from: 0) { $0.isBlank || $0 == .quote }
            guard line[start] == UInt8(ascii: "%") else { return nil }
            let text = line.from(start + 1)
            // The header `latitude(d'")` contains a quotation mark, so its closing bracket becomes a separate word. The
            // filter removes that word.
            let names = words(of: text, partedByCommas: true).map(\.string.simplified).filter { !$0.isEmpty }
            let layouts: [String: Layout] = [
                "latitudedeg": .degrees, "latituded": .sexagesimal, "xecefm": .earthCentred, "ebaselinem": .baseline,
            ]
            guard names.count >= 5, ["gpst", "utc", "jst"].contains(names[0]), let layout = layouts[names[1]] else {
                return nil
            }
            (self.layout, hasCommas, scale, others) = (layout, text.contains(","), names[0], Array(names.dropFirst(4)))
        }

        /// Returns the row's reading, or nil if the row is incomplete or cannot be read.
        func reading(in words: [Bytes], times: TimeReader) throws -> Reading? {
            let width = layout == .sexagesimal ? 7 : 3
            let numbers = words.dropFirst(2).compactMap(\.number)
            guard numbers.count == words.count - 2, numbers.count >= width + others.count,
                let time = try time(words[0], words[1], times: times)
            else { return nil }
            var reading = Reading()
            reading.time = time
            if layout == .earthCentred {
                let point = Vector3(numbers[0], numbers[1], numbers[2])
                guard (6e6..<7e6).contains(point.length) else { return reading }
                let (place, height) = Coordinate.place(ofEarthCentred: point)
                (reading.latitude, reading.longitude) = (place.latitude, place.longitude)
                reading.set(.altitude, height)
            } else {
                func degrees(_ index: Int) -> Double {
                    guard layout == .sexagesimal else { return numbers[index] }
                    let size = abs(numbers[3 * index]) + numbers[3 * index + 1] / 60 + numbers[3 * index + 2] / 3600
                    return words[2 + 3 * index][0] == .minus ? -size : size
                }
                (reading.latitude, reading.longitude) = (degrees(0), degrees(1))
                reading.set(.altitude, numbers[width - 1])
            }
            func value(_ name: String) -> Double? { others.firstIndex(of: name).map { numbers[width + $0] } }
            reading.isVoid = value("q") == 0
            if let north = value("sdnm"), let east = value("sdem") { reading.set(.accuracy, hypot(north, east)) }
            if let north = value("vnms"), let east = value("vems") { reading.setVelocity(east: east, north: north) }
            return reading
        }

        /// Reads a time from two columns: a date and a time of day, or a GPS week and the seconds into that week.
        private func time(_ first: Bytes, _ second: Bytes, times: TimeReader) throws -> Instant? {
            var clock: Instant?
            if let week = first.digits, week < 6000, let seconds = second.number, (0...604_801).contains(seconds) {
                clock = GPSTime.epoch + .seconds(Double(week) * 604_800) + .seconds(seconds)
            } else if let midnight = times.stamp(first)?.midnight {
                clock = WrittenTime(second)?.clock.map { midnight + $0 }
            }
            return clock.map { scale == "gpst" ? GPSTime.utc(of: $0) : $0 - .seconds(scale == "jst" ? 9 * 3600 : 0) }
        }
    }
}

extension Coordinate {
    /// Returns the latitude and longitude of an Earth-centred point, and its height above the ellipsoid in metres.
    fileprivate static func place(ofEarthCentred point: Vector3) -> (place: Coordinate, height: Double) {
        var (place, height) = (Coordinate(earthCentred: point), 0.0)
        for _ in 0..<3 {
            let (latitude, longitude) = (Angle.degrees(place.latitude), Angle.degrees(place.longitude))
            let up = Vector3(latitude.cosine * longitude.cosine, latitude.cosine * longitude.sine, latitude.sine)
            height = (point - place.earthCentred).dot(up)
            place = Coordinate(earthCentred: point - up * height)
        }
        return (place, height)
    }
}
