import Foundation
import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

struct GoProClockTests {
    /// A packet for each `length` seconds of video, stamped so many seconds after 09:30.
    private func telemetry(_ stamps: [Double], cuts: [Double] = [], length: Double = 1) throws -> Telemetry {
        let packets = stamps.enumerated().map { index, stamp in
            let clock =
                "\((30 + Int(stamp) / 60).padded(to: 2))\((100 + stamp.truncatingRemainder(dividingBy: 60)).fixed(3).dropFirst())"
            let stream = GPMF.gps5([(51.5, 0.1), (51.5, 0.1)], time: "24051809" + clock, lock: stamp < 0 ? 0 : 3)
            return DataTrack.Packet(
                bytes: GPMF.list("DEVC", [stream]), start: .seconds(Double(index) * length), duration: .seconds(length))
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
        #expect(try pieces([0, 10, 20, 25.5, 26.5, 27.5, 28.5]) == [[0, 0, 10], [2.5, 25, 1]])
        #expect(try pieces([0, 2, 7, 17, 32]) == [[0, 0, 2], [1, 2, 5], [2, 7, 10], [3, 17, 15]])
        let seconds = try telemetry([0, 10, 20, 21, 22, 23, 24]).log.get().seconds()
        #expect(seconds.prefix(6) == [0, 5, 10, 15, 20, 20.5])
    }

    enum Speed: CaseIterable {
        case rising, falling, wavering, switched, slowed

        /// The real seconds that have passed at a second of the video.
        func elapsed(_ time: Double) -> Double {
            let square: Double = time * time
            switch self {
            case .rising: return 12 * time + 0.3 * square
            case .falling: return 30 * time - 0.7 * square
            case .wavering: return 3 * time + 2 * sin(time)
            case .switched:
                let (first, last): (Double, Double) = (min(time, 5.5), max(time - 12, 0))
                return time + first + 14 * last
            case .slowed: return time < 8 ? 10 * time : 76 + time / 2
            }
        }
    }

    /// A stamp for each frame, which the receiver rounds to one of its 18 samples a second.
    @Test(arguments: Speed.allCases) func everyFrameOfATimeWarpGetsItsOwnTime(speed: Speed) throws {
        let frames: [Double] = (0..<600).map { Double($0) / 30 }
        let stamps: [Double] = frames.map { (speed.elapsed($0) * 18).rounded() / 18 }
        let clock = try telemetry(stamps, length: 1.0 / 30).receiverClock
        var worst = 0.0
        for frame in frames {
            let piece = try #require(clock.piece(at: .seconds(frame)))
            let seconds: Double = piece.instant(at: .seconds(frame)).unixSeconds - Drive.start
            worst = max(worst, abs(seconds - speed.elapsed(frame)))
        }
        #expect(worst < 0.2)
        #expect(clock.steps.isEmpty)
    }

    @Test func aPauseInATimeWarpIsAStep() throws {
        let stamps = (0..<300).map { frame -> Double in
            let pause: Double = frame < 150 ? 0 : 20
            return Speed.rising.elapsed(Double(frame) / 30) + pause
        }
        let steps = try telemetry(stamps, length: 1.0 / 30).receiverClock.steps
        #expect(steps.map(\.videoTime) == [TimeSpan.seconds(5)])
        #expect(isNear(steps.first?.jump.seconds, 20, within: 0.2))
    }

    @Test(arguments: [0.25, 0.6, 0.95]) func aFirstStampThatIsLateMovesNeitherClockNorFixes(late: Double) throws {
        let telemetry = try telemetry([late, 1, 2, 3, 4])
        #expect(telemetry.receiverClock.map(\.rate) == [1])
        #expect(telemetry.start?.unixSeconds == Drive.start)
        #expect(try telemetry.log.get().seconds() == (0..<10).map { Double($0) / 2 })
    }

    @Test func clipsOutOfOrderAreNoLeapSeconds() throws {
        #expect(try pieces([10, 11, 12, 3, 4, 5], cuts: [3]) == [[0, 10, 1], [3, 3, 1]])
    }

    @Test func theStepToTheRightLeapSecondsMendsWhatCameBefore() throws {
        let telemetry = try telemetry([12, 13, 14, 15, 16, 15, 16, 17])
        #expect(telemetry.start?.unixSeconds == Drive.start + 10)
        #expect(try telemetry.log.get().seconds() == (0..<16).map { 10 + Double($0) / 2 })
    }
}
