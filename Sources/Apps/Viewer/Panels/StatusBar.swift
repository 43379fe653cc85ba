import Planning
import Support

/// Shows the last message, any work in progress, and a button that opens the scene's notes.
struct StatusBar: Panel {
    let ui: Interface
    let player: Player

    func draw(in area: Rect) {
        ui.rule(y: area.y, across: area)
        var row = area.inset(Theme.margin, 0)
        drawNotes(in: &row)
        if let activity = player.activity {
            if let errand = activity.errand {
                button(.close, "Stop", row.cutRight(24, gap: 4).sized(height: 20), .cancelJob(errand))
            }
            ui.progressBar(row.cutRight(110, gap: 10), activity.share)
            let title = row.cutRight(ui.size(of: activity.title, .small).x, gap: 20)
            ui.text(activity.title, in: title, Theme.muted, font: .small)
        }
        guard let message = player.message else {
            return ui.text(
                "Drop a video, log, model or scene here to open it. Press ? for the keys.", in: row, Theme.faint,
                font: .small)
        }
        let text = message.text.printable
        if ui.size(of: text, .small).x > row.width { ui.touch("message", row, help: text) }
        ui.text(text, in: row, message.isError ? Theme.error : Theme.text, font: .small)
    }

    private func drawNotes(in row: inout Rect) {
        let notes = player.project.notes
        guard !notes.isEmpty else { return }
        let warnings = notes.count { $0.level == .warning }
        let title = warnings > 0 ? warnings.counted("warning") : notes.count.counted("note")
        var cell = row.cutRight(ui.size(of: title, .small).x + 12, gap: 20)
        let touch = ui.touch("notes", cell, help: "What was assumed or left out", cursor: .hand)
        ui.circle(cell.cutLeft(6, gap: 6).centre, radius: 3, warnings > 0 ? Theme.accent : Theme.second)
        ui.text(title, in: cell, touch.isLit ? Theme.text : Theme.muted, font: .small)
        if touch.isClicked { player.perform(.show(.notes)) }
    }
}
