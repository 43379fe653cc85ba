import LogFormats
import Support
import Testing
import Tracks

/// The `size` low bytes of a number.
func bytes(_ value: Int, _ size: Int, bigEndian: Bool = false) -> [UInt8] {
    let little = (0..<size).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
    return bigEndian ? little.reversed() : little
}

@Suite struct FITTests {
    private let epoch = 631_065_600

    private func file(_ body: [UInt8], headerSize: UInt8 = 14) -> [UInt8] {
        let whole: [UInt8] =
            [headerSize, 0x20, 0, 8] + bytes(body.count, 4) + ".FIT".utf8 + (headerSize == 14 ? [0, 0] : []) + body
        var sum = 0
        for byte in whole {
            sum ^= Int(byte)
            for _ in 0..<8 { sum = sum >> 1 ^ (sum & 1) * 0xA001 }
        }
        return whole + bytes(sum, 2)
    }

    /// Each field is of four bytes.
    private func definition(local: UInt8, message: Int = 20, fields: [UInt8], bigEndian: Bool = false) -> [UInt8] {
        [0x40 | local, 0, bigEndian ? 1 : 0] + bytes(message, 2, bigEndian: bigEndian) + [UInt8(fields.count)]
            + fields.flatMap { [$0, 4, 0x86] }
    }

    private func record(_ header: UInt8, _ point: Drive.Point, time: Int?, bigEndian: Bool = false) -> [UInt8] {
        let semicircles = [point.latitude, point.longitude].map { Int(($0 * 2_147_483_648 / 180).rounded()) }
        return [header] + ([time].compactMap(\.self) + semicircles).flatMap { bytes($0, 4, bigEndian: bigEndian) }
    }

    private func records(_ points: some Sequence<Drive.Point>, bigEndian: Bool = false) -> [UInt8] {
        definition(local: 0, fields: [253, 0, 1], bigEndian: bigEndian)
            + points.flatMap { record(0, $0, time: $0.unix - epoch, bigEndian: bigEndian) }
    }

    @Test func byteOrderIsPerDefinition() throws {
        expectDrive(try read(file(records(Drive.points[..<4]) + records(Drive.points[4...], bigEndian: true))))
    }

    @Test func chainedFilesWithEitherHeader() throws {
        expectDrive(try read(file(records(Drive.points[..<4]), headerSize: 12) + file(records(Drive.points[4...]))))
    }

    /// Local type 2 sets the bit that otherwise marks a definition, and the five bits of time wrap at the fourth fix.
    @Test func compressedTimes() throws {
        let first = (Int(Drive.start) - epoch) / 32 * 32 + 29
        let later: [UInt8] = Drive.points.dropFirst().flatMap {
            record(0xC0 | UInt8((first + $0.second) % 32), $0, time: nil)
        }
        let body = definition(local: 0, fields: [253, 0, 1]) + record(0, Drive.points[0], time: first)
        expectDrive(try read(file(body + definition(local: 2, fields: [0, 1]) + later)), from: Double(first + epoch))
    }

    @Test func developerFieldsAndMissingPositionsAreSkipped() throws {
        var head: [UInt8] = definition(local: 1, fields: [253, 0, 1]) + [1, 0, 3, 0]
        head[0] |= 0x20
        let unlocked: [UInt8] =
            [1] + [Int(Drive.start) - epoch - 5, 0x7FFF_FFFF, 0x7FFF_FFFF].flatMap { bytes($0, 4) } + [9, 9, 9]
        expectDrive(
            try read(file(head + unlocked + Drive.points.flatMap { record(1, $0, time: $0.unix - epoch) + [9, 9, 9] })))
    }

    @Test func enhancedAltitudeAndSpeed() throws {
        let point = Drive.points[0]
        let body = definition(local: 0, fields: [253, 0, 1, 78, 73]) + record(0, point, time: point.unix - epoch)
        let fix = try read(file(body + bytes(2650, 4) + bytes(70_500, 4))).fixes[0]
        #expect(fix.altitude == 30)
        #expect(fix.speed == 70.5)
    }

    @Test func anActionCamerasUptimeIsTiedToUTC() throws {
        let body =
            definition(local: 0, fields: [253, 0, 1]) + Drive.points.flatMap { record(0, $0, time: 100 + $0.second) }
        let tie: [UInt8] =
            definition(local: 1, message: 162, fields: [253, 1]) + [1] + bytes(Int(Drive.start) - epoch + 20, 4)
            + bytes(120, 4)
        expectDrive(try read(file(body + tie)))
    }

    @Test func aWrongChecksumKeepsTheFixes() throws {
        var damaged = file(records(Drive.points))
        damaged[damaged.count - 1] ^= 0xFF
        expectDrive(try read(damaged), warning: "checksum")
    }
}
