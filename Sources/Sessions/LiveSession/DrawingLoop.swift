import Geometry
import Live
import Planning
import Platform
import Projects
import Renderer
import Scenery
import Support
import Video

/// Repeatedly draws the cars at their latest positions over the newest frame. Use it only on the drawing thread.
final class DrawingLoop: @unchecked Sendable {
    struct Outcome: Sendable {
        var hasPicture = false
        var replay: ReplayScene?
        var summary: [String] = []
        var error: (any Error)?
    }

    /// If no new frame arrives for this long, the last frame is drawn on again, so that a slow camera does not delay
    /// the cars' movement. The time is a little more than one frame at 24 frames a second.
    private static let longestPause = TimeSpan.seconds(0.05)
    /// If the newest frame is older than this, it is written again to the clean footage (the video with no overlay).
    /// The repeated frames let the cars keep moving in a replay.
    private static let staleness = TimeSpan.seconds(0.25)

    private let shared: Locked<Session.Shared>
    private let latest: LatestFrame
    private let clock: LiveClock
    private let feeds: LiveFeeds
    private let outputs: Outputs
    private let renderer: Renderer?
    private let loader: ProjectLoader
    private let options: LiveOptions
    private let monitor: Monitor

    private var said: Set<Note>
    private var builder: LiveSceneBuilder?
    private var tuned: (revision: Int, project: LiveProject, lens: Lens, width: Int)?
    private var sampler: FeedlessRecorder?
    private var lookSampler = LookSampler()
    private var status: Status?
    private var replay: (written: ReplayScene?, due: TimeSpan) = (nil, .zero)
    private var latencies = Latencies()
    private var frames = (captured: 0, drawn: 0)

    init(
        shared: Locked<Session.Shared>, latest: LatestFrame, clock: LiveClock, feeds: LiveFeeds, outputs: Outputs,
        renderer: Renderer?, loader: ProjectLoader, options: LiveOptions, monitor: Monitor, said: Set<Note>
    ) {
        (self.shared, self.latest, self.clock, self.feeds, self.outputs) = (shared, latest, clock, feeds, outputs)
        (self.renderer, self.loader, self.options, self.monitor, self.said) = (renderer, loader, options, monitor, said)
        sampler = outputs.recorder.map(FeedlessRecorder.init)
    }

    func run() -> Outcome {
        var outcome = Outcome()
        do { try drawUntilOver() } catch { outcome.error = error }
        (outcome.hasPicture, outcome.replay) = (builder != nil, replayScene)
        if renderer != nil, builder != nil {
            outcome.summary.append("Drew on \(frames.drawn) of \(frames.captured.counted("frame")).")
        }
        if latencies.total > 0 {
            let (half, most) = (latencies.percentile(0.5), latencies.percentile(0.95))
            outcome.summary.append("Half of the fixes were drawn within \(half) ms, and 95% within \(most) ms.")
        }
        return outcome
    }

    private func drawUntilOver() throws {
        var (began, lastDrawn) = (TimeSpan.uptime, TimeSpan.uptime)
        while !monitor.isCancelled(), !shared.withLock({ $0.isStopped }) {
            let picture = latest.next(after: frames.captured, within: lastDrawn + Self.longestPause - .uptime)
            lastDrawn = .uptime
            if let failure = picture.failure { throw failure }
            try outputs.check()
            let snapshot = try feeds.snapshot()
            if let frame = picture.frame, let start = picture.start {
                if builder == nil { (builder, began) = (LiveSceneBuilder(start: start), .uptime) }
                try draw(on: frame, of: picture, snapshot)
            } else {
                publish(Session.View(loss: picture.loss))
            }
            guard let duration = options.duration, .uptime - began >= duration else { continue }
            if builder != nil { return }
            let source = shared.withLock { $0.project.source }
            // Keep waiting if the source is a file, because its first frame is certain to arrive.
            if source.footage == nil { throw Failure(source.name, "no picture came in \(duration.spoken)") }
        }
    }

    private func draw(on frame: VideoFrame, of picture: LatestFrame.State, _ snapshot: LiveFeeds.Snapshot) throws {
        let (project, lens) = try currentProject(for: frame.size)
        let now = clock.now
        guard let scene = builder?.scene(of: project, lens: lens, over: frame, tracks: snapshot.tracks, at: now) else {
            return
        }
        let (start, time) = (scene.clock.start, now - scene.clock.start)
        let isNew = exchange(&frames.captured, with: picture.count) != picture.count
        if isNew { frames.drawn += 1 }
        if now - picture.arrival > Self.staleness, !isNew { outputs.clean?.offer(frame, at: now, start: start) }

        var view = Session.View(scene: scene, loss: picture.loss)
        if let renderer {
            let windowSize = shared.withLock { $0.windowSize }
            let framing =
                outputs.rendered == nil
                ? Framing(windowSize ?? frame.size)
                : Framing(frame.size, in: options.size ?? frame.size, fit: options.fit)
            let atHand = FramesAtHand(MeasuredFrame(frame, shown: time...time, sampler: &lookSampler))
            let observer = FrameObserver(settings: scene.settings, mask: project.mask)
            let seen = try observer.observations(from: atHand, size: framing.footage)
            let plan = scene.plan(at: time, framing: framing, observations: seen, effort: .playback)
            let patches = try renderer.patches(for: plan)
            let footage = frame.framed(by: [framing])
            outputs.rendered?.offer(footage, under: patches, at: isNew ? picture.arrival : now, start: start)
            if windowSize != nil { view.picture = footage.rgba(size: framing.size, under: patches) }
            view.placement = plan.placement
            let finished = clock.now
            for arrival in snapshot.arrivals where arrival >= start { latencies.add(finished - arrival) }
        } else {
            view.placement = scene.placement(at: time)
        }
        publish(view)
        try sampler?.sample(scene, of: project, at: scene.clock.instant(at: time))
        announce(view.placement?.status)
        keepReplayScene()
    }

    private func currentProject(for size: PixelSize) throws -> (LiveProject, Lens) {
        let (project, revision) = shared.withLock { ($0.project, $0.revision) }
        if let tuned, tuned.revision == revision { return (tuned.project, tuned.lens) }
        var notes: [Note] = []
        let lens = try loader.lens(project.settings, size: size, footage: project.source.footage, notes: &notes)
        notes.forEach(sayOnce)
        renderer?.models = project.models
        tuned = (revision, project, lens, size.width)
        return (project, lens)
    }

    private func publish(_ view: Session.View) {
        let wake = shared.withLock { state in
            state.view = view
            return state.wake
        }
        wake()
    }

    private func announce(_ new: Status?) {
        if builder?.facesDriver == true {
            sayOnce(.note("the camera's direction is unknown, so it faces the first driver; set camera.heading"))
        }
        guard let new, exchange(&status, with: new) != new else { return }
        let text = "status: " + new.rawValue.lowercased()
        monitor.note(new == .signalLost ? .warning(text) : .note(text))
    }

    private func sayOnce(_ note: Note) {
        if said.insert(note).inserted { monitor.note(note) }
    }

    /// Rewrites the replay's scene file when the scene changes, so that a current copy survives a crash.
    private func keepReplayScene() {
        guard let writer = outputs.scene?.writer, .uptime >= replay.due, let scene = replayScene else { return }
        replay.due = .uptime + .seconds(0.5)
        if scene != replay.written, writer.offer(scene) { replay.written = scene }
    }

    private var replayScene: ReplayScene? {
        guard let builder, let tuned, let footage = outputs.clean?.path, let recorder = outputs.recorder else {
            return nil
        }
        return ReplayScene(
            of: tuned.project, footage: footage, recording: recorder.path, recorded: recorder.subjects,
            start: builder.start, lens: tuned.lens, width: tuned.width, foundHeading: builder.foundHeading)
    }
}
