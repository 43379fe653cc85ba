import Geometry
import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

/// Makers that put their own numbers under a known tag. Each writes the drive of `Dashcam`.
struct DashcamMakerTests {
    private func telemetry(_ tag: String, header: String = "", _ packet: (Int) -> [UInt8]) throws -> Telemetry {
        let packets = (0..<6).map {
            DataTrack.Packet(bytes: packet($0), start: .seconds(Double($0)), duration: .seconds(1))
        }
        return try #require(Telemetry(DataTrack(tag: tag, packets: packets, header: Array(header.utf8)), name: "clip"))
    }

    /// A Novatek block with other numbers for the latitude, the longitude and the speed.
    private func block(_ second: Int, _ numbers: [Double]) -> [UInt8] {
        var block = Dashcam.novatek(second)
        block.replaceSubrange(76..<88, with: numbers.flatMap { bytes(Int(Float($0).bitPattern), 4) })
        return block
    }

    private func rexing(_ second: Int, knots: Double) -> [UInt8] {
        block(
            second,
            [187.982162849635 - 3 * Dashcam.latitude(second), 2199.19873715495 - 2 * Dashcam.longitude(second), knots])
    }

    private func expectDrive(_ telemetry: Telemetry, speed: Double?) throws {
        let log = try telemetry.log.get()
        #expect(log.seconds(after: Dashcam.noon) == [0, 1, 2, 3, 4, 5])
        for (second, fix) in log.fixes.enumerated() {
            #expect(isNear(fix.coordinate.latitude, Dashcam.latitude(second), within: 1e-5))
            #expect(isNear(fix.coordinate.longitude, Dashcam.longitude(second), within: 1e-4))
        }
        if let speed { #expect(isNear(log.fixes[0].speed, speed)) }
        #expect(telemetry.start?.unixSeconds == Dashcam.noon)
        #expect(telemetry.camera?.lens(for: PixelSize(width: 16, height: 9)) == nil)
    }

    @Test func transcendWritesDegreesAndKilometresAnHour() throws {
        let read = try telemetry(DataTrack.novatekTag) {
            block($0, [-Dashcam.latitude($0), -Dashcam.longitude($0), 54])
        }
        try expectDrive(read, speed: 15)
    }

    @Test func rexingIsToldByItsFirmwareOrByItsSpeed() throws {
        try expectDrive(telemetry(DataTrack.novatekTag, header: "3.01.054") { rexing($0, knots: 0) }, speed: 0)
        try expectDrive(telemetry(DataTrack.novatekTag) { rexing($0, knots: 28) }, speed: 14.404)
    }

    /// Its numbers are in the range of a Rexing's.
    @Test func aPlainDriveInTheCongoIsNoRexings() throws {
        let read = try telemetry(DataTrack.novatekTag) { block($0, [248 + Double($0) * 0.008, 2444, 28]) }
        #expect(isNear(try read.log.get().fixes[0].coordinate.latitude, -2.8))
    }

    @Test func eAceWritesText() throws {
        let read = try telemetry(DataTrack.novatekTag) { second in
            var block = Array(Dashcam.novatek(second, .earlyFloats).prefix(44))
            for packed in [3354 + Double(second) * 0.006, 7036 + Double(second) * 0.006] {
                block += packed.fixed(4).utf8 + [UInt8](repeating: 0, count: 11)
            }
            return block
        }
        try expectDrive(read, speed: nil)
    }

    @Test func scrambledPositionsAreRefused() throws {
        let marked = try telemetry(DataTrack.novatekTag) { Dashcam.novatek($0) + "LIGOGPSINFO\0".utf8 }
        expectRefusal("scrambled", "Kingslim", "rider.log") { try marked.log.get() }
        let unknown = try telemetry(DataTrack.novatekTag) { block($0, [3354 + Double($0), 7036, 28]) }
        expectRefusal("scrambled", "speed") { try unknown.log.get() }
    }

    @Test func vantrueWolfboxAndRoveBorrowGoProsTag() throws {
        try expectDrive(telemetry("gpmd", Dashcam.vantrue), speed: 14.305)
        try expectDrive(telemetry("gpmd", Dashcam.wolfbox), speed: 14.404)
        try expectDrive(telemetry("gpmd") { [0, 0] + Dashcam.novatek($0, .masked).dropFirst(20) }, speed: nil)
    }

    @Test func otherLayoutsUnderThatTagAreRefusedAndGetNoLens() throws {
        let kingslim = try telemetry("gpmd") { Array(Dashcam.novatek($0, .earlyFloats).dropFirst(16)) }
        expectRefusal("Kingslim") { try kingslim.log.get() }
        let unknown = try telemetry("gpmd") { _ in Array("something else".utf8) }
        expectRefusal("another maker", "rider.log") { try unknown.log.get() }
        #expect(unknown.camera == nil)
    }
}
