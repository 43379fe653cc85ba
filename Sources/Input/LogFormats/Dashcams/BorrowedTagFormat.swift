import Platform
import Support

/// Dashcam tracks that use GoPro's track tag, `gpmd`, but have their maker's own layout. Each packet holds one fix.
enum BorrowedTagFormat: TrackFormat {
    static let name = "dashcam"
    static let trackTag: String? = GPMFFormat.trackTag

    private enum Layout: String, CaseIterable {
        case vantrue = "Vantrue"
        case wolfbox = "Wolfbox or Redtiger"
        case rove = "Rove"
        case kingslim = "Kingslim"

        func matches(_ packet: Bytes) -> Bool {
            switch self {
            case .vantrue: packet.starts(with: "FMAS\0\0\0\0")
            case .wolfbox:
                packet.from(136).starts(with: "0000000000000000")
                    || packet.from(136).starts(with: "https://www.redtiger")
            case .rove: packet.integer(at: 0, size: 6, bigEndian: true) == 0xF2E1_F0EE
            case .kingslim:
                packet.prefix(128).contains(NovatekFormat.scrambledMark)
                    || (packet.from(21).starts(with: "\0\0\0A") && packet[25].hemisphereSign != nil)
            }
        }

        /// Returns the packet's reading, or nil if the packet holds no fix.
        func reading(in packet: Bytes) -> Reading? {
            guard matches(packet) else { return nil }
            return switch self {
            case .vantrue: vantrueReading(in: packet)
            case .wolfbox: wolfboxReading(in: packet)
            case .rove: NovatekFormat.masked(record: packet)
            case .kingslim: nil
            }
        }
    }

    static func read(_ track: DataTrack, into collector: FixCollector) throws {
        let advice = "export a GPX with its maker's player, and give that as rider.log"
        let layouts = track.packets.lazy.compactMap { packet in
            packet.bytes.withBytes { bytes in Layout.allCases.first { $0.matches(bytes) } }
        }
        guard let layout = layouts.first else {
            throw Failure("its track has GoPro's tag, gpmd, but another maker's layout, which is not known; \(advice)")
        }
        collector.camera = CameraRecord(model: layout.rawValue + " dashcam")
        guard layout != .kingslim else {
            throw Failure("this is a Kingslim dashcam's track, whose positions are scrambled; \(advice)")
        }
        let readings = track.packets.map { $0.bytes.withBytes(layout.reading) }
        guard readings.contains(where: { $0 != nil && $0?.flaw == nil }) else {
            throw Failure(
                "the \(layout.rawValue) dashcam had no GPS lock; give the rider a log or a position "
                    + "(rider.log or rider.position)")
        }
        try NovatekFormat.collect(readings, of: track, into: collector)
    }

    /// Reads Vantrue's layout. The date and time start at byte 96. From byte 120 come the status, the hemispheres, the
    /// longitude, the latitude, the speed in miles an hour, and the course. Each coordinate is stored as degrees,
    /// minutes and hundredths of a second.
    private static func vantrueReading(in packet: Bytes) -> Reading? {
        func number(_ offset: Int, size: Int = 1) -> Int {
            Int(packet.integer(at: offset, size: size, bigEndian: false))
        }
        func degrees(whole: Int, hundredths: Int, hemisphere: Int) -> Double? {
            let minutes = Double(number(whole + 1)) + Double(number(hundredths, size: 2)) / 6000
            return packet[hemisphere].hemisphereSign.map { $0 * (Double(number(whole)) + minutes / 60) }
        }
        let parts = [number(100), number(101), number(102), number(96, size: 2), number(98), number(99)]
        guard packet.count >= 136, packet[120] == UInt8(ascii: "A"), let time = NovatekFormat.time(of: parts) else {
            return nil
        }
        var reading = Reading()
        reading.time = time
        reading.set(.longitude, degrees(whole: 123, hundredths: 126, hemisphere: 121))
        reading.set(.latitude, degrees(whole: 128, hundredths: 130, hemisphere: 122))
        reading.set(.speed, Double(number(132, size: 2)) * Measure.milePerHour)
        reading.set(.course, Double(number(134, size: 2)))
        return reading
    }

    /// Reads Wolfbox's layout. Each value is a signed integer of 8 bytes, followed by its divisor. Coordinates are
    /// `dddmm.mmmm`, and the speed is in knots. The time at byte 160 comes from the receiver. The packet has another
    /// time before that, from the camera's own clock, which is not used.
    private static func wolfboxReading(in packet: Bytes) -> Reading? {
        func value(_ offset: Int) -> Double? {
            let parts = [offset, offset + 8].map {
                Int64(bitPattern: packet.integer(at: $0, size: 8, bigEndian: false))
            }
            return parts[1] > 0 ? Double(parts[0]) / Double(parts[1]) : nil
        }
        func degrees(_ offset: Int) -> Double? {
            guard let packed = value(offset), abs(packed) < 18001 else { return nil }
            return abs(packed).degreesFromPackedMinutes.map { packed < 0 ? -$0 : $0 }
        }
        let parts = [160, 164, 168, 112, 108, 104].map { Int(packet.integer(at: $0, size: 4, bigEndian: false)) }
        guard packet.count >= 248, let time = NovatekFormat.time(of: parts) else { return nil }
        var reading = Reading()
        reading.time = time
        reading.set(.latitude, degrees(176))
        reading.set(.longitude, degrees(192))
        reading.set(.speed, value(72).map { $0 * Measure.knot })
        reading.set(.course, value(88))
        reading.set(.altitude, value(232))
        return reading
    }
}
