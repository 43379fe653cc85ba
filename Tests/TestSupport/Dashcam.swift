import Foundation
import Support

/// Writes what dashcams and 360° cameras record in each second of a drive: south-west from 33.9° S, 70.6° W, at noon
/// UTC on 18 May 2024.
package enum Dashcam {
    package enum NovatekLayout: CaseIterable, Sendable { case floats, earlyFloats, sentence, masked }

    package static let noon = 1_716_033_600.0

    package static func latitude(_ second: Int) -> Double { -33.9 - 0.0001 * Double(second) }
    package static func longitude(_ second: Int) -> Double { -70.6 - 0.0001 * Double(second) }

    /// One line, led by the camera's own clock, which is two hours ahead.
    package static func blackVue(_ second: Int, hasLock: Bool = true) -> [UInt8] {
        Array("[\((Int(noon) + 7200 + second) * 1000)]\(rmc(second, hasLock: hasLock))\r\n\n".utf8)
    }

    package static func novatek(_ second: Int, _ layout: NovatekLayout = .floats) -> [UInt8] {
        var block = bigEndian(256) + "freeGPS ".utf8
        func pad(to count: Int) { block += repeatElement(0, count: count - block.count) }
        let (north, east) = (minutes(latitude(second)), minutes(longitude(second)))
        switch layout {
        case .floats, .earlyFloats:
            pad(to: layout == .floats ? 48 : 16)
            block += [12, second / 60, second % 60, 24, 5, 18].flatMap { little(UInt32($0)) } + "ASW\0".utf8
            block += [north, east, 28, 220].flatMap { little(Float($0).bitPattern) }
        case .sentence:
            pad(to: 52)
            block += "202405181400\(second.padded(to: 2))".utf8
            pad(to: 80)
            block += (rmc(second) + "\r\n").utf8
        case .masked:
            pad(to: 18)
            let place = "S\(Int((north * 1e4).rounded()))W0\(Int((east * 1e4).rounded()))00000052"
            let text = "202405181200\(second.padded(to: 2))" + String(repeating: " ", count: 16) + place
            block += (Array("\0\0XKZD".utf8) + [0xFE, 0xFE] + text.utf8).map { $0 ^ 0xAA }
        }
        pad(to: 256)
        return block
    }

    /// A packet of a Vantrue N2S, at 32 miles an hour.
    package static func vantrue(_ second: Int) -> [UInt8] {
        var packet = [UInt8](repeating: 0, count: 162)
        func put(_ bytes: [UInt8], at offset: Int) {
            packet.replaceSubrange(offset..<offset + bytes.count, with: bytes)
        }
        put(Array("FMAS".utf8), at: 0)
        put(Array("SAMM".utf8), at: 80)
        put(little(UInt16(2024)) + [5, 18, 12, 0, UInt8(second)], at: 96)
        // Each 0.0001° is 36 hundredths of a second.
        let hundredths = little(UInt16(36 * second))
        put(Array("AWS".utf8) + [70, 36, 0] + hundredths, at: 120)
        put([33, 54] + hundredths + [32, 0, 220, 0], at: 128)
        return packet
    }

    /// A packet of a Wolfbox G900, at 28 knots.
    package static func wolfbox(_ second: Int) -> [UInt8] {
        var packet = [UInt8](repeating: 0, count: 252)
        func put(_ bytes: [UInt8], at offset: Int) {
            packet.replaceSubrange(offset..<offset + bytes.count, with: bytes)
        }
        let (south, west) = (-minutes(latitude(second)), -minutes(longitude(second)))
        for (offset, value) in [(72, 28), (88, 220), (176, south), (192, west), (232, 500)] {
            put(little(Int64((value * 1e5).rounded())) + little(Int64(100_000)), at: offset)
        }
        for (offset, parts) in [(16, [8, 0, second]), (104, [18, 5, 2024]), (160, [12, 0, second])] {
            put(parts.flatMap { little(UInt32($0)) }, at: offset)
        }
        put(Array("0000000000000000HYTH".utf8), at: 136)
        return packet
    }

    /// A full GPS record of 60 bytes. `time` is its own field for that.
    package static func camm(_ second: Int, time: Double) -> [UInt8] {
        let place = [latitude(second), longitude(second)].flatMap { little($0.bitPattern) }
        let rest = [Float(500), 3, 5, -9, -11, 0, 1].flatMap { little($0.bitPattern) }
        return Array([[0, 0, 6, 0], little(time.bitPattern), little(UInt32(3)), place, rest].joined())
    }

    package static func box(_ name: String, _ contents: [UInt8]) -> [UInt8] {
        bigEndian(8 + contents.count) + name.utf8 + contents
    }

    package static func bigEndian(_ value: Int) -> [UInt8] { little(UInt32(value)).reversed() }

    private static func little(_ value: some FixedWidthInteger) -> [UInt8] {
        withUnsafeBytes(of: value.littleEndian, Array.init)
    }

    private static func minutes(_ degrees: Double) -> Double {
        abs(degrees).rounded(.down) * 100 + abs(degrees).truncatingRemainder(dividingBy: 1) * 60
    }

    private static func rmc(_ second: Int, hasLock: Bool = true) -> String {
        let time = "12\((second / 60).padded(to: 2))\((second % 60).padded(to: 2)).00"
        let place = "\(minutes(latitude(second)).fixed(5)),S,0\(minutes(longitude(second)).fixed(5)),W"
        let body = "GPRMC,\(time),\(hasLock ? "A" : "V"),\(place),28.0,220.0,180524,,,A"
        return "$\(body)*" + String(format: "%02X", body.utf8.reduce(0, ^))
    }
}
