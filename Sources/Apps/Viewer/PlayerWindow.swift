import Planning
import Platform
import Projects
import SceneFile
import Support

/// The window of `curbside play`: it lays out the panels, and runs the loop that joins player, preview and screen.
package final class PlayerWindow {
    private let window: Window
    private let player: Player
    private let picture: Texture
    private let map: MapPage
    private let log = WindowLog()

    private var preview: (Preview, videoRevision: Int)?
    private var shown: (frame: Int, look: Preview.Look)?
    private var quality = PreviewQuality()
    /// Known once the window has been laid out.
    private var fullSize: PixelSize?
    private var lanes: (all: [Coverage], revision: Int)?
    private var sideWidth = 320.0
    private var isFullScreen = false
    private var activity: Player.Activity?
    private var tileRevision: Int?
    private var lastDrawn = TimeSpan.zero

    /// Shows the scene until the user quits or `monitor` cancels. The monitor also gets the scene's notes, and word of
    /// each file that is saved. Give `keepAs` when the scene's folder is temporary: a save copies it to that name.
    package static func play(_ document: SceneDocument, keepAs: String? = nil, monitor: Monitor) throws {
        let advice = "`curbside export` renders a scene without one"
        try Window.requireDisplay(advice: advice)
        let player = try Player(document, keepAs: keepAs, wake: Window.wake)
        monitor.requireOrderlyStop()
        defer { player.shutDown() }
        player.project.notes.forEach(monitor.note)
        player.announce = monitor.note
        try PlayerWindow(player, in: Window(name: player.name, advice: advice)).run(until: monitor.isCancelled)
    }

    private init(_ player: Player, in window: Window) {
        (self.player, self.window) = (player, window)
        picture = Texture()
        map = MapPage(ui: window.ui, player: player)
    }

    private func run(until isCancelled: () -> Bool) {
        defer { preview?.0.stop() }
        while !player.isFinished, !isCancelled() {
            let hasNews = takeNews()
            let toNextFrame = player.playback.timeToNextFrame?.seconds
            // While a frame is about to come, input is shown with it, and costs no drawing of its own.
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

    /// True when anything that the window shows has changed.
    private func takeNews() -> Bool {
        var hasNews = player.update(at: .uptime)
        if exchange(&activity, with: player.activity) != activity { hasNews = true }
        if exchange(&tileRevision, with: player.project.scene.map.tiles?.revision) != tileRevision {
            (player.revision, hasNews) = (player.revision + 1, true)
        }
        // A new map alone waits for the next frame, if one is coming.
        if map.takePainting(), !player.playback.isRunning { hasNews = true }
        return takePicture() || hasNews
    }

    private var request: Preview.Request? {
        guard let fullSize else { return nil }
        let playback = player.playback
        let size = playback.isPlaying ? quality.size(forFull: fullSize) : fullSize
        return Preview.Request(
            look: Preview.Look(revision: player.revision, size: size, isDraft: playback.isPlaying),
            frame: playback.frame, isPlaying: playback.isPlaying && !playback.isHeld, jumps: playback.jumps)
    }

    private func takePicture() -> Bool {
        guard let request else { return false }
        let playback = player.playback
        if preview?.videoRevision != player.videoRevision {
            preview?.0.stop()
            preview = (Preview(project: player.project, request: request, wake: Window.wake), player.videoRevision)
        }
        let new = preview?.0.update(request, project: player.project)
        if !playback.isRunning { quality.interrupt() }
        if let new {
            if playback.isRunning, new.frame != shown?.frame {
                quality.pictureShown(at: .uptime, rate: playback.speed * player.project.video.frameRate)
            }
            picture.fill(with: new.image)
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
        window.name = player.name + (player.editor.document.hasUnsavedChanges ? "*" : "")
        if exchange(&isFullScreen, with: player.isFullScreen) != isFullScreen { window.toggleFullScreen() }

        let isFinal = player.playback.isPlaying || shown?.look.isDraft == false
        let isSettled = !player.loading.isBusy && shown?.look.revision == player.revision && isFinal && !window.isStale
        log?.write(
            [
                "frame": shown.map { "\($0.frame)" } ?? "null", "wanted": "\(player.playback.frame)",
                "playing": "\(player.playback.isPlaying)", "width": "\(shown?.look.size.width ?? 0)",
                "settled": "\(isSettled)", "revision": "\(player.revision)",
                "message": player.message?.text.quoted ?? "null",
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
            Transport(ui: ui, player: player).draw(in: stage.cutBottom(Transport.height))
        } else {
            player.playback.isHeld = false
        }
        fullSize = Stage(ui: ui, player: player).draw(picture, in: stage)
        Dialogs(ui: ui, player: player).draw()
        // A seek starts now, and not once the panels have been painted, which takes long without a GPU.
        if let request { preview?.0.ask(for: request, project: player.project) }
    }
}
