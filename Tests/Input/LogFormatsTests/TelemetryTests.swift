import LogFormats
import Platform
import Support
import TestSupport
import Testing
import Tracks

struct TelemetryTests {
    private func track(_ tag: String, _ bytes: [UInt8]) -> Telemetry? {
        Telemetry(
            DataTrack(tag: tag, packets: [.init(bytes: bytes, start: .zero, duration: .seconds(8))]), name: "clip")
    }

    @Test func subtitlesReadTheSameInAVideoAndInAFile() throws {
        expectDrive(try #require(track(DataTrack.subtitlesTag, Drive.example("drive.srt"))).log.get(), from: 0)
        expectDrive(try Telemetry.read(Repository.path("Logs/examples/drive.srt")).log.get(), from: 0)
    }

    @Test func speechAndUnknownTracksAreNoTelemetry() throws {
        #expect(track(DataTrack.subtitlesTag, Array("1\n00:00:00,000 --> 00:00:01,000\nHello\n".utf8)) == nil)
        #expect(try track("tmcd", Drive.example("drive.gpmd")) == nil)
    }

    @Test func aGoProsSavedTrackGivesItsClock() throws {
        let telemetry = try Telemetry.read(Repository.path("Logs/examples/drive.gpmd"))
        #expect(abs(try #require(telemetry.start).unixSeconds - Drive.start) < 0.01)
    }

    @Test func aMotionLogHasMotionAndNoPositions() throws {
        let telemetry = try Telemetry.read(Repository.path("Logs/examples/motion.csv"))
        #expect(telemetry.motion?.samples.count == 20)
        expectRefusal("motion.csv", "latitude") { try telemetry.log.get() }
    }
}
