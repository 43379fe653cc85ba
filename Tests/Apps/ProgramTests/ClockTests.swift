import Foundation
import Support
import TestSupport
import Testing

/// Which moment of the logs each frame shows.
struct ClockTests {
    private let road = Roadside()
    private let standing = Roadside.standing

    private func seconds(from first: Double, step: Double = 1) -> [Double] { (0..<6).map { first + step * Double($0) } }

    @Test func theSettingOutranksTheGPSClockWhichOutranksTheCreationTime() throws {
        try road.goPro()
        try road.car()
        let own = try road.trace("gopro.mov", set: [])
        #expect(own.clock == seconds(from: 10))
        #expect(own.errors.contains("12:00:10.000Z, by its GPS clock"))
        #expect(own.errors.contains("camera.fov is 86°"))
        let given = try road.trace("gopro.mov", set: standing + ["video.start=2024-05-18T14:00:03+02:00"])
        #expect(given.clock == seconds(from: 3))
        #expect(given.errors.contains("by video.start"))
    }

    @Test func aGoProThatNamesNoLensModeIsTakenAsWide() throws {
        try road.car()
        try road.goPro(lensMode: "W")
        let named = try road.trace("gopro.mov", set: [])
        try road.goPro(lensMode: nil)
        let unnamed = try road.trace("gopro.mov", set: [])
        #expect(unnamed.errors.contains("Wide is assumed"))
        #expect(unnamed.outcome.output == named.outcome.output)
        let given = try road.trace("gopro.mov", set: ["camera.fov=80"])
        #expect(!given.errors.contains("Wide"))
        #expect(given.outcome.output != named.outcome.output)
    }

    @Test func aCreationTimeIsTheStartOrOnAndroidTheEnd() throws {
        try road.car()
        try road.video(created: Roadside.iso(10))
        let plain = try road.trace()
        #expect(plain.clock == seconds(from: 10))
        #expect(plain.errors.contains("by its creation time"))
        try road.video(
            created: Roadside.iso(10), "-movflags", "use_metadata_tags", "-metadata", "com.android.version=14")
        let android = try road.trace()
        #expect(android.clock == seconds(from: 4))
        #expect(android.errors.contains("writes at the end"))
    }

    @Test func aVideoWithNoClockStartsWithTheLogAndWarns() throws {
        try road.car(seconds: 7...40)
        let trace = try road.trace(road.video())
        #expect(trace.clock == seconds(from: 7))
        #expect(trace.errors.contains("warning: the video has no clock"))
    }

    @Test func offsetAndRate() throws {
        try road.car()
        try road.video(created: Roadside.iso(10))
        #expect(
            try road.trace(set: standing + ["video.offset=-2.5", "video.rate=4"]).clock == seconds(from: 7.5, step: 4))
        #expect(try road.trace(set: standing + ["driver.car.offset=3"]).clock == seconds(from: 7))
    }

    /// The video is refused, with both ranges, and the setting that the message gives mends it.
    @Test(arguments: [
        (7210.0, "2 h 00 min apart, as time zones are", 10.0), (-19790.0, "5 h 30 min apart", 10.0),
        (42.0, "the video's end", 36.0),
        (-619_315_190.0, "count of weeks", 10.0),
    ])
    func clocksThatDisagreeAreNeverAlignedSilently(created: Double, reading: String, start: Double) throws {
        try road.car()
        try road.video(created: Roadside.iso(created))
        let refused = try road.trace().outcome
        #expect(refused.status == 1)
        #expect(refused.output.isEmpty)
        let ranges = [created, created + 6, 0, 40].map(Roadside.iso)
        for words in ranges + [reading] { #expect(refused.errors.contains(words)) }
        #expect(try road.trace(set: standing + [refused.advice]).clock.first == start)
    }

    @Test func aLogInLocalTimeIsToldItsZone() throws {
        try road.car { String(Roadside.iso($0 - 7 * 3600).dropLast()) }
        try road.video(created: Roadside.iso(10))
        let refused = try road.trace().outcome
        #expect(refused.status == 1)
        #expect(refused.advice == "driver.car.timezone=-07:00")
        #expect(try road.trace(set: standing + [refused.advice]).clock == seconds(from: 10))
        #expect(try road.trace(set: standing + ["driver.car.timezone=America/Vancouver"]).clock == seconds(from: 10))
    }

    @Test func aGhostFromAnotherDay() throws {
        try road.goPro()
        try road.car(seconds: 2...40) { Roadside.iso($0 - 3_000_000) }
        let refused = try road.trace("gopro.mov", set: []).outcome
        #expect(refused.status == 1)
        #expect(refused.advice == "driver.car.offset=start")
        #expect(try road.trace("gopro.mov", set: [refused.advice]).clock == seconds(from: 2))
    }

    @Test func aLogWithNoDateStartsWithTheVideo() throws {
        try road.video(created: Roadside.iso(10))
        try road.car { String(Roadside.iso($0).dropFirst(11).dropLast()) }
        let trace = try road.trace()
        #expect(trace.clock == seconds(from: 0))
        #expect(trace.errors.contains("note: car.csv has no date, so it starts with the video"))
        #expect(try road.trace(set: standing + [trace.outcome.advice]).clock == seconds(from: 10))
    }

    @Test(arguments: [false, true]) func badFirstFixesDoNotMoveTheClock(isDated: Bool) throws {
        func time(_ second: Double) -> String { isDated ? Roadside.iso(second) : (second + 50).fixed(1) }
        try road.car(seconds: 3...40, time: time)
        let bad = "longitude\n\(time(0)),0,0\n\(time(1)),,\n\(time(2)),48.1,11.5\n"
        try road.scratch.write(
            "car.csv", road.scratch.text("car.csv").replacingOccurrences(of: "longitude\n", with: bad))
        let trace = try road.trace(road.video(created: Roadside.iso(0)))
        #expect(trace.clock.suffix(3) == [3, 4, 5])
        #expect(trace["state"][0] == "no-fix")
        #expect(trace.errors.contains("impossibly far"))
    }

    @Test func aCarIsHiddenWhileItsLoggerWasOff() throws {
        try road.car(seconds: Array(0...20) + Array(180...260))
        let trace = try road.trace(road.video(created: Roadside.iso(0)), set: standing + ["video.rate=50"])
        #expect(trace["state"] == ["visible", "no-fix", "no-fix", "no-fix", "visible", "visible"])
    }

    @Test func aRiderThatEndsEarlyIsWarnedOf() throws {
        try road.car()
        try road.car("rider.csv", seconds: 0...2)
        let trace = try road.trace(road.video(created: Roadside.iso(0)), rider: "rider.csv", set: [])
        #expect(trace.errors.contains("rider.csv does not cover the video's last 4 s"))
    }

    /// A thousandth of a degree of longitude is 19.3935 m there.
    @Test func acrossTheDateLineNearThePoleAndThroughNorth() throws {
        let car = (0...8).map { "\($0),80,\((179.9965 + Double($0) / 1000).remainder(dividingBy: 360).fixed(4)),-1\n" }
        try road.scratch.write("car.csv", "time,lat,lon,course\n" + car.joined())
        try road.scratch.write("rider.csv", "time,lat,lon,heading\n0,80,179.99,359\n2,80,179.99,1\n8,80,179.99,7\n")
        let trace = try road.trace(road.video(), rider: "rider.csv", set: ["camera.attitude=logged"])
        for (frame, distance) in trace.numbers("distance").enumerated() {
            #expect(abs(distance - 19.3935 * (6.5 + Double(frame))) < 0.05)
        }
        #expect(trace.numbers("heading").map { $0.rounded() } == [90, 90, 90, 90, 90, 90])
        #expect(abs(trace.numbers("camera_heading")[1].remainder(dividingBy: 360)) < 0.05)
    }

    @Test func altitudesFromOtherDatumsChangeNothing() throws {
        let rows = try ["30", "76.6"].map { altitude in
            try road.scratch.write("rider.csv", "lat,lon,altitude\n51.5,-0.12,30\n")
            try road.scratch.write("car.csv", "lat,lon,altitude\n51.5003,-0.12,\(altitude)\n")
            return try road.trace(road.video(), rider: "rider.csv", set: [])["v"]
        }
        #expect(rows[0].count == 6)
        #expect(rows[0] == rows[1])
    }

    @Test func aGoProWithNoLockSaysSoAndItsCreationTimeIsLocal() throws {
        try road.goPro(lock: 0)
        try road.car()
        let refused = try road.trace("gopro.mov", set: []).outcome
        #expect(refused.status == 1)
        #expect(refused.errors.contains("no GPS lock"))
        #expect(refused.errors.contains("rider.position"))
        #expect(try road.trace("gopro.mov", set: standing + ["rider.timezone=Europe/Paris"]).clock == seconds(from: 10))
    }

    @Test(arguments: [false, true]) func aDronesSubtitlesInsideTheVideoOrBesideIt(isInside: Bool) throws {
        try road.car()
        try road.subtitles(isInside ? "cues.srt" : "clip.SRT")
        if isInside {
            try road.video(created: Roadside.iso(7210), "-i", road.scratch.path("cues.srt"), "-c:s", "mov_text")
        } else {
            try road.video(created: Roadside.iso(7210))
        }
        #expect(try road.trace(set: ["rider.timezone=Europe/Paris"]).clock == seconds(from: 10))
        #expect(try road.trace(set: [road.trace(set: []).outcome.advice]).clock == seconds(from: 10))
        #expect(try road.trace(set: ["rider.timezone=+02:00", "video.rate=5"]).clock == seconds(from: 10, step: 5))
    }

    @Test func aDronesLogMarksWhenItFilmed() throws {
        try road.car()
        let rows = (0...30).map {
            "\(Roadside.iso(Double($0))),51.5,-0.12,\((12..<18).contains($0) || $0 == 3 ? 1 : 0)\n"
        }
        try road.scratch.write("flight.csv", "datetime(utc),latitude,longitude,isVideo\n" + rows.joined())
        #expect(
            try road.trace(road.video(created: Roadside.iso(7200)), rider: "flight.csv", set: []).clock
                == seconds(from: 12))
    }

    @Test func otherSpellingsOfALogGiveTheSameTrace() throws {
        try road.car()
        let clean = try road.trace(road.video(created: Roadside.iso(10))).outcome.output
        let swaps = [(",", ";"), (".", ","), ("2024-05-18T", "18.05.2024 "), ("Z", ""), ("\n", "\r\n")]
        let saved = try swaps.reduce(road.scratch.text("car.csv")) { $0.replacingOccurrences(of: $1.0, with: $1.1) }
        try road.scratch.write(
            "car.csv", bytes: Array(#require(("Fahrt nach Süden\r\n\r\n" + saved).data(using: .utf16))))
        #expect(clean.contains("visible"))
        #expect(try road.trace().outcome.output == clean)
    }

    @Test func rowsThatHoldTheLastPositionDoNotDelayTheCar() throws {
        let rows = (0..<200).map {
            "\(Roadside.iso(Double($0) / 10)),\(Roadside.latitude(metresNorth: Double(20 + $0 / 10 * 10)).fixed(8)),-0.12\n"
        }
        try road.scratch.write("car.csv", "time,lat,lon\n" + rows.joined())
        #expect(
            try road.trace(road.video(created: Roadside.iso(10)), set: standing + ["video.rate=0.7"]).clock == [
                10, 10.7, 11.4, 12.1, 12.8, 13.5,
            ])
    }
}
