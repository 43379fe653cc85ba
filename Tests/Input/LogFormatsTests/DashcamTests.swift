import Geometry
import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

struct DashcamTests {
    private func track(_ tag: String, _ packets: [[UInt8]], length: Double = 1, created: Double? = nil) -> Telemetry? {
        let timed = packets.enumerated().map {
            DataTrack.Packet(bytes: $1, start: .seconds(Double($0) * length), duration: .seconds(length))
        }
        let track = DataTrack(tag: tag, packets: timed, creationTime: created.map(Instant.init(unixSeconds:)))
        return Telemetry(track, name: "clip")
    }

    @Test func aBlackVuesLateLockDoesNotMoveTheClock() throws {
        let text = (0..<8).flatMap { Dashcam.blackVue($0, hasLock: $0 >= 3) }
        let telemetry = try #require(track(DataTrack.blackVueTag, [text], length: 8))
        #expect(try telemetry.log.get().seconds(after: Dashcam.noon) == [3, 4, 5, 6, 7])
        #expect(telemetry.start?.unixSeconds == Dashcam.noon)
    }

    @Test func novatekBlocksWithNoFixSayWhatToDo() throws {
        let telemetry = try #require(track(DataTrack.novatekTag, [Array(Dashcam.novatek(0).prefix(60))]))
        expectRefusal("clip", "no GPS lock", "rider.log") { try telemetry.log.get() }
    }

    /// 1,400,068,818 s of GPS time is noon UTC on that day.
    @Test(arguments: [1_400_068_818.0, Dashcam.noon], [nil, Dashcam.noon])
    func cammTakesEitherEpoch(start: Double, created: Double?) throws {
        let packets = (0..<4).map { Dashcam.camm($0, time: start + Double($0)) }
        let log = try #require(track("camm", packets, created: created)).log.get()
        #expect(log.seconds(after: Dashcam.noon) == [0, 1, 2, 3])
        #expect(isNear(log.fixes[0].speed, 14.21))
        #expect(isNear(log.fixes[0].course?.degrees, 219.29))
    }

    @Test func cammWithNoPositionsIsNoTelemetry() {
        #expect(track("camm", [[0, 0, 2, 0] + [UInt8](repeating: 1, count: 12)]) == nil)
    }

    /// One damaged packet may lose its own fix, and must leave the clock and the other fixes alone.
    @Test(arguments: [DataTrack.blackVueTag, DataTrack.novatekTag, "camm"])
    func aMutatedPacketSparesTheRest(tag: String) throws {
        var random = SeededRandom(seed: 17)
        for round in 0..<200 {
            var packets: [[UInt8]] = (0..<9).map { second in
                switch tag {
                case "camm": Dashcam.camm(second, time: Dashcam.noon + Double(second))
                case DataTrack.blackVueTag: Dashcam.blackVue(second)
                default: Array(Dashcam.novatek(second, Dashcam.NovatekLayout.allCases[round % 4]).prefix(160))
                }
            }
            packets[4] = MutationTests.mutated(packets[4], &random)
            let isText = tag == DataTrack.blackVueTag
            let read = try #require(track(tag, isText ? [packets.flatMap(\.self)] : packets, length: isText ? 9 : 1))
            let seconds = try read.log.get().seconds(after: Dashcam.noon)
            #expect(Set(seconds).isSuperset(of: [0, 1, 2, 3, 6, 7, 8]), "round \(round)")
            #expect(read.start?.unixSeconds == Dashcam.noon, "round \(round)")
        }
    }
}
