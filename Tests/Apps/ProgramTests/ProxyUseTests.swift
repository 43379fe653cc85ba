import Support
import TestSupport
import Testing

/// A feed, a tile and a stream each go through Tests/Peers/proxy_server.py, or past it, by the same variables.
struct ProxyUseTests {
    private let scratch = Scratch()

    @Test(arguments: [
        (true, "https_proxy", "", true), (true, "http_proxy", "", false), (true, "https_proxy", "127.0.0.0/8", false),
        (false, "http_proxy", "example.org", true), (false, "http_proxy", "127.0.0.0/8", false),
    ])
    func feedsTilesAndStreamsAgree(isSecure: Bool, variable: String, exceptions: String, isProxied: Bool) throws {
        let proxy = try Subprocess(["python3", "-B", Repository.path("Tests/Peers/proxy_server.py")])
        try #require(eventually { proxy.output.hasSuffix("\n") })
        let (certificate, key) = try makeCertificate(for: "IP:127.0.0.1", in: scratch)
        let server = try PusherServer(options: isSecure ? ["--certificate", certificate, "--private-key", key] : [])
        let environment = [
            variable: "http://me:p%40ss@127.0.0.1:\(proxy.output.dropLast())/", "NO_PROXY": exceptions,
            "PUSHER_SECRET": PusherServer.secret, "SSL_CERT_FILE": certificate,
        ]
        @discardableResult
        func expectAgreement(_ arguments: [String], _ settings: [String]) throws -> Subprocess.Outcome {
            let before = proxy.output
            let outcome = try curbside(
                arguments + settings.flatMap { ["--set", $0] }, environment: environment, folder: scratch.folder)
            #expect((proxy.output != before) == isProxied, "\(arguments): \(outcome.errors)")
            return outcome
        }
        let address = "\(isSecure ? "s" : "")://127.0.0.1:\(server.port)"
        _ = try PassingScene.write(in: scratch, frames: 1)
        try scratch.write("one.csv", "time,latitude,longitude\n0,49,8\n")

        let sent = try expectAgreement(
            ["publish", "one.csv"], ["pusher.key=\(PusherServer.key)", "pusher.url=ws" + address])
        #expect(sent.errors.contains("Sent 1 of 1"))
        // That server has neither tiles nor a stream. What counts is the way that the requests take.
        try expectAgreement(
            ["export", "scene.toml", "-o", "out.png"],
            ["hud.show=true", "hud.map=true", "map.tiles=http\(address)/{z}/{x}/{y}.png"])
        try expectAgreement(
            ["live", "scene.toml", "--headless", "--duration", "2"],
            ["video.file=http\(address)/road", "driver.red.feed=-"])
    }
}
