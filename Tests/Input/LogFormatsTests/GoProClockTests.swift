import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

struct GoProClockTests {
    /// A packet for each second of video, stamped so many seconds after 09:30.
    private func telemetry(_ stamps: [Double], cuts: [Double] = []) throws -> Telemetry {
        let packets = stamps.enumerated().map { index, stamp in
            let clock =
                "\((30 + Int(stamp) / 60).padded(to: 2))\((100 + stamp.truncatingRemainder(dividingBy: 60)).fixed(3).dropFirst())"
            let stream = GPMF.gps5([(51.5, 0.1), (51.5, 0.1)], time: "24051809" + clock, lock: stamp < 0 ? 0 : 3)
            return DataTrack.Packet(
                bytes: GPMF.list("DEVC", [stream]), start: .seconds(Double(index)), duration: .seconds(1))
        }
        return try #require(
            Telemetry(DataTrack(tag: "gpmd", packets: packets, cuts: cuts.map(TimeSpan.seconds)), name: "clip"))
    }

    /// Each piece's video time, its seconds after 09:30 and its rate.
    private func pieces(_ stamps: [Double], cuts: [Double] = []) throws -> [[Double]] {
        try telemetry(stamps, cuts: cuts).receiverClock.map {
            [$0.videoTime.seconds, $0.instant.unixSeconds - Drive.start, $0.rate].map { ($0 * 10).rounded() / 10 }
        }
    }

    @Test func jitterAndWrongStampsLeaveOnePiece() throws {
        #expect(try pieces([0, 1.1, 2, 2.9, 4, 5, 6.1, 7]) == [[0, 0, 1]])
        #expect(try pieces([0, 1, 2, 3, 44, 5, 6, 7, 8]) == [[0, 0, 1]])
        #expect(try pieces([7, 11, 12, 13, 14, 15]) == [[0, 10, 1]])
        #expect(try pieces([0, 1, 2, 3, 4, 5], cuts: [3]) == [[0, 0, 1]])
    }

    @Test func aPauseBeginsAPiece() throws {
        #expect(try pieces([0, 1, 2, 60, 61, 62]) == [[0, 0, 1], [3, 60, 1]])
        #expect(try pieces([60, 61, 62, 0, 1, 2]) == [[0, 60, 1], [3, 0, 1]])
        #expect(try pieces([0, 10, 20, 100, 110, 120]) == [[0, 0, 10], [3, 100, 10]])
    }

    @Test func aClipWithALateLockBeginsAtItsCut() throws {
        #expect(try pieces([0, 1, 2, -1, -1, 62, 63, 64], cuts: [3]) == [[0, 0, 1], [3, 60, 1]])
    }

    @Test func aTimeLapseMayChangeItsSpeed() throws {
        #expect(try pieces([0, 10, 20, 21, 22, 23, 33, 43]) == [[0, 0, 10], [2, 20, 1], [5, 23, 10]])
        #expect(try pieces([0, 10, 20, 25.5, 26.5, 27.5, 28.5]).last == [3, 25.5, 1])
        #expect(try pieces([0, 2, 7, 17, 32]) == [[0, 0, 2], [1, 2, 5], [2, 7, 10], [3, 17, 15]])
        let seconds = try telemetry([0, 10, 20, 21, 22, 23, 24]).log.get().seconds()
        #expect(seconds.prefix(6) == [0, 5, 10, 15, 20, 20.5])
    }

    @Test func theStepToTheRightLeapSecondsMendsWhatCameBefore() throws {
        let telemetry = try telemetry([12, 13, 14, 15, 16, 15, 16, 17])
        #expect(telemetry.start?.unixSeconds == Drive.start + 10)
        #expect(try telemetry.log.get().seconds() == (0..<16).map { 10 + Double($0) / 2 })
    }
}
