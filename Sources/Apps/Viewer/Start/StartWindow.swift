import Platform
import Projects
import Settings
import Support

/// The window before a scene is open. It accepts files until there are enough to make a scene.
struct StartWindow {
    private let window: Window
    private let gathering = Gathering(wake: Window.wake)
    private let log = WindowLog()

    /// `keys` are settings that the new scene is to keep.
    init(in window: Window, files: [String], keys: [Assignment] = []) {
        self.window = window
        gathering.change { $0.keys = keys }
        gathering.take(files)
        gathering.seeksLaps = !files.isEmpty
    }

    /// Runs the window until a scene is open, and returns its player. Returns nil if the user quits first.
    func run(until isCancelled: () -> Bool) -> Player? {
        while !isCancelled() {
            let hasNews = gathering.update()
            if let player = gathering.player { return player }
            if let study = gathering.study.take() {
                guard let dropped = LapsWindow(study, in: window).run(until: isCancelled) else { break }
                gathering.take(dropped)
                gathering.seeksLaps = true
                continue
            }
            if hasNews || window.isStale, !draw() { break }
            window.wait(seconds: window.isStale ? 1.0 / 120 : Player.watchInterval.seconds)
        }
        return nil
    }

    /// Draws the window and handles its events. Returns false if the user quits.
    private func draw() -> Bool {
        let page = StartPage(ui: window.ui, gathering: gathering)
        for event in window.draw(page.draw) {
            switch event {
            case .key(let key) where KeyMap.command(for: key) == .confirm: gathering.play()
            case .key(let key) where KeyMap.command(for: key) == .quit: return false
            case .key: break
            case .drop(let path): gathering.take([path])
            case .close: return false
            }
        }
        log?.write(
            [
                "frame": "null", "wanted": "0", "playing": "false", "revision": "0",
                "settled": "\(!gathering.isBusy && !window.isStale)", "message": page.advice.quoted,
                "problem": gathering.problems.last?.quoted ?? "null",
            ], of: window.ui)
        return true
    }
}
