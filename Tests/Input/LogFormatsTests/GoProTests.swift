import Geometry
import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

@Suite struct GoProTests {
    private func stream(_ items: [UInt8]...) -> [UInt8] { GPMF.list("STRM", items) }

    private func telemetry(pace: Double = 1, settings: [UInt8] = [], _ streams: (Drive.Point) -> [UInt8])
        throws -> Telemetry
    {
        let packets = Drive.points.map {
            DataTrack.Packet(
                bytes: GPMF.list("DEVC", [streams($0)]), start: .seconds(Double($0.second) / pace),
                duration: .seconds(1 / pace))
        }
        return try #require(Telemetry(DataTrack(tag: "gpmd", packets: packets, header: settings), name: "clip"))
    }

    private func gps5(_ point: Drive.Point, lock: Int = 3, samples: Int = 1) -> [UInt8] {
        GPMF.gps5(
            Array(repeating: (point.latitude, point.longitude), count: samples), time: "2405180930\(point.ss).000",
            lock: lock)
    }

    @Test func gps5SpreadsItsSamplesOverThePacket() throws {
        let telemetry = try telemetry { gps5($0, samples: 4) }
        #expect(try telemetry.log.get().seconds() == (0..<32).map { Double($0) / 4 })
        #expect(telemetry.start?.unixSeconds == Drive.start)
        #expect(telemetry.rate == 1)
    }

    @Test func gps9HasATimeForEachSample() throws {
        let telemetry = try telemetry { point in
            // 18 May 2024 is day 8904 from 2000.
            let longs: [Double] = [
                point.latitude * 1e7, point.longitude * 1e7, 30000, 13100, 1310, 8904,
                34_200_000 + Double(point.second) * 1000,
            ]
            let sample: [UInt8] = longs.flatMap { bytes(Int($0.rounded()), 4, bigEndian: true) } + [0, 150, 0, 3]
            return stream(
                GPMF.text("TYPE", "lllllllSS"),
                GPMF.longs("SCAL", [10_000_000, 10_000_000, 1000, 1000, 100, 1, 1000, 100, 1]),
                GPMF.item("GPS9", "?", size: 32, sample))
        }
        expectDrive(try telemetry.log.get())
        #expect(telemetry.start?.unixSeconds == Drive.start)
    }

    @Test func aLateLockDoesNotMoveTheClock() throws {
        let telemetry = try telemetry {
            $0.second < 3 ? GPMF.gps5([(10, 10)], time: "151018000003.000", lock: 0) : gps5($0)
        }
        let log = try telemetry.log.get()
        #expect(log.seconds() == [3, 4, 5, 6, 7])
        #expect(log.warnings.contains("no GPS lock for 3 of its 8"))
        #expect(telemetry.start?.unixSeconds == Drive.start)
    }

    @Test func noLockSaysSo() throws {
        let telemetry = try telemetry { gps5($0, lock: 0) }
        expectRefusal("clip", "no GPS lock", "rider.log") { try telemetry.log.get() }
        #expect(telemetry.start == nil)
    }

    @Test func aTimeLapseGivesItsRate() throws {
        let telemetry = try telemetry(pace: 10) { gps5($0) }
        #expect(isNear(telemetry.rate, 10))
        #expect(isNear(telemetry.start?.unixSeconds, Drive.start))
    }

    /// GoPro's axes point left, back and up. `YxZ` stores them as back, right and up.
    @Test func sensorsTurnToForwardRightAndDown() throws {
        func sensor(_ key: String, _ values: [Int]) -> [UInt8] {
            stream(GPMF.text("ORIN", "YxZ"), GPMF.longs("SCAL", [100]), GPMF.longs(key, values + values, width: 3))
        }
        let motion =
            try telemetry { gps5($0) + sensor("ACCL", [100, 200, 981]) + sensor("GYRO", [0, 0, 50]) }.motion?.samples
            ?? []
        try #require(motion.map { $0.time.unixSeconds } == (0..<16).map { Double($0) / 2 })
        #expect((motion[5].acceleration - Vector3(-1, 2, -9.81)).length < 1e-6)
        #expect(try (#require(motion[5].rotationRate) - Vector3(0, 0, -0.5)).length < 1e-6)
    }

    @Test func lensAndStabilisationTags() throws {
        let tags = [
            GPMF.text("MINF", "HERO11 Black"), GPMF.text("VFOV", "L"), GPMF.text("EISA", "HS High"),
            GPMF.item("ZFOV", "f", size: 4, bytes(Int(Float(93.5).bitPattern), 4, bigEndian: true)),
        ]
        let camera = try telemetry(settings: GPMF.list("DEVC", tags)) { gps5($0) }.camera
        #expect(camera?.summary == "Camera: HERO11 Black, Linear lens, 93.5° across the diagonal, stabilised")
    }
}
