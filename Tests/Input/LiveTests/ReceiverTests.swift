import Foundation
import Geometry
import Platform
import Settings
import Support
import TestSupport
import Testing
import Tracks

@testable import Live

/// Whole hundredths, which is what a sentence holds.
private var present: Instant { Instant(microseconds: Instant.now.microseconds / 10_000 * 10_000) }

@Suite struct ReceiverTests {
    let scratch = Scratch()

    /// Sends an epoch every 50 ms, 0.26 m apart as 10 knots is, until the condition holds.
    private func drive(
        from minutes: Double, clockOffset: Double = 0, send: (String) throws -> Void, until isDone: () -> Bool
    ) rethrows -> Bool {
        var count = 0.0
        return try eventually {
            try send(nmeaEpoch(at: present + .seconds(clockOffset), minutes: minutes + count * 0.00014))
            count += 1
            Thread.sleep(forTimeInterval: 0.04)
            return isDone()
        }
    }

    @Test func nmeaOverTCPComesBackAfterAHangUp() throws {
        let server = try LoopbackServer()
        let following = try Following(["rider.feed": "nmea://127.0.0.1:\(server.port)"])
        try server.send("garbage\r\n$GPGGA,1,2,3*00\r\n" + nmeaEpoch(at: present, minutes: 30))
        // No second epoch has to come for the first to count.
        #expect(eventually { following.latitudes == [49.5] })
        let row = try #require(following.rows.first)
        #expect(row["role"] as? String == "rider")
        #expect(row["altitude"] as? Double == 115)
        #expect(row["speed"] as? Double == 5.1444)
        #expect(following.tally.dropped[.malformed] == 2)
        server.hangUp()
        #expect(try drive(from: 30.001, send: server.send) { following.rows.count > 3 })
        #expect(
            following.said.filter { $0.contains("connected") }.map { $0.contains("disconnected") } == [
                false, true, false,
            ])
    }

    @Test func aSerialReceiverIsPluggedInUnpluggedAndPluggedInAgain() throws {
        let link = scratch.path("gps0")
        let following = try Following(["driver.car.feed": link])
        #expect(eventually { following.times("no such device") == 1 })
        for (round, minutes) in [6.0, 12].enumerated() {
            var terminal: PseudoTerminal? = try PseudoTerminal(link: link)
            let latitude = 49 + minutes / 60
            #expect(
                drive(from: minutes, send: { terminal?.send($0) }, until: { following.latitudes.last ?? 0 >= latitude })
            )
            terminal = nil
            #expect(eventually { following.times("disconnected") == round + 1 })
        }
        #expect(Set(following.rows.map { $0["driver"] as? String }) == ["car"])
    }

    @Test func aSerialPortsRateIsFound() throws {
        let terminal = try PseudoTerminal(link: scratch.path("gps0"))
        let following = try Following(["rider.feed": scratch.path("gps0")])
        // A pseudo-terminal starts at 38400, and carries bytes at any rate, so the noise of a wrong one is acted.
        let send = { terminal.send(terminal.lineRate == speed_t(B115200) ? $0 : "\u{7F}x\u{1}~\n") }
        #expect(drive(from: 6, send: send) { following.rows.count > 1 })
    }

    @Test func followsARealGPSD() throws {
        let terminal = try PseudoTerminal(link: scratch.path("gps0"))
        let port = try LoopbackServer.freePort()
        let following = try Following(["rider.feed": "gpsd://127.0.0.1:\(port)"])
        for (round, minutes) in [6.0, 12].enumerated() {
            let daemon = try Subprocess(["/usr/sbin/gpsd", "-N", "-n", "-b", "-S", "\(port)", terminal.device])
            let latitude = 49 + minutes / 60
            #expect(drive(from: minutes, send: terminal.send) { following.latitudes.count { $0 >= latitude } > 3 })
            daemon.send(SIGTERM)
            _ = try daemon.wait()
            #expect(eventually { following.times("disconnected") == round + 1 })
        }
        let row = try #require(following.rows.last { $0["speed"] != nil })
        #expect(abs((row["speed"] as? Double ?? 0) - 5.144) < 0.001)
        #expect(row["longitude"] as? Double == 8)
        #expect(row["course"] as? Double == 0)
        #expect(following.tally.dropped[.malformed] == nil)
    }

    @Test func gpsdsOtherReceiversAndNewsAreToldApart() {
        var dialect = GPSDDialect()
        func read(_ text: String) -> String { "\(dialect.read(Array(text.utf8), now: .epoch))" }
        func report(_ device: String, mode: Int = 3) -> String {
            #"{"class":"TPV","device":"\#(device)","mode":\#(mode),"lat":49.1,"lon":8.2}"#
        }
        #expect(read(#"{"class":"DEVICES","devices":[]}"#).contains("no receiver yet"))
        #expect(read(report("a", mode: 1)) == "noLock")
        #expect(read(report("a")).hasPrefix("fix"))
        #expect(read(report("b")) == "aside")
        #expect(read(#"{"class":"DEVICE","path":"a","activated":0}"#).contains("lost its receiver"))
        #expect(read(report("b")).hasPrefix("fix"))
    }

    @Test func aReceiverWithAnotherClockIsTimedByArrival() throws {
        let server = try LoopbackServer()
        let following = try Following(["rider.feed": "nmea://127.0.0.1:\(server.port)"])
        // Not whole days: the first sentence has no date, and would be taken for today's.
        #expect(try drive(from: 6, clockOffset: -3.1 * 86400, send: server.send) { following.tally.used > 0 })
        #expect(following.tally.dropped[.stale] ?? 0 >= 2)
        #expect(following.times("3 days apart") == 1)
    }

    @Test func aCachedFixOrABacklogStaysStale() {
        var clock = ReceiverClock(tolerance: .seconds(5))
        func time(_ stated: Double, at arrival: Double) -> Double {
            clock.time(of: Instant(unixSeconds: stated), arrival: Instant(unixSeconds: arrival)).unixSeconds
        }
        #expect((0..<5).map { time(10, at: 100 + Double($0)) } == [10, 10, 10, 10, 10])
        #expect(time(105, at: 105.1) == 105)
        #expect((0..<5).map { time(106 + Double($0), at: 130) } == [106, 107, 108, 109, 110])
    }

    @Test func aFixIsPassedOnAsSoonAsItHasItsUsualFields() throws {
        var assembler = FixAssembler()
        func add(second: Double, speed: Double?) throws -> [Double?] {
            var fix = Fix(
                time: Instant(unixSeconds: second), coordinate: try #require(Coordinate(latitude: 1, longitude: 2)))
            fix.speed = speed
            return assembler.add(ReceivedFix(fix, arrival: fix.time)).map(\.fix.speed)
        }
        #expect(try add(second: 1, speed: nil) + add(second: 1, speed: 3) == [])
        #expect(try add(second: 2, speed: nil) == [3])
        #expect(try add(second: 2, speed: 4) == [4])
        #expect(try add(second: 2, speed: 4) == [])
        #expect(assembler.deadline == nil)
    }

    private func follow(input: String, _ keys: KeyValuePairs<String, String>) throws -> Following {
        let descriptor = open(try scratch.write("input", input), O_RDONLY | O_CLOEXEC)
        defer { close(descriptor) }
        let following = try Following(keys) { $0.input = descriptor }
        #expect(eventually { following.times("the input has ended") == 1 })
        return following
    }

    @Test func standardInputServesTheRiderAndSeveralDrivers() throws {
        let input = """
            {"format": 1}
            {"role": "rider", "latitude": 1, "longitude": 1}
            {"driver": "a", "latitude": 2, "longitude": 1, "time": "2020-01-01T00:00:00Z"}
            \(String(repeating: "x", count: 70_000))
            {"driver": "stranger\\u001b", "latitude": 3, "longitude": 1}
            {"latitude": 4, "longitude": 1}
            {"driver": "b", "latitude": 5, "longitude": 1}
            """
        let following = try follow(input: input, ["rider.feed": "-", "driver.a.feed": "-", "driver.b.feed": "-"])
        #expect(following.tally == Tally(used: 2, dropped: [.stale: 1, .oversized: 1, .unclaimed: 2]))
        #expect(following.latitudes == [1, 2, 5])
        #expect(try following.pose(of: .driver("a")) == nil)
        #expect(try abs(#require(try following.pose(of: .driver("b"))).coordinate.latitude - 5) < 1e-9)
    }

    @Test func aFloodIsCutDown() throws {
        let following = try follow(
            input: String(repeating: "{\"latitude\": 1, \"longitude\": 1}\n", count: 6000), ["driver.a.feed": "-"])
        let tally = following.tally
        #expect(tally.used >= 200)
        #expect(tally.dropped[.flooding] ?? 0 > 1000)
        #expect(tally.used + tally.dropped.values.reduce(0, +) == 6000)
        #expect(following.times("faster than") == 1)
    }

    @Test func sendersAreNeverMerged() {
        var router = Router([.rider, .driver("car")])
        let senders = ["phone", "other", nil, "phone", "car", "phone"].map { router.subject(isRider: nil, driver: $0) }
        #expect(senders == [.driver("car"), nil, nil, .driver("car"), .driver("car"), nil])
        #expect(router.subject(isRider: true, driver: nil) == .rider)
        router = Router([.rider])
        #expect(router.subject(isRider: nil, driver: nil) == .rider)
        #expect(router.subject(isRider: nil, driver: "x") == nil)
    }

    @Test(arguments: ["pushr", "gpsd://", "nmea://me:hunter2@host:1", "http://host/hunter2", "/"])
    func aBadFeedIsRefusedByItsKey(feed: String) {
        let message = #expect(throws: Failure.self) { try Following(["driver.car.feed": feed]) }?.message ?? ""
        #expect(message.hasPrefix("driver.car.feed: "))
        #expect(!message.contains("hunter2"))
    }

    @Test func twoCannotShareOneReceiver() {
        let link = scratch.path("gps0")
        #expect(throws: Failure.self) { try Following(["rider.feed": link, "driver.car.feed": link]) }
    }
}
