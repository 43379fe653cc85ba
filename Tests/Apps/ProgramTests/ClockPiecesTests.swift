import Foundation
import Support
import TestSupport
import Testing

/// Each frame gets the time at which it was filmed.
struct ClockPiecesTests {
    private let road = Roadside()

    init() throws { try road.car() }

    private func seconds(_ starts: Double...) -> [Double] {
        starts.flatMap { start in (0..<6).map { start + Double($0) } }
    }

    private func trace(clipsAt starts: Double...) throws -> Roadside.Trace {
        let names = try starts.enumerated().map { try road.video("\($0).mp4", created: Roadside.iso($1)) }
        return try road.trace(set: Roadside.standing, clips: names)
    }

    @Test func clipsKeepThePausesBetweenThem() throws {
        let trace = try trace(clipsAt: 2, 30, 15)
        #expect(trace.clock == seconds(2, 30, 15))
        #expect(trace.errors.contains("skips 22 s at 6 s, goes back 21 s at 12 s"))
    }

    /// The rider goes north at 30 m/s.
    @Test(arguments: [(6000, false), (7000, true)])
    func theCameraIsNotSolvedAcrossAJourney(pause: Int, isRefused: Bool) throws {
        let rows = (0...7100).map {
            "\(Roadside.iso(Double($0))),\(Roadside.latitude(metresNorth: 30 * Double($0))),-0.12\n"
        }
        try road.scratch.write("rider.csv", "time,latitude,longitude\n" + rows.joined())
        let keys = ["video.sync=[[0, 5], [3, 8], [3, \(8 + pause)]]", "camera.attitude=picture", "rider.log=rider.csv"]
        let trace = try road.trace(road.video(), set: keys)
        #expect(trace["frame"].count == 6)
        #expect(trace.errors.contains("over 200 km in the video's pauses") == isRefused, "\(trace.errors)")
    }

    /// The same stamp, one that is a second late, and one from a program that cut the recording up.
    @Test(arguments: [10.0, 17, 11]) func chaptersRunOn(second: Double) throws {
        #expect(try trace(clipsAt: 10, second).clock == seconds(10, 16))
    }

    @Test func aTrimByEditListMovesTheGPSClockWithIt() throws {
        try road.goPro()
        var movie = try road.scratch.bytes("gopro.mov")
        // Both tracks lose their first frame, and the telemetry is moved by half a packet more.
        let lists = movie.ranges(of: Array("elst".utf8))
        let headers = movie.ranges(of: Array("mdhd".utf8))
        for (list, (header, trim)) in zip(lists, zip(headers, [1.0, 1.5])) {
            let scale = movie[(header.upperBound + 12)...].prefix(4).reduce(0) { $0 << 8 | Int($1) }
            movie.replaceSubrange(
                list.upperBound + 12..<list.upperBound + 16, with: Dashcam.bigEndian(Int(Double(scale) * trim)))
        }
        try road.scratch.write("gopro.mov", bytes: movie)
        #expect(try road.trace("gopro.mov", set: []).clock == [11.5, 12.5, 13.5, 14.5, 15.5])
    }

    @Test(arguments: [
        ("[[2, 2024-05-18T12:00:12Z]]", [10.0, 11, 12, 13, 14, 15]),
        ("[[3, 2024-05-18T14:00:16+02:00], [1, '2024-05-18T12:00:12Z']]", [10, 12, 14, 16, 18, 20]),
        ("[[0, 5], [3, 8], [3, 20], [4, 23]]", [5, 6, 7, 20, 23, 26]),
    ])
    func theClockRunsStraightBetweenPairs(pairs: String, expected: [Double]) throws {
        #expect(try road.trace(road.video(), set: Roadside.standing + ["video.sync=" + pairs]).clock == expected)
    }

    @Test func pairsCountAsALogWithNoDateDoes() throws {
        try road.car { "\(100 + $0)" }
        let trace = try road.trace(
            road.video(created: Roadside.iso(0)), set: Roadside.standing + ["video.sync=[[0, 104], [5, 114]]"])
        #expect(trace.clock == [4, 6, 8, 10, 12, 14])
    }

    @Test(arguments: ["[[0, 9], [3, 8]]", "[[0, 'noon']]", "[[1]]"]) func unsoundPairsAreRefusedByName(pairs: String)
        throws
    {
        let outcome = try road.trace(road.video(), set: Roadside.standing + ["video.sync=" + pairs]).outcome
        #expect(outcome.status != 0)
        #expect(outcome.errors.contains("video.sync"))
    }

    @Test func aLogThatCoversLittleGetsTheReadingThatFits() throws {
        try road.car(seconds: 0...11)
        let trace = try road.trace(road.video(created: Roadside.iso(10)))
        #expect(trace.errors.contains("car.csv covers only 33% of the video"))
        #expect(try road.trace(set: Roadside.standing + [trace.outcome.advice]).clock == seconds(4))
    }

    @Test func aDronesSubtitlesGiveItsPausesAndItsHeight() throws {
        let cues = [10, 11, 12, 30, 31, 32].enumerated().map {
            "\($0 + 1)\n00:00:0\($0),000 --> 00:00:0\($0 + 1),000\n2024-05-18 14:00:\($1)\n[latitude: 51.5] [longitude: -0.12] "
                + "[rel_alt: 120 abs_alt: 150] [gb_yaw: 0 gb_pitch: -45 gb_roll: 0]\n\n"
        }
        try road.scratch.write("clip.srt", cues.joined())
        let trace = try road.trace(road.video(created: Roadside.iso(10)), set: ["camera.attitude=logged"])
        #expect(trace.clock == [10, 11, 12, 30, 31, 32])
        // The car is as far ahead as it is below, so it is on the lens's axis.
        #expect(abs(try #require(trace.numbers("v").first) - 44.5) < 0.1)
    }
}
