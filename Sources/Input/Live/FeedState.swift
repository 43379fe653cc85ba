import Support
import Synchronization
import Tracks

/// The state shared by the feeds' threads and the drawing thread. Its size stays bounded however long the session runs.
final class FeedState: Sendable {
    private struct State {
        var tracks: [Subject: LiveTrack]
        var tallies: [String: Tally] = [:]
        /// The arrival times of the fixes that have come since the last snapshot.
        var arrivals: [Instant] = []
        var failure: Failure?
        var hasWarnedOfDeclination = false
    }

    let clock: LiveClock
    let note: @Sendable (Note) -> Void
    private let recorder: Recorder?
    private let censor: @Sendable (String) -> String
    private let state: Locked<State>
    private let stopped = Atomic(false)

    /// `censor` removes the Pusher secret from text that a sender supplied.
    init(
        tracks: [Subject: LiveTrack], clock: LiveClock, recorder: Recorder?,
        censor: @escaping @Sendable (String) -> String = { $0 }, note: @escaping @Sendable (Note) -> Void
    ) {
        (self.clock, self.recorder, self.censor, self.note) = (clock, recorder, censor, note)
        state = Locked(State(tracks: tracks))
    }

    var isStopped: Bool { stopped.load(ordering: .relaxed) }

    func stop() { stopped.store(true, ordering: .relaxed) }
    func fail(_ failure: Failure) { state.withLock { $0.failure = $0.failure ?? failure } }
    func tally(of feed: String) -> Tally { state.withLock { $0.tallies[feed] ?? Tally() } }

    func snapshot() throws(Failure) -> LiveFeeds.Snapshot {
        try state.withLock { state throws(Failure) in
            if let failure = state.failure { throw failure }
            defer { state.arrivals = [] }
            return LiveFeeds.Snapshot(tracks: state.tracks, arrivals: state.arrivals)
        }
    }

    /// Records a fix and then adds it to its track. Fixes are recorded unfiltered, so that the filters can be tuned
    /// later.
    func deliver(_ report: ReceivedFix, of subject: Subject, feed: String) throws(Failure) {
        let extras = report.extras.filter { censor($0 + $1) == $0 + $1 }
        // Start moving towards the fix now, rather than from its arrival time. A frame may have been drawn since the
        // fix arrived, and an earlier start would make the car jump. The recording has the same instant, so that a
        // replay with live motion moves the car as this session did.
        let now = clock.now
        try recorder?.append(report.fix, of: subject, extras: [("received", now.description.quoted)] + extras)
        let (dropped, needsDeclination) = state.withLock { state in
            let dropped = state.tracks[subject]?.add(report.fix, at: now)
            if dropped == nil {
                state.tallies[feed, default: Tally()].used += 1
                if state.arrivals.count < 4096 { state.arrivals.append(report.arrival) }
            }
            let isNews = !state.hasWarnedOfDeclination && state.tracks[subject]?.lackedDeclination == true
            if isNews { state.hasWarnedOfDeclination = true }
            return (dropped, isNews)
        }
        if let dropped { count(dropped, feed: feed, detail: nil) }
        if needsDeclination { note(FixFilter.declinationWarning.about(feed)) }
    }

    /// Counts a dropped message. Only the first drop of each kind gives a warning, so a flood cannot fill the terminal.
    func count(_ kind: DropCause, feed: String, detail: String?) {
        let total = state.withLock { state in
            state.tallies[feed, default: Tally()].dropped[kind, default: 0] += 1
            return state.tallies[feed]?.dropped[kind]
        }
        if total == 1 { note(Note.warning(kind.warning + (detail.map { " (\(censor($0)))" } ?? "")).about(feed)) }
    }
}
