import LiveSession
import Planning
import Platform
import SceneFile
import Settings
import Support

/// The window of `curbside live`. It shows the newest picture, the state of the feeds, and the settings that are tuned
/// by eye.
package final class LiveWindow {
    private static let advice = "add --headless to run without one"
    private static let sideWidth = 320.0

    private let window: Window
    private let session: Session
    private let monitor: Monitor
    private let picture: Texture
    private let log = WindowLog()

    private var editor: SceneEditor
    private var view: Session.View
    /// The size in pixels of the window's picture area. A picture of this size is shown without scaling.
    private var fittedSize: PixelSize?
    private var pictureCount = 0
    private var page = LivePanel.Page.feeds
    private var showsPanels = true
    private var message: (text: String, isError: Bool)?
    private var isClosed = false

    package static func requireDisplay() throws(Failure) { try Window.requireDisplay(advice: advice) }

    /// Shows the session until it is over or the user quits.
    package static func show(_ session: Session, of document: SceneDocument, monitor: Monitor) throws {
        let window = try LiveWindow(session, document, monitor)
        session.onChange(Window.wake)
        defer { withExtendedLifetime(window) { session.onChange {} } }
        window.run()
    }

    private init(_ session: Session, _ document: SceneDocument, _ monitor: Monitor) throws {
        (self.session, self.monitor, editor) = (session, monitor, try SceneEditor(document))
        view = session.takeView(nextSize: nil)
        window = try Window(name: document.name, advice: Self.advice)
        picture = Texture()
    }

    private func run() {
        var lastDrawn = TimeSpan.zero
        while !isClosed, !session.isOver {
            view = session.takeView(nextSize: fittedSize)
            if let image = view.picture {
                picture.fill(with: image)
                pictureCount += 1
            }
            // Input does not need its own redraw, because a new picture arrives at least 20 times a second.
            let isDue = view.picture != nil || .uptime - lastDrawn > .seconds(0.1)
            if isDue {
                lastDrawn = .uptime
                draw()
            }
            window.wait(seconds: isDue ? 0 : 0.05)
        }
        let unsaved = editor.document.editedKeys.compactMap { key in
            editor.settings[key].map { "--set " + Assignment(key, $0).argument.shellWord }
        }
        if !unsaved.isEmpty { monitor.note(.note("not saved in the scene: " + unsaved.joined(separator: " "))) }
    }

    private func draw() {
        for event in window.draw(layOut) {
            switch event {
            case .key(let key): KeyMap.command(for: key).map(perform)
            case .close: isClosed = true
            case .drop: break
            }
        }
        if !window.ui.isInteracting { editor.endStep() }
        window.name = editor.document.name + (editor.document.hasUnsavedChanges ? "*" : "")
        log?.write(
            [
                "frame": pictureCount > 0 ? "\(pictureCount)" : "null", "wanted": "\(pictureCount)", "playing": "true",
                "settled": "\(view.scene?.settings == editor.settings)", "revision": "0",
                "message": message?.text.quoted ?? "null",
            ], of: window.ui)
    }

    private func perform(_ command: PlayerCommand) {
        do {
            switch command {
            case .set(let key, let value): try tune { try $0.set(key, to: value) }
            case .unset(let key): try tune { try $0.unset(key) }
            case .reset(let key): try tune { try $0.reset(key) }
            case .undo: try tune { try $0.undo() }
            case .redo: try tune { try $0.redo() }
            case .save:
                try editor.save()
                message = ("Saved \(editor.document.name)", false)
            case .togglePanels: showsPanels.toggle()
            case .toggleFullScreen: window.toggleFullScreen()
            case .quit: isClosed = true
            default: break
            }
        } catch {
            message = ("\(error)", true)
        }
    }

    /// Applies an edit to the live session. If the session rejects the new settings, the edit is discarded.
    private func tune(_ edit: (inout SceneEditor) throws -> Void) throws {
        var changed = editor
        try edit(&changed)
        try session.tune(changed.document)
        (editor, message) = (changed, nil)
    }

    private func layOut(in bounds: Rect) {
        let ui = window.ui
        var stage = bounds
        if showsPanels {
            drawStatus(in: stage.cutBottom(Theme.statusHeight))
            let panel = LivePanel(ui: ui, session: session, view: view, editor: editor, perform: perform)
            page = panel.draw(page, in: stage.cutRight(Self.sideWidth))
        }
        let fit = view.scene.map { stage.letterbox(session.options.size ?? $0.size, density: ui.density) }
        fittedSize = fit?.pixels
        ui.letterboxed(picture, at: fit?.area ?? stage, on: stage)
        ui.touch("picture", fit?.area ?? stage)
        guard let trouble = view.loss ?? (picture.size == nil ? "" : nil) else { return }
        let title = picture.size == nil ? "Waiting for the picture" : "The picture is lost. This is its last frame."
        // The cars keep moving after the video feed is lost, so the notice is placed where it does not cover them.
        let place = picture.size == nil ? stage : stage.cutBottom(96)
        let box = place.sized(width: min(460, place.width), height: 72)
        ui.fill(box, picture.size == nil ? Theme.panel : Theme.errorGround, radius: Theme.radius)
        var rows = box.inset(Theme.margin, 14)
        ui.text(title, in: rows.cutTop(22), font: .strong, .centre)
        ui.text(
            (session.source.name + (trouble.isEmpty ? "" : ": " + trouble)).printable, in: rows, Theme.muted, .centre)
    }

    private func drawStatus(in area: Rect) {
        let ui = window.ui
        ui.rule(y: area.y, across: area)
        var row = area.inset(Theme.margin, 0)
        if session.options.recording != nil || session.options.output != nil {
            let title = "Recording" + (view.placement.map { "  " + $0.videoTime.clockText(places: 0) } ?? "")
            var cell = row.cutRight(130, gap: 20)
            ui.circle(cell.cutLeft(8, gap: 8).centre, radius: 4, Theme.error)
            ui.text(title, in: cell, font: .small)
        }
        let keys = "Ctrl+S saves the scene, Tab hides the panels, f is full screen, and q quits."
        let color = message.map { $0.isError ? Theme.error : Theme.text } ?? Theme.faint
        ui.text(message?.text.printable ?? keys, in: row, color, font: .small)
    }
}
