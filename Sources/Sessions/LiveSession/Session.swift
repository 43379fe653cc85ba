import Live
import Planning
import Platform
import Projects
import Renderer
import SceneFile
import Support
import Tracks
import Video

/// A running live session. The capture, each feed, the drawing and each output file run on their own threads.
package final class Session: Sendable {
    /// What a window shows.
    package struct View: Sendable {
        /// The current scene, or nil until the first picture arrives.
        package var scene: Scene?
        package var placement: Placement?
        /// The newest rendered picture. `takeView` returns each picture only once, and only if the session has a
        /// window.
        package var picture: RGBAImage?
        /// The reason why new pictures have stopped arriving, if they have.
        package var loss: String?
    }

    /// What the drawing thread shares with the session's owner.
    struct Shared {
        var project: LiveProject
        /// A counter that increases each time `tune` changes the settings.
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

    /// Checks the scene and the output names, and then starts the session. Frames are drawn only if `isWatched` is true
    /// or a video is being saved. The session ends when `monitor` cancels it.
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

    /// Whether the session has ended, because its time ran out, it was cancelled, or something failed.
    package var isOver: Bool { drawing.result != nil }

    package var tallies: [(feed: String, tally: Tally)] { feeds.tallies }
    package var recordedCount: Int? { outputs.recorder?.count }

    /// `wake` is called, on another thread, whenever there is a new view.
    package func onChange(_ wake: @escaping @Sendable () -> Void) { shared.withLock { $0.wake = wake } }

    /// Returns the current view, and requests `size` for the next pictures. A session that saves a video ignores
    /// `size`, and draws at the size of that video.
    package func takeView(nextSize size: PixelSize?) -> View {
        shared.withLock { state in
            defer { (state.view.picture, state.windowSize) = (nil, size) }
            return state.view
        }
    }

    /// Applies changed settings to the frames that follow. The picture's source, the feeds and their filters do not
    /// change.
    package func tune(_ document: SceneDocument) throws {
        let project = try LiveProject(document, source: source, loader: loader, monitor: monitor)
        shared.withLock { ($0.project, $0.revision) = (project, $0.revision + 1) }
    }

    /// Waits until the session ends.
    package func wait() { _ = try? drawing.wait() }

    /// Ends the session, finishes every file, and passes each line of a summary to `report`. If anything failed, the
    /// error is thrown after the summary.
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
    /// Handles a capture event. It runs on the capture thread, so that every frame is sent to the video without an
    /// overlay (`clean`), even when drawing is slow.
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
