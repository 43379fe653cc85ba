import Support

/// The state of a one-line progress bar. Its methods return the text to send to the terminal.
struct ProgressBar {
    private static let clearLine = "\r\u{1B}[K"

    private var task = ""
    private var began = TimeSpan.zero
    private var firstShare = 0.0
    private var drawn = TimeSpan.zero
    private var isShowing = false

    mutating func update(_ task: String, share: Double, now: TimeSpan, width: Int) -> String {
        guard share < 1 else { return erase() }
        // When a task starts, wait briefly before drawing the bar, so that no bar appears for a very short task.
        if task != self.task || share < firstShare { (self.task, began, firstShare, drawn) = (task, now, share, now) }
        guard now - drawn > .seconds(0.2) else { return "" }
        (drawn, isShowing) = (now, true)

        var tail = " \((share * 100).integer(in: 0...99))%"
        if share > firstShare, now - began > .seconds(1) {
            let left = (now - began).seconds * (1 - share) / (share - firstShare)
            tail += ", \(TimeSpan.seconds(left.rounded(.up)).spoken) left"
        }
        let cells = (width - task.count - 28).clamped(to: 0...40)
        let filled = (share * Double(cells)).integer(in: 0...cells)
        let bar = String(repeating: "#", count: filled) + String(repeating: "-", count: cells - filled)
        return Self.clearLine + "\(task.printable) [\(bar)]\(tail)".prefix(max(width - 1, 0))
    }

    mutating func erase() -> String {
        defer { isShowing = false }
        return isShowing ? Self.clearLine : ""
    }
}
