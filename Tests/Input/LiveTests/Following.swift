import Foundation
import Platform
import Settings
import Support
import TestSupport
import Tracks

@testable import Live

/// Running feeds, with what they have said and recorded.
final class Following: Sendable {
    private final class Notes: Sendable {
        let all = Locked<[String]>([])
    }

    let feeds: LiveFeeds
    private let scratch = Scratch()
    private let notes = Notes()

    /// `keys` are a scene's, and every Pusher test gives its own server as `pusher.url`.
    init(
        _ keys: KeyValuePairs<String, String>, secret: String? = nil, adjust: (inout LiveFeeds.Plan) -> Void = { _ in }
    )
        throws
    {
        var plan = try LiveFeeds.Plan(SceneSettings(keys.map { Assignment(SettingKey($0), .text($1)) }), secret: secret)
        adjust(&plan)
        let recorder = try Recorder(path: scratch.path("drive.jsonl"))
        feeds = LiveFeeds(plan, clock: LiveClock(), recorder: recorder) { [notes] note in
            notes.all.withLock { $0.append(note.text) }
        }
    }

    /// One driver, `car`, on a test server, with short waits between attempts.
    convenience init(
        _ server: PusherServer, key: String = PusherServer.key, secret: String? = PusherServer.secret,
        channel: String = "private-channel", answer: Double = 30
    ) throws {
        try self.init(
            ["driver.car.feed": "pusher", "pusher.url": server.url, "pusher.key": key, "pusher.channel": channel],
            secret: secret
        ) { $0.patience = PusherClient.Patience(answer: .seconds(answer), firstBackOff: .seconds(0.2)) }
    }

    deinit { feeds.stop() }

    var said: [String] { notes.all.withLock { $0 } }
    var recording: String { (try? scratch.text("drive.jsonl")) ?? "" }
    var rows: [[String: Any]] { Array(jsonLines(recording).dropFirst()) }
    var latitudes: [Double] { rows.compactMap { $0["latitude"] as? Double } }
    var tally: Tally { feeds.tallies[0].tally }

    func times(_ words: String) -> Int { said.count { $0.contains(words) } }
    func pose(of subject: Subject) throws -> VehicleState? {
        try feeds.snapshot().tracks[subject]?.whereabouts(at: .now).pose
    }

    /// Waits for the feeds to stop of themselves.
    func failure() -> String {
        var message = ""
        _ = eventually {
            do throws(Failure) { _ = try feeds.snapshot() } catch { message = error.message }
            return !message.isEmpty
        }
        return message
    }
}
