import Support
import Testing

@testable import Viewer

struct PlaybackTests {
    /// Ten seconds at ten frames a second, with its clock started at 100 s of the day.
    private func started(_ prepare: (inout Playback) -> Void = { _ in }) -> Playback {
        var playback = Playback(frameTimes: (0..<100).map { .seconds(Double($0) / 10) }, duration: .seconds(10))
        prepare(&playback)
        playback.pictureArrived()
        playback.advance(to: .seconds(100))
        return playback
    }

    @Test(arguments: [(0.25, 5), (1, 20), (4, 80)])
    func aLateTickSkipsFramesAtEverySpeed(speed: Double, frame: Int) {
        var playback = started { $0.setSpeed(speed) }
        playback.advance(to: .seconds(102))
        #expect(playback.frame == frame)
        #expect(playback.timeToNextFrame == .seconds(0.1 / speed))
    }

    @Test func unevenFramesKeepTheirOwnTimes() {
        var playback = Playback(frameTimes: [0, 0.1, 0.9, 1].map(TimeSpan.seconds), duration: .seconds(1.1))
        playback.pictureArrived()
        playback.advance(to: .zero)
        playback.advance(to: .seconds(0.8))
        #expect(playback.frame == 1)
        #expect(playback.timeToNextFrame == .seconds(0.1))
    }

    @Test func theClockWaitsForThePictureAfterASeek() {
        var playback = started()
        playback.seek(to: 50)
        playback.advance(to: .seconds(103))
        #expect(playback.frame == 50)
        playback.pictureArrived()
        playback.advance(to: .seconds(104))
        playback.advance(to: .seconds(105))
        #expect(playback.frame == 60)
    }

    @Test func pausingKeepsTheFrameOnScreenAndLosesNoTime() {
        var playback = started()
        playback.advance(to: .seconds(103))
        playback.pause(on: 27)
        playback.advance(to: .seconds(150))
        #expect(playback.frame == 27)
        playback.play()
        playback.advance(to: .seconds(200))
        playback.advance(to: .seconds(201))
        #expect(playback.frame == 37)
    }

    @Test func loopsOverTheMarkedRange() {
        var playback = started {
            $0.setMarkIn(20)
            $0.setMarkOut(29)
        }
        playback.advance(to: .seconds(102.95))
        #expect(playback.frame == 29)
        playback.advance(to: .seconds(103))
        #expect(playback.frame == 20)
        #expect(playback.isPlaying)
    }

    @Test func withoutLoopingItStopsAtTheEndAndPlaysAgainFromTheStart() {
        var playback = started { $0.loops = false }
        playback.advance(to: .seconds(500))
        #expect(playback.frame == 99)
        #expect(!playback.isPlaying)
        playback.play()
        #expect(playback.frame == 0)
        #expect(playback.isPlaying)
    }

    @Test func crossedMarksGiveWayToTheNewer() {
        var playback = started { $0.setMarkIn(50) }
        playback.setMarkOut(10)
        #expect(playback.range == 0...10)
        playback.setMarkIn(500)
        #expect(playback.range == 99...99)
    }

    @Test func aPhotographNeverPlays() {
        var playback = Playback(frameTimes: [.zero], duration: .zero)
        playback.play()
        playback.seek(to: 3)
        #expect(!playback.isPlaying)
        #expect(playback.frame == 0)
        #expect(playback.timeToNextFrame == nil)
    }
}
