import Foundation
import Platform
import Settings
import Support
import Tracks

/// Reads every feed that a scene names, each on its own thread. It keeps a track for each rider or driver with a feed.
package final class LiveFeeds: Sendable {
    /// The feeds of a scene, checked but not yet opened.
    package struct Plan: Sendable {
        fileprivate var feeds: [(address: FeedAddress, subjects: [Subject])] = []
        fileprivate var account: PusherAccount?
        fileprivate let settings: SceneSettings
        /// The file descriptor that is read as standard input.
        var input = STDIN_FILENO
        var patience = PusherClient.Patience()

        package init(_ settings: SceneSettings, secret: String?) throws(Failure) {
            self.settings = settings
            for (subject, source) in settings.subjects {
                guard let text = source.feed else { continue }
                let address: FeedAddress
                do {
                    address = try FeedAddress(text)
                } catch {
                    throw Failure("\(subject.key("feed"))", error.message)
                }
                guard let index = feeds.firstIndex(where: { $0.address == address }) else {
                    feeds.append((address, [subject]))
                    continue
                }
                guard address == .pusher || address == .standardInput else {
                    let other = feeds[index].subjects[0].key("feed")
                    throw Failure("\(subject.key("feed"))", "\(other) names the same receiver, which has one position")
                }
                feeds[index].subjects.append(subject)
            }
            if feeds.contains(where: { $0.address == .pusher }) {
                account = try PusherAccount(settings.pusher, secret: secret)
            }
        }

        package var subjects: [Subject] { feeds.flatMap(\.subjects) }
    }

    package struct Snapshot: Sendable {
        package let tracks: [Subject: LiveTrack]
        /// The arrival times of the fixes that have come since the previous snapshot.
        package let arrivals: [Instant]
    }

    private let board: FeedState
    private let workers: [(name: String, worker: Worker<Void>)]

    package init(_ plan: Plan, clock: LiveClock, recorder: Recorder?, note: @escaping @Sendable (Note) -> Void) {
        let tracks = plan.subjects.map { ($0, LiveTrack(LiveTrack.Rules(for: $0, in: plan.settings))) }
        let board = FeedState(
            tracks: Dictionary(uniqueKeysWithValues: tracks), clock: clock, recorder: recorder,
            censor: { plan.account?.censored($0) ?? $0 }, note: note)
        self.board = board
        workers = plan.feeds.map { address, subjects in
            let worker = Worker("feed") {
                do throws(Failure) {
                    try Self.follow(
                        address, of: plan, into: Intake(name: "\(address)", subjects: subjects, board: board))
                } catch {
                    board.fail(error)
                }
            }
            return ("\(address)", worker)
        }
    }

    deinit { board.stop() }

    /// Returns the tracks as they are now. Throws once a feed has had an error that a retry cannot fix.
    package func snapshot() throws(Failure) -> Snapshot { try board.snapshot() }

    /// Each feed's name, with the counts of the messages that it has received.
    package var tallies: [(feed: String, tally: Tally)] { workers.map { ($0.name, board.tally(of: $0.name)) } }

    package func stop() {
        board.stop()
        let deadline = TimeSpan.uptime + .seconds(2)
        for (_, worker) in workers { worker.wait(atMost: deadline - .uptime) }
    }

    private static func follow(_ address: FeedAddress, of plan: Plan, into intake: Intake) throws(Failure) {
        let tolerance = TimeSpan.seconds(plan.settings.filter.age)
        let patience = TimeSpan.seconds(5)
        switch address {
        case .pusher:
            if let account = plan.account { try intake.follow(account, patience: plan.patience) }
        case .standardInput: try intake.followJSONLines(ByteStream(copying: plan.input))
        case .gpsd(let server):
            try Receiver<GPSDDialect>(intake, clockTolerance: tolerance).follow { () throws(Failure) in
                try .connected(to: server, within: patience)
            }
        case .nmea(let server):
            try Receiver<NMEADialect>(intake, clockTolerance: tolerance).follow { () throws(Failure) in
                try .connected(to: server, within: patience)
            }
        case .serial(let path):
            try Receiver<NMEADialect>(intake, clockTolerance: tolerance).follow { () throws(Failure) in
                try .serial(path)
            }
        }
    }
}

extension LiveTrack.Rules {
    fileprivate init(for subject: Subject, in settings: SceneSettings) {
        self.init(filter: settings.filter, placement: settings.placement)
        staysPut = subject == .rider && settings.rider.isFixed
        var delay = (-settings.video.offset).clamped(to: 0...60)
        if let driver = subject.driverName.map({ settings[driver: $0] }) {
            delay += driver.trail
            if case .seconds(let seconds) = driver.offset { delay += max(0, seconds) }
        }
        // In a race, a time gap is measured from when the driver passed the rider's position. That needs a longer
        // history.
        if settings.lapLine != nil || settings.drivers.contains(where: { $0.lap != nil }) { delay += 60 }
        memory += .seconds(delay)
    }
}
