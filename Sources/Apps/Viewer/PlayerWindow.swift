import Planning
import Platform
import Projects
import SceneFile
import Settings
import Support

/// The window of `curbside play`. It lays out the panels and runs the main loop, which updates the player and draws the
/// preview's pictures.
package final class PlayerWindow {
    private static let advice = "`curbside export` renders a scene without one"

    private let window: Window
    private let player: Player
    private let picture = Texture()
    private let heldPicture = Texture()
    private let map: MapPage
    private let log = WindowLog()

    private var preview: (Preview, videoRevision: Int)?
    private var sound: Sound?
    private var soundStatus = Sound.Status.quiet
    private var shown: (frame: Int, look: Preview.Look)?
    private var quality = PreviewQuality()
    /// The picture's full size in the window, or nil until the window has been laid out.
    private var fullSize: PixelSize?
    private var lanes: (all: [Coverage], revision: Int)?
    private var sideWidth = 320.0
    private var isFullScreen = false
    private var activity: Player.Activity?
    private var tileRevisions: (own: Int?, held: Int?)
    private var lastDrawn = TimeSpan.zero

    /// Shows the scene until the user quits or `monitor` cancels. The monitor also receives the scene's notes, and a
    /// note for each saved file. If the scene is in a temporary folder, set `keepAs` to the name of a permanent folder.
    /// Saving the scene then copies its files there.
    package static func play(_ document: SceneDocument, keepAs: String? = nil, monitor: Monitor) throws {
        try Window.requireDisplay(advice: advice)
        let settings = try document.settings()
        // With no video and no laps, loading the scene below reports that the video is missing.
        if settings.video.files.isEmpty, let study = try? ProjectLoader().study(ofLogsIn: settings) {
            let window = try Window(name: "No scene", advice: advice)
            monitor.requireOrderlyStop()
            guard let dropped = LapsWindow(study, in: window).run(until: monitor.isCancelled) else { return }
            let files = study.entries.map(\.log.path) + dropped
            return try gather(files, keeping: document.assignments, in: window, monitor: monitor)
        }
        let player = try Player(OpenedScene(document), keepAs: keepAs, wake: Window.wake)
        monitor.requireOrderlyStop()
        try show(player, monitor: monitor) { try Window(name: player.name, advice: advice) }
    }

    /// Opens the start window, and treats `files` as if they had been dropped on it. Playback begins once the window
    /// has all the files that a scene needs.
    package static func play(files: [String], monitor: Monitor) throws {
        let window = try Window(name: "No scene", advice: advice)
        monitor.requireOrderlyStop()
        try gather(files, in: window, monitor: monitor)
    }

    private static func gather(_ files: [String], keeping keys: [Assignment] = [], in window: Window, monitor: Monitor)
        throws
    {
        let start = StartWindow(in: window, files: files, keys: keys)
        guard let player = start.run(until: monitor.isCancelled) else { return }
        try show(player, monitor: monitor) { window }
    }

    private static func show(_ player: Player, monitor: Monitor, in window: () throws -> Window) throws {
        defer { player.shutDown() }
        player.project.notes.forEach(monitor.note)
        player.announce = monitor.note
        try PlayerWindow(player, in: window()).run(until: monitor.isCancelled)
    }

    private init(_ player: Player, in window: Window) {
        (self.player, self.window) = (player, window)
        map = MapPage(ui: window.ui, player: player)
    }

    private func run(until isCancelled: () -> Bool) {
        defer {
            sound?.stop()
            preview?.0.stop()
        }
        draw()
        while !player.isFinished, !isCancelled() {
            let hasNews = takeNews()
            let toNextFrame = player.playback.timeToNextFrame?.seconds
            // During playback, delay the redraw after input. The next video frame will usually cause a redraw anyway.
            let pace = player.playback.isRunning || player.playback.isWaiting ? 0.045 : 1.0 / 120
            let toRedraw = pace - (TimeSpan.uptime - lastDrawn).seconds
            if hasNews || window.isStale && toRedraw <= 0 {
                draw()
                window.wait(seconds: 0)
            } else {
                let limits = [toNextFrame, window.isStale ? toRedraw : nil, Player.watchInterval.seconds]
                window.wait(seconds: limits.compactMap { $0 }.min() ?? 0)
            }
        }
    }

    /// Collects updates from the player, map, preview and sound. Returns true if the window needs redrawing.
    private func takeNews() -> Bool {
        var hasNews = player.update(at: .uptime)
        if exchange(&activity, with: player.activity) != activity { hasNews = true }
        let tiles = (own: player.project.scene.map.tiles?.revision, held: held?.scene.map.tiles?.revision)
        let before = exchange(&tileRevisions, with: tiles)
        if tiles.own != before.own { (player.revision, hasNews) = (player.revision + 1, true) }
        if tiles.held != before.held { (player.heldRevision, hasNews) = (player.heldRevision + 1, true) }
        // During playback, a repainted map does not cause a redraw. It is shown with the next frame.
        if map.takePainting(), !player.playback.isRunning { hasNews = true }
        if takePicture() { hasNews = true }
        sound?.follow(player.isMuted ? nil : player.playback.cue)
        return exchange(&soundStatus, with: sound?.status ?? .quiet) != soundStatus || hasNews
    }

    private var held: Project? { player.comparison?.project }
    private var heldRevision: Int? { player.comparison == nil ? nil : player.heldRevision }

    private var request: Preview.Request? {
        guard let fullSize else { return nil }
        let playback = player.playback
        let size = playback.isPlaying ? quality.size(forFull: fullSize) : fullSize
        return Preview.Request(
            look: Preview.Look(
                revision: player.revision, size: size, isDraft: playback.isPlaying, heldRevision: heldRevision),
            frame: playback.frame, isPlaying: playback.isPlaying && !playback.isHeld, jumps: playback.jumps)
    }

    private func takePicture() -> Bool {
        guard let request else { return false }
        let playback = player.playback
        if preview?.videoRevision != player.videoRevision {
            sound?.stop()
            preview?.0.stop()
            let fresh = Preview(project: player.project, held: held, request: request, wake: Window.wake)
            preview = (fresh, player.videoRevision)
            sound = Sound(of: player.project.video, wake: Window.wake)
        }
        let new = preview?.0.update(request, project: player.project, held: held)
        if !playback.isRunning { quality.interrupt() }
        if let new {
            if playback.isRunning, new.frame != shown?.frame {
                quality.pictureShown(at: .uptime, rate: playback.speed * player.project.video.frameRate)
            }
            picture.fill(with: new.image)
            new.held.map(heldPicture.fill)
            (shown, player.shownFrame) = ((new.frame, new.look), new.frame)
        }
        if playback.isWaiting, player.shownFrame == playback.frame {
            player.playback.pictureArrived()
            player.playback.advance(to: .uptime)
        }
        guard let failure = preview?.0.takeFailure() else { return new != nil }
        player.loadProblem = "\(failure)"
        return true
    }

    private func draw() {
        lastDrawn = .uptime
        for event in window.draw(layOut) {
            switch event {
            case .key(let key): KeyMap.command(for: key).map(player.perform)
            case .drop(let path): player.perform(.open(path: path))
            case .close: player.perform(.quit)
            }
            player.editor.endStep()
        }
        if !window.ui.isInteracting { player.editor.endStep() }
        window.name = player.name + (player.hasUnsavedWork ? "*" : "")
        if exchange(&isFullScreen, with: player.isFullScreen) != isFullScreen { window.toggleFullScreen() }

        let isFinal = player.playback.isPlaying || shown?.look.isDraft == false
        let isLoaded = !player.loading.isBusy && !player.studying.isBusy && player.comparison?.isSettled != false
        let isShown = shown?.look.revision == player.revision && shown?.look.heldRevision == heldRevision
        let isSettled = isLoaded && isShown && isFinal && !window.isStale
        log?.write(
            [
                "frame": shown.map { "\($0.frame)" } ?? "null", "wanted": "\(player.playback.frame)",
                "playing": "\(player.playback.isPlaying)", "width": "\(shown?.look.size.width ?? 0)",
                "settled": "\(isSettled)", "revision": "\(player.revision)", "sounding": "\(soundStatus == .playing)",
                "message": player.message?.text.quoted ?? "null", "laps": player.review?.logged ?? "null",
            ], of: window.ui)
    }

    private func layOut(in bounds: Rect) {
        let ui = window.ui
        var stage = bounds
        if player.showsPanels {
            TopBar(ui: ui, player: player).draw(in: stage.cutTop(TopBar.height))
            StatusBar(ui: ui, player: player).draw(in: stage.cutBottom(Theme.statusHeight))
            let side = stage.cutRight(min(sideWidth, max(stage.width - 480, 280)))
            if ui.touch("divider", Rect(x: side.x - 4, y: side.y, width: 5, height: side.height), cursor: .sideways)
                .isHeld
            {
                sideWidth = (bounds.right - ui.pointer.x - 2).rounded().clamped(to: 280...2000)
            }
            SidePanel(ui: ui, player: player, map: map).draw(in: side)

            if lanes?.revision != player.revision { lanes = (Coverage.all(in: player.project), player.revision) }
            let timeline = Timeline(ui: ui, player: player, lanes: lanes?.all ?? [])
            timeline.draw(in: stage.cutBottom(timeline.height))
            Transport(ui: ui, player: player, sound: soundStatus).draw(in: stage.cutBottom(Transport.height))
        } else {
            player.playback.isHeld = false
        }
        let isComparing = player.comparison != nil && shown?.look.heldRevision != nil
        fullSize = Stage(ui: ui, player: player).draw(picture, held: isComparing ? heldPicture : nil, in: stage)
        Dialogs(ui: ui, player: player).draw()
        // Start a seek before the panels are painted, because painting is slow without a GPU.
        if let request { preview?.0.ask(for: request, project: player.project, held: held) }
    }
}
