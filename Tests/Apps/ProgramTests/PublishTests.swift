import Foundation
import Support
import TestSupport
import Testing

struct PublishTests {
    let scratch = Scratch()

    /// Sends two seconds of a log at 50 Hz.
    private func publish(to server: PusherServer, secret: String = PusherServer.secret) throws -> Subprocess.Outcome {
        let rows = (0...100).map { "\(Double($0) / 50),\(49 + Double($0) / 1e6),8\n" }
        let log = try scratch.write("log.csv", "time,latitude,longitude\n" + rows.joined())
        let scene = try scratch.write(
            "scene.toml", "[pusher]\nkey = \"\(PusherServer.key)\"\nurl = \"\(server.url)\"\n")
        return try curbside(["publish", log, "--scene", scene], environment: ["PUSHER_SECRET": secret])
    }

    @Test func aFastLogIsThinnedToTheRateLimitAndKeepsItsPace() throws {
        let server = try PusherServer()
        let outcome = try publish(to: server)
        #expect(outcome.status == 0, "\(outcome.errors)")
        #expect(outcome.errors.contains("skipped"), "\(outcome.errors)")
        let events = server.reports("event")
        let fixes = events.compactMap { $0["data"] as? [String: String] }
        #expect(events.allSatisfy { $0["event"] as? String == "client-new-location" })
        #expect((2...20).contains(fixes.count))
        #expect(fixes.last?["latitude"] == "49.0001")
        let (joined, last) = (server.reports("connected").first?["at"] as? Double, events.last?["at"] as? Double)
        #expect(try #require(last) - #require(joined) >= 2)
    }

    @Test(arguments: [
        ("IP:127.0.0.1", true, true), ("IP:127.0.0.1", false, false), ("DNS:another.invalid", true, false),
    ])
    func wssNeedsATrustedCertificateOfThatHost(name: String, isTrusted: Bool, works: Bool) throws {
        let (certificate, key) = try makeCertificate(for: name, in: scratch)
        let server = try PusherServer(options: ["--certificate", certificate, "--private-key", key])
        var environment = ["PUSHER_SECRET": PusherServer.secret]
        if isTrusted { environment["SSL_CERT_FILE"] = certificate }
        let keys = ["--set", "pusher.key=\(PusherServer.key)", "--set", "pusher.url=wss://127.0.0.1:\(server.port)"]
        let log = try scratch.write("one.csv", "time,latitude,longitude\n0,49,8\n")
        let outcome = try curbside(["publish", log] + keys, environment: environment)
        #expect(outcome.status == (works ? 0 : 1))
        #expect(server.reports("event").count == (works ? 1 : 0))
        #expect(works || outcome.errors.contains("certificate is not trusted"), "\(outcome.errors)")
    }

    @Test func aRefusalIsAnError() throws {
        let deaf = try publish(to: PusherServer(options: ["--no-client-events"]))
        #expect(deaf.status == 1)
        #expect(deaf.errors.contains("enable client events"))
        let wrong = try publish(to: PusherServer(), secret: "hunter2")
        #expect(wrong.status == 1)
        #expect(wrong.errors.contains("Invalid signature"))
        #expect(!wrong.errors.contains("hunter2"))
    }
}
