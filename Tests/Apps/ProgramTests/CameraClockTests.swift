import Foundation
import Support
import TestSupport
import Testing

/// What cameras' tags, names and own clocks say of when each frame was filmed.
struct CameraClockTests {
    private let road = Roadside()
    private let standing = Roadside.standing

    init() throws { try road.car(seconds: 0...120) }

    private func seconds(from first: Double, step: Double = 1) -> [Double] { (0..<6).map { first + step * Double($0) } }

    private func largestDifference(_ found: [Double], _ expected: [Double]) -> Double {
        let differences: [Double] = zip(found, expected).map { abs($0 - $1) }
        return differences.contains(where: \.isNaN) ? .infinity : differences.max() ?? .infinity
    }

    private func phone(_ name: String = "clip.mp4", created: Double, tag: String) throws -> String {
        try road.video(name, created: Roadside.iso(created), "-movflags", "use_metadata_tags", "-metadata", tag)
    }

    /// Adds a box to the movie's own, which FFmpeg writes last. `data` is put before that, and `box` is told where.
    private func add(to name: String, data: [UInt8] = [], _ box: (Int) -> [UInt8]) throws {
        let plain = try road.scratch.bytes(name)
        let start = try #require(plain.ranges(of: Array("moov".utf8)).last).lowerBound - 4
        let movie = Dashcam.box("moov", box(start) + Array(plain[(start + 8)...]))
        try road.scratch.write(name, bytes: Array(plain[..<start]) + data + movie)
    }

    /// A Novatek dashcam's clip whose blocks read so many seconds after noon. Nil stands for a block with no lock.
    @discardableResult
    private func dashcam(_ name: String = "clip.mp4", created: Double, blocks: [Int?]) throws -> String {
        try road.video(name, created: Roadside.iso(created))
        let data = blocks.flatMap { second -> [UInt8] in
            var block = Dashcam.novatek((second ?? 0) % 3600)
            block[48] += UInt8((second ?? 0) / 3600)
            if second == nil { block[72] = UInt8(ascii: "V") }
            return block
        }
        try add(to: name, data: data) { start in
            let places: [Int] = blocks.indices.flatMap { [start + 256 * $0, 256] }
            let list: [Int] = [0x101, blocks.count] + places
            return Dashcam.box("gps ", list.flatMap(Dashcam.bigEndian))
        }
        return name
    }

    @Test(arguments: [
        "com.android.model=Pixel 8", "com.android.capture.fps=30", "com.samsung.android.utc_offset=+0200",
    ])
    func anyOfAndroidsTagsMakesTheCreationTimeTheEnd(tag: String) throws {
        #expect(try road.trace(phone(created: 16, tag: tag)).clock == seconds(from: 10))
    }

    @Test func soDoesTheNameOfAndroidsVideoTrack() throws {
        try road.video(created: Roadside.iso(16), "-metadata:s:v", "handler_name=VideoHandle")
        #expect(try road.trace().clock == seconds(from: 10))
    }

    @Test(arguments: ["PXL_20240518_120010123.mp4", "VID20240518140010.mp4", "2024-05-18 06.30.10.mp4"])
    func aFilesNameShowsWhatItsCreationTimeMeans(name: String) throws {
        #expect(try road.trace(road.video(name, created: Roadside.iso(16))).clock == seconds(from: 10))
        #expect(try road.trace(phone(name, created: 10, tag: "com.android.version=14")).clock == seconds(from: 10))
    }

    /// The clip plays at one frame a second.
    @Test(arguments: [(0.2, 5.0), (200, 0.005)]) func aPhonesCaptureRateGivesItsSpeed(filmed: Double, rate: Double)
        throws
    {
        let trace = try road.trace(phone(created: 40, tag: "com.android.capture.fps=\(filmed)"))
        let expected: [Double] = seconds(from: 40 - 6 * rate, step: rate).map { ($0 * 10).rounded() / 10 }
        #expect(trace.clock == expected)
        #expect(trace.errors.contains("video.rate is \(rate.trimmed())"))
    }

    /// Mode 12 is ordinary video, which may keep the tag of an earlier time-lapse.
    @Test(
        arguments: [
            ("15X", nil, 15.0), ("5X", 24, 5), ("1_2SEC", 13, 2), ("2_1SEC", nil, 0.5), ("2_1SEC", 12, 1),
            ("10X", 12, 1), ("AUTO", 24, 1),
        ] as [(String, Int?, Double)])
    func aGoProWithNoGPSStatesItsSpeed(tag: String, mode: Int?, rate: Double) throws {
        try road.goPro(lock: 0)
        var items = [GPMF.text("RATE", tag)]
        if let mode { items.append(GPMF.item("CMOD", "B", size: 1, [UInt8(mode)])) }
        try add(to: "gopro.mov") { _ in
            Dashcam.box("udta", Dashcam.box("GPMF", GPMF.list("DEVC", [GPMF.list("STRM", items)])))
        }
        let keys = standing + ["rider.timezone=+02:00"]
        let trace = try road.trace("gopro.mov", set: keys)
        #expect(trace.clock == seconds(from: 10, step: rate))
        #expect(trace.errors.contains("speed varies") == (tag == "AUTO"))
        #expect(try road.trace("gopro.mov", set: keys + ["video.rate=3"]).clock == seconds(from: 10, step: 3))
    }

    @Test func eachClipHasItsOwnSpeed() throws {
        try road.goPro(lock: 0)
        try road.scratch.write("plain.mov", bytes: road.scratch.bytes("gopro.mov"))
        let header = GPMF.list("DEVC", [GPMF.text("RATE", "5X")])
        try add(to: "gopro.mov") { _ in Dashcam.box("udta", Dashcam.box("GPMF", header)) }
        let trace = try road.trace(set: standing + ["rider.timezone=+02:00"], clips: ["plain.mov", "gopro.mov"])
        let expected: [Double] = seconds(from: 10) + seconds(from: 16, step: 5)
        #expect(trace.clock == expected)
    }

    @Test func aGoProThatNamesItsZoneKeepsUTC() throws {
        try road.car(seconds: 7200...7230)
        try road.goPro(lock: 0)
        try add(to: "gopro.mov") { _ in
            Dashcam.box("udta", Dashcam.box("GPMF", GPMF.list("DEVC", [GPMF.item("TZON", "s", size: 2, [0, 120])])))
        }
        #expect(
            try road.trace("gopro.mov", set: standing + ["rider.timezone=+02:00"]).errors.contains(
                "starts at 2024-05-18T14:00:10"))
    }

    @Test func aDashcamInLocalTimeIsToldItsZone() throws {
        try dashcam(created: 7210, blocks: Array(7210..<7216))
        let refused = try road.trace().outcome
        #expect(refused.status == 1)
        #expect(refused.advice == "rider.timezone=+02:00")
        #expect(try road.trace(set: standing + [refused.advice]).clock == seconds(from: 10))
        // Its own track moves with its clock, so the camera has a position throughout.
        let own = try road.trace(set: ["rider.timezone=Europe/Vienna"])
        #expect(own.outcome.status == 0 && !own["state"].contains("no-fix"), "\(own.errors)")
    }

    /// Either its creation time or the driver's log shows that the zone is not that of its GPS clock.
    @Test(arguments: [7210.0, 10]) func aDashcamInUTCStaysThere(created: Double) throws {
        try dashcam(created: created, blocks: Array(10..<16))
        if created > 10 { try road.car(seconds: -7200...120) }
        let own = try road.trace(set: ["rider.timezone=Europe/Vienna"])
        #expect(own.errors.contains("starts at 2024-05-18T12:00:10.000Z"))
        #expect(own.outcome.status == 0 && !own["state"].contains("no-fix"), "\(own.errors)")
    }

    @Test func theZoneAppliesToTheCreationTimeOfACameraWithNoGPS() throws {
        let keys = standing + ["rider.timezone=Europe/Vienna"]
        #expect(try road.trace(road.video(created: Roadside.iso(7210)), set: keys).clock == seconds(from: 10))
        #expect(try road.trace(road.video(created: Roadside.iso(10)), set: keys).clock == seconds(from: 10))
    }

    @Test(
        arguments: [
            [nil, nil, 12, 13, 13, 13], [10, 11, 11, 11, 14, 15], [10, 11, 11, 11, 12, 13], [10, 10, 11, 11, 12, 12],
            [nil, nil, nil, 13, 13, 13],
        ] as [[Int?]])
    func aRepeatedSecondIsNoSlowMotion(blocks: [Int?]) throws {
        #expect(try road.trace(dashcam(created: 10, blocks: blocks)).clock == seconds(from: 10))
    }

    @Test func aClipWithNoLockIsPlacedByItsCreationTime() throws {
        let clips = [
            try dashcam("a.mp4", created: 7210, blocks: Array(repeating: nil, count: 6)),
            try dashcam("b.mp4", created: 7240, blocks: Array(40..<46)),
            try dashcam("c.mp4", created: 7260, blocks: Array(repeating: nil, count: 6)),
        ]
        let expected: [Double] = [10.0, 40, 60].flatMap { seconds(from: $0) }
        #expect(try road.trace(clips: clips).clock == expected)
    }

    @Test func overlappingClipsDoNotAddUpToALargeError() throws {
        let starts = [10, 15, 20, 25, 30, 35]
        let clips = try starts.map { try dashcam("\($0).mp4", created: Double($0), blocks: Array($0..<$0 + 6)) }
        let clock = try road.trace(clips: clips).clock
        #expect(clock.count == 36)
        let expected: [Double] = starts.flatMap { seconds(from: Double($0)) }
        #expect(largestDifference(clock, expected) <= 1, "\(clock)")
    }

    /// A drone that flies north at 4 m/s from the camera's place, so the car draws away at 6 m/s.
    private func flight(_ name: String, subtitles: String, from start: Int, firstCue: Int = 0) throws -> String {
        let cues = (0..<6).map {
            let (from, to) = ((firstCue + $0).padded(to: 2), (firstCue + $0 + 1).padded(to: 2))
            let latitude = Roadside.latitude(metresNorth: 4 * Double(start + $0)).fixed(8)
            return
                "\($0 + 1)\n00:00:\(from),000 --> 00:00:\(to),000\n2024-05-18 14:00:\(start + $0).000\n[latitude: \(latitude)] [longitude: -0.120000]\n\n"
        }
        try road.scratch.write(subtitles, cues.joined())
        return try road.video(name, created: Roadside.iso(Double(start)))
    }

    @Test(arguments: [(16, "b.SRT", 0), (40, "b.srt", 0), (16, "b.MP4.srt", 0), (16, "b.SRT", 6)], [nil, "a.SRT"])
    func eachClipsSubtitlesAreJoined(second: (start: Int, name: String, firstCue: Int), rider: String?) throws {
        let clips = [
            try flight("a.MP4", subtitles: "a.SRT", from: 10),
            try flight("b.MP4", subtitles: second.name, from: second.start, firstCue: second.firstCue),
        ]
        let distances = try road.trace(rider: rider, set: [], clips: clips).numbers("distance")
        let times: [Double] = seconds(from: 10) + seconds(from: Double(second.start))
        let expected: [Double] = times.map { 20 + 6 * $0 }
        #expect(distances.count == 12)
        #expect(largestDifference(distances, expected) < 0.3, "\(distances)")
    }

    @Test func aDriverWithTheRidersLogGetsEveryClipOfIt() throws {
        let clips = [
            try flight("a.MP4", subtitles: "a.SRT", from: 10), try flight("b.MP4", subtitles: "b.SRT", from: 16),
        ]
        let arguments = ["trace", "--video"] + clips + ["--rider", "a.SRT", "--driver", "a.SRT"]
        let keys = ["camera.attitude=fixed", "driver.a.shift=[0, 25]"]
        let distances = Roadside.Trace(outcome: try road.call(arguments, set: keys)).numbers("distance")
        #expect(distances.count == 12 && distances.allSatisfy { abs($0 - 25) < 0.3 }, "\(distances)")
    }

    @Test func aZoomInALaterClipReachesTheLens() throws {
        let clips = [
            try flight("a.MP4", subtitles: "a.SRT", from: 10), try flight("b.MP4", subtitles: "b.SRT", from: 16),
        ]
        for (name, length) in [("a.SRT", "24.00"), ("b.SRT", "48.00")] {
            let cues = try road.scratch.text(name)
            try road.scratch.write(name, cues.replacing("[latitude", with: "[focal_len: \(length)] [latitude"))
        }
        let arguments = ["trace", "--video"] + clips + ["--driver", "car.csv", "--with", "lens"]
        let focal = Roadside.Trace(outcome: try road.call(arguments, set: ["camera.attitude=fixed"])).numbers("fx")
        try #require(focal.count == 12)
        #expect(abs(focal[8] / focal[2] - 2) < 0.01)
    }
}
