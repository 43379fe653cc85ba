import Planning
import Platform
import Projects
import Support

/// The window for a track day's logs with no video. It shows the Laps page alone.
final class LapsWindow {
    private let window: Window
    private let log = WindowLog()
    private var review: LapReview
    /// The seconds into the chosen lap of the place that was last clicked.
    private var cursor: Double?

    init(_ study: LapStudy, in window: Window) { (self.window, review) = (window, LapReview(study)) }

    /// Runs the window until files are dropped on it, and returns their paths. Returns nil if the user quits.
    func run(until isCancelled: () -> Bool) -> [String]? {
        let name = exchange(&window.name, with: Paths.name(of: review.study.entries[0].log.path))
        defer { window.name = name }
        var hasNews = true
        while !isCancelled() {
            if hasNews || window.isStale {
                var (actions, dropped) = ([LapReview.Action](), [String]())
                for event in window.draw({ layOut(in: $0) { actions.append($0) } }) {
                    switch event {
                    case .key(let key): if KeyMap.command(for: key) == .quit { return nil }
                    case .drop(let path): dropped.append(path)
                    case .close: return nil
                    }
                }
                guard dropped.isEmpty else { return dropped }
                let before = (review.row.lap, review.other, cursor)
                actions.forEach(perform)
                hasNews = before != (review.row.lap, review.other, cursor)
                log?.write(
                    [
                        "frame": "null", "wanted": "0", "playing": "false", "revision": "0", "laps": review.logged,
                        "settled": "\(!hasNews && !window.isStale)", "cursor": cursor?.fixed(2) ?? "null",
                    ], of: window.ui)
            }
            window.wait(seconds: hasNews ? 0 : window.isStale ? 1.0 / 120 : Player.watchInterval.seconds)
        }
        return nil
    }

    private func perform(_ action: LapReview.Action) {
        switch action {
        case .choose(let number): review.choose(number: number)
        case .compare(let pick): review.compare(with: pick)
        case .go(let elapsed): cursor = max(elapsed, 0)
        }
    }

    private func layOut(in bounds: Rect, perform: @escaping (LapReview.Action) -> Void) {
        let ui = window.ui
        var area = bounds
        let foot = area.cutBottom(Theme.statusHeight)
        ui.rule(y: foot.y, across: foot)
        let advice = "Drop a friend's log here to compare with it, or a video to watch the laps."
        ui.text(advice, in: foot.inset(Theme.margin, 0), Theme.muted, font: .small)
        LapsPage(ui: ui, review: review, cursor: cursor, hasVideo: false, perform: perform).drawWide(in: area)
    }
}
