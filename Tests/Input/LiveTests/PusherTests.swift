import Foundation
import Platform
import Settings
import Support
import TestSupport
import Testing
import Tracks

@testable import Live

private func place(_ latitude: Double, channel: String = "private-channel") -> [String: Any] {
    PusherServer.location(["latitude": "\(latitude)", "longitude": "8.4", "heading": "0.0"], channel: channel)
}

@Suite struct PusherAccountTests {
    private func account(_ change: (inout PusherSettings) -> Void = { _ in }, secret: String? = "s") throws
        -> PusherAccount
    {
        var settings = PusherSettings()
        settings.key = "278d425bdf160c739803"
        change(&settings)
        return try PusherAccount(settings, secret: secret)
    }

    @Test func signsTheExampleInPushersDocumentation() throws {
        let signature = try account().signature(of: "1234.1234:private-foobar", secret: "7ad3773142a6692b25b8")
        #expect(signature == "278d425bdf160c739803:58df8b0c36d6982b82c3ecf6b4662e34fe8c25bba48f5369f135bf843651c3a4")
    }

    /// An account only holds text. Nothing is dialled here.
    @Test func spellsTheAddress() throws {
        let hosted = try account { $0.cluster = "eu" }
        #expect("\(hosted.server)" == "wss://ws-eu.pusher.com")
        #expect(hosted.server.port == 443)
        #expect(hosted.target == "/app/278d425bdf160c739803?protocol=7&client=curbside&version=\(curbsideVersion)")
        let own = try account { ($0.url, $0.key) = ("ws://[::1]:6001/socket/", "a b\r\n") }
        #expect(own.server.host == "::1")
        #expect(own.server.port == 6001)
        #expect(own.target.hasPrefix("/socket/app/a%20b%0D%0A?"))
    }

    @Test(arguments: [
        "http://host", "ws://", "ws://host:0", "ws://host:x", "ws://me:hunter2@host", "host:6001", "ws://a b",
    ])
    func refusesABadAddressWithoutRepeatingIt(url: String) {
        let failure = #expect(throws: Failure.self) { try account { $0.url = url } }
        #expect(failure?.message.hasPrefix("pusher.url must look like") == true)
        #expect(failure?.message.contains("hunter2") == false)
    }

    @Test func saysWhatIsMissing() throws {
        #expect(#expect(throws: Failure.self) { try account(secret: " ") }?.message.contains("PUSHER_SECRET") == true)
        #expect(#expect(throws: Failure.self) { try account { $0.key = nil } }?.message.contains("pusher.key") == true)
        #expect(throws: Failure.self) { try account { $0.cluster = "x/y" } }
        #expect(throws: Failure.self) { try account({ $0.channel = "news" }, secret: nil).requireClientEvents() }
        #expect(throws: Failure.self) { try account { $0.event = "moved" }.requireClientEvents() }
    }

    @Test(arguments: [
        (4000, ConnectionFailure.Remedy.stop), (4099, .stop), (4100, .backOff), (4199, .backOff),
        (4200, .reconnectAtOnce),
        (4299, .reconnectAtOnce), (1001, .backOff),
    ])
    func followsTheProtocolsCodes(code: Int, remedy: ConnectionFailure.Remedy) {
        #expect(ConnectionFailure(code: code, words: "").remedy == remedy)
    }
}

@Suite struct PusherTests {
    @Test func theTestServerWorksWithOtherPeoplesClients() throws {
        let server = try PusherServer()
        let script = Repository.path("Tests/Peers/other_clients.py")
        let result = try #require(jsonLines(try run([Repository.python, "-B", script, "\(server.port)"]).output).first)
        #expect(result["arrived"] as? [String: String] == ["latitude": "51.5", "longitude": "-0.12"])
        var settings = PusherSettings()
        (settings.key, settings.url) = (PusherServer.key, server.url)
        let ours = try PusherAccount(settings, secret: PusherServer.secret)
            .signature(of: "12.34:private-channel", secret: PusherServer.secret)
        #expect(result["auth"] as? String == ours)
    }

    @Test func reconnectsAndSignsAgainAfterEachKindOfEnd() throws {
        let error: [String: Any] = ["event": "pusher:error", "data": ["code": 4100, "message": "Over capacity"]]
        let server = try PusherServer(script: [
            [place(49.00001), ["close": 4200]], [place(49.00002), ["send": error], ["close": 4100]],
            [place(49.00003), ["sleep": 0.1], ["drop": true]], [place(49.00004), ["close": 4003]],
        ])
        let following = try Following(server)
        #expect(following.failure().contains("the app is disabled (code 4003)"))
        #expect(following.latitudes == [49.00001, 49.00002, 49.00003, 49.00004])
        #expect(server.reports("subscribed").count == 4)
        #expect(server.reports("refused").isEmpty)
        #expect(following.times("over capacity") == 1)
        #expect(following.times("dropped; trying again") == 1)
        // A back-off can only take longer on a busy machine, and it doubles.
        let starts = server.reports("connected").compactMap { $0["at"] as? Double }
        try #require(starts.count == 4)
        #expect(starts[2] - starts[1] >= 0.2)
        #expect(starts[3] - starts[2] >= 0.4)
        #expect(server.reports("connected")[0]["host"] as? String == "127.0.0.1:\(server.port)")
    }

    @Test func aWrongKeyOrSecretStopsWithTheReason() throws {
        let server = try PusherServer()
        #expect(try Following(server, key: "other").failure().contains("no app has this key; check pusher.key"))
        let message = try Following(server, secret: "hunter2").failure()
        #expect(message.contains("PUSHER_SECRET"))
        #expect(message.contains("Invalid signature"))
        #expect(!message.contains("hunter2"))
        #expect(server.reports("connected").count == 2)
    }

    @Test func anEndpointSignsInPlaceOfTheSecret() throws {
        let server = try PusherServer(script: [[place(49.5)]])
        func follow(token: String) throws -> Following {
            try Following([
                "driver.car.feed": "pusher", "pusher.url": server.url, "pusher.key": PusherServer.key,
                "pusher.auth": "http://127.0.0.1:\(server.endpointPort)/auth?token=\(token)",
            ])
        }
        let allowed = try follow(token: PusherServer.token)
        #expect(eventually { allowed.latitudes == [49.5] })
        #expect(server.reports("endpoint").first?["agent"] as? String == "curbside/\(curbsideVersion)")
        let message = try follow(token: "hunter2").failure()
        #expect(message.contains("refused to sign, with HTTP 403"))
        #expect(!message.contains("hunter2"))
    }

    @Test func joinsPublicAndPresenceChannels() throws {
        let server = try PusherServer(script: [[place(49.1, channel: "cars")], [place(49.2, channel: "presence-cars")]])
        let open = try Following(server, secret: nil, channel: "cars")
        #expect(eventually { open.latitudes == [49.1] })
        let presence = try Following(server, channel: "presence-cars")
        #expect(eventually { presence.latitudes == [49.2] })
    }

    @Test func pingsAndAnswersPingsAndGivesUpOnSilence() throws {
        let ping = ["event": "pusher:ping", "data": "{}"]
        let server = try PusherServer(
            script: [[["ping": true], ["send": ping], ["deaf": true]]], options: ["--activity", "0.2"])
        let following = try Following(server, answer: 2)
        #expect(eventually { server.reports("subscribed").count >= 2 })
        #expect(following.times("no answer for 2 s") >= 1)
        for kind in ["pong", "pusher:pong", "pusher:ping"] { #expect(!server.reports(kind).isEmpty, "\(kind)") }
    }

    @Test func badMessagesAreDroppedAndCounted() throws {
        let event = ["event": "client-new-location", "channel": "private-channel"] as [String: Any]
        func data(_ value: Any) -> [String: Any] { ["send": event.merging(["data": value]) { $1 }] }
        let echo: [String: Any] = ["event": "pusher:error", "data": ["message": "is it \(PusherServer.secret)?"]]
        let server = try PusherServer(script: [
            [
                ["send": "not JSON"], ["send": "[1, 2]"], ["send": String(repeating: "{\"a\":", count: 5000)],
                data("{cut"), data(["latitude": "91", "longitude": "0"]),
                data(["latitude": "NaN", "longitude": "1e999"]),
                data(["hello": 1]), data(String(repeating: "x", count: 300_000)), ["send": echo],
                ["send": ["event": "client-other", "data": "{}"]], place(12, channel: "private-other"),
                data(["latitude": 49.25, "longitude": 8.4, "battery": 0.5, "note": PusherServer.secret])
                    .merging(["pieces": 7]) { $1 },
            ]
        ])
        let following = try Following(server)
        #expect(eventually { following.tally.used == 1 })
        #expect(following.tally.dropped == [.malformed: 7, .oversized: 1])
        #expect(following.times("no readable position") == 1)
        #expect(following.latitudes == [49.25])
        #expect(following.rows.first?["battery"] as? Double == 0.5)
        #expect(following.times("is it [secret]?") == 1)
        #expect(!(following.recording + following.said.joined()).contains(PusherServer.secret))
    }

    @Test func aServerThatIsNotThereYetIsTriedAgain() throws {
        let port = try LoopbackServer.freePort()
        let following = try Following(
            ["driver.car.feed": "pusher", "pusher.url": "ws://127.0.0.1:\(port)", "pusher.key": PusherServer.key],
            secret: PusherServer.secret
        ) { $0.patience.longestBackOff = .seconds(0.1) }
        #expect(eventually { following.times("nothing answers there; trying again") == 1 })
        let server = try PusherServer(script: [[place(49.5)]], options: ["--port", "\(port)"])
        #expect(eventually { following.latitudes == [49.5] })
        following.feeds.stop()
        #expect(eventually { server.reports("left").first?["code"] as? Int == 1000 })
    }
}
