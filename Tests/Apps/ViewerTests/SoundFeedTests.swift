import Support
import Testing

@testable import Viewer

/// The sound's clock against the picture's, with a device and a time of day that the test moves.
struct SoundFeedTests {
    private final class Device: SoundOutput {
        var samples: [Int16] = []
        var clearings = 0

        var queued: Int { samples.count / 2 }

        func queue(_ more: [Int16]) { samples += more }
        func clear() { (samples, clearings) = ([], clearings + 1) }
    }

    private final class Stage {
        let device = Device()
        var playback = Playback(frameTimes: (0..<300).map { .seconds(Double($0) / 10) }, duration: .seconds(30))
        var now = TimeSpan.seconds(1000)
        private var feed: SoundFeed
        private var owed = 0.0

        /// Each sample tells its own time in the video, in hundredths of a second.
        init() {
            feed = SoundFeed(to: device) { range in
                var samples: [Int16] = []
                for hundredth in range.lowerBound / 480...range.upperBound / 480 {
                    let count = range.clamped(to: hundredth * 480..<hundredth * 480 + 480).count
                    samples += [Int16](repeating: Int16(hundredth), count: 2 * count)
                }
                return samples
            }
        }

        /// Returns the time of each gulp that the device took, and how far it was ahead of the picture, in seconds.
        @discardableResult
        func run(seconds: Double, pace: Double = 1) throws -> [(time: Double, error: Double)] {
            var heard: [(time: Double, error: Double)] = []
            for _ in 0..<Int(seconds * 50) {
                playback.pictureArrived()
                playback.advance(to: now)
                try feed.follow(playback.cue) { now }
                owed += 960 * pace
                while owed >= 1024 {
                    let time = device.samples.first.map { (Double($0) + 0.5) / 100 }
                    if let time { heard.append((time, time - playback.time.seconds)) }
                    device.samples.removeFirst(min(2048, device.samples.count))
                    owed -= 1024
                }
                now += .seconds(0.02)
            }
            return heard
        }
    }

    private let stage = Stage()

    private func worst(_ heard: [(time: Double, error: Double)]) -> Double { heard.map { abs($0.error) }.max() ?? 1 }

    /// Left alone, each of these would be 45 ms out by the end.
    @Test(arguments: [0.9985, 1.0015]) func aDeviceWithAPoorClockIsEasedIntoStep(pace: Double) throws {
        #expect(worst(try stage.run(seconds: 29, pace: pace)) < 0.035)
        #expect(stage.device.clearings == 0)
    }

    @Test func aDeviceThatStallsIsBroughtBack() throws {
        try stage.run(seconds: 1)
        try stage.run(seconds: 0.14, pace: 0)
        try stage.run(seconds: 1)
        #expect(worst(try stage.run(seconds: 1)) < 0.03)
    }

    @Test func itFollowsASeekAndAPauseAndStaysWithinALoop() throws {
        try stage.run(seconds: 0.5)
        stage.playback.seek(to: 6)
        #expect(worst(try stage.run(seconds: 0.5)) < 0.03)
        stage.playback.pause(on: 9)
        #expect(try stage.run(seconds: 0.5).isEmpty)
        stage.playback.setMarkIn(8)
        stage.playback.setMarkOut(11)
        stage.playback.play()
        let heard = try stage.run(seconds: 2)
        #expect(worst(heard) < 0.03)
        #expect(heard.allSatisfy { (0.8..<1.2).contains($0.time) })
        #expect(heard.count > 80)
    }

    @Test func itIsSilentAtOtherSpeedsAndWhileThePlayheadIsHeld() throws {
        try stage.run(seconds: 0.2)
        stage.playback.setSpeed(2)
        #expect(try stage.run(seconds: 0.2).isEmpty)
        stage.playback.setSpeed(1)
        #expect(worst(try stage.run(seconds: 0.2)) < 0.03)
        stage.playback.isHeld = true
        #expect(try stage.run(seconds: 0.2).isEmpty)
    }
}
