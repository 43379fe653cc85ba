import Live
import Planning
import Platform
import Projects
import Renderer
import SceneFile
import Support
import Video

/// A scene while it happens. The picture, each feed, the drawing and each file have threads of their own.
package final class Session: Sendable {
    /// What a window shows.
    package struct View: Sendable {
        /// Nil until the first picture.
        package var scene: Scene?
        package var placement: Placement?
        /// Given once, and only to a session that is watched.
        package var picture: RGBAImage?
        /// Why no new pictures come.
        package var loss: String?
    }

    /// What the drawing thread shares with the session's owner.
    struct Shared {
        var project: LiveProject
        /// Goes up with each tuning.
        var revision = 0
        var windowSize: PixelSize?
        var view = View()
        var isStopped = false
        var wake: @Sendable () -> Void = {}
    }

    package let options: LiveOptions
    package let source: CaptureSource
    private let loader = ProjectLoader()
    private let monitor: Monitor
    private let shared: Locked<Shared>
    private let outputs: Outputs
    private let feeds: LiveFeeds
    private let capture: Capture
    private let drawing: Worker<DrawingLoop.Outcome>

    /// Checks the scene and the files' names, and then starts. Unless it `isWatched` or keeps a video, nothing is drawn.
    /// It ends when `monitor` cancels.
    package init(_ document: SceneDocument, options: LiveOptions, isWatched: Bool, monitor: Monitor) throws {
        let settings = try document.settings()
        let plan = try LiveFeeds.Plan(settings, secret: options.secret)
        guard !settings.video.files.isEmpty else {
            throw Failure("the scene names no picture; give a camera, a stream or a file as video.file or --video")
        }
        source = try CaptureSource(files: settings.video.files, cameraSize: options.cameraSize)
        let project = try LiveProject(document, source: source, loader: loader, monitor: monitor)
        let renderer = try isWatched || options.output != nil ? Renderer() : nil
        monitor.requireOrderlyStop()
        outputs = try Outputs(options, inputs: project.inputFiles + settings.namedFiles)
        (self.options, self.monitor, shared) = (options, monitor, Locked(Shared(project: project)))

        let (clock, latest) = (LiveClock(), LatestFrame())
        var said = Set<Note>()
        for note in project.notes where said.insert(note).inserted { monitor.note(note) }
        if let container = options.output.flatMap(Container.init(path:)) {
            options.encoding.warnings(for: container).forEach(monitor.note)
        }
        if options.cameraSize != nil, !source.isCamera {
            monitor.note(.warning("--capture is ignored, because \(source.name) is not a camera"))
        }
        if plan.subjects.isEmpty { monitor.note(.warning("nobody has a feed; set driver.NAME.feed or rider.feed")) }
        feeds = LiveFeeds(plan, clock: clock, recorder: outputs.recorder, note: monitor.note)
        capture = Capture(source) { [name = source.name, clean = outputs.clean] event in
            latest.take(event, from: name, at: clock.now, clean: clean, note: monitor.note)
        }
        let loop = DrawingLoop(
            shared: shared, latest: latest, clock: clock, feeds: feeds, outputs: outputs, renderer: renderer,
            loader: loader, options: options, monitor: monitor, said: said)
        drawing = Worker("draw") { loop.run() }
    }

    deinit { shared.withLock { $0.isStopped = true } }

    /// Whether it has ended by itself: its time is up, it was cancelled, or something failed.
    package var isOver: Bool { drawing.result != nil }

    package var tallies: [(feed: String, tally: Tally)] { feeds.tallies }
    package var recordedCount: Int? { outputs.recorder?.count }

    /// `wake` is called, on another thread, whenever there is a new view.
    package func onChange(_ wake: @escaping @Sendable () -> Void) { shared.withLock { $0.wake = wake } }

    /// `size` is the one wanted for the next pictures. A session that keeps a video draws at that one's size instead.
    package func takeView(nextSize size: PixelSize?) -> View {
        shared.withLock { state in
            defer { (state.view.picture, state.windowSize) = (nil, size) }
            return state.view
        }
    }

    /// Draws with changed settings from now on. The picture's source, the feeds and their filters stay as they began.
    package func tune(_ document: SceneDocument) throws {
        let project = try LiveProject(document, source: source, loader: loader, monitor: monitor)
        shared.withLock { ($0.project, $0.revision) = (project, $0.revision + 1) }
    }

    /// Waits until it is over.
    package func wait() { _ = try? drawing.wait() }

    /// Ends it, finishes every file, and tells `report` what happened, line by line. Then it throws what went wrong.
    package func finish(report: (String) -> Void) throws {
        shared.withLock { $0.isStopped = true }
        let outcome = try drawing.wait()
        capture.stop()
        feeds.stop()
        let files = outputs.finish(with: outcome.replay)
        if outcome.hasPicture || tallies.contains(where: { $0.tally.used > 0 }) {
            for (feed, tally) in tallies { report("\(feed): \(tally).") }
            outcome.summary.forEach(report)
            for case .success(let line?) in files { report(line) }
        }
        if let error = outcome.error { throw error }
        for file in files { _ = try file.get() }
    }
}

extension LatestFrame {
    /// Runs on the capture's thread. The clean footage gets every frame, however slow the drawing is.
    fileprivate func take(
        _ event: Capture.Event, from name: String, at now: Instant, clean: VideoKeeper?, note: (Note) -> Void
    ) {
        switch event {
        case .frame(let frame):
            let wasLost = change { state in
                let start = state.start ?? now
                (state.frame, state.arrival, state.start, state.count) = (frame, now, start, state.count + 1)
                clean?.offer(frame, at: now, start: start)
                return state.loss.take() != nil
            }
            if wasLost { note(Note.note("the picture comes, at \(frame.size)").about(name)) }
        case .lost(let reason):
            let hasFrame = change { state in
                state.loss = reason
                return state.frame != nil
            }
            note(Note.warning("\(reason); \(hasFrame ? "keeping the last frame, and " : "")trying again").about(name))
        case .failed(let failure): change { $0.failure = failure }
        case .note(let news): note(news)
        }
    }
}
