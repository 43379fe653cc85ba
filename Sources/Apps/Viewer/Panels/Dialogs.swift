import Geometry
import Planning
import Platform
import Support

/// Draws the modal dialogs: the list of keyboard shortcuts, and any question that the user must answer.
struct Dialogs: Panel {
    let ui: Interface
    let player: Player

    func draw() {
        ui.dialog("keys", isShown: player.showsHelp, width: 780, height: 522, drawKeys)
        ui.dialog("question", isShown: player.question != nil, width: 460, height: 176, drawQuestion)
    }

    private func drawKeys(in area: Rect) {
        var body = area
        var title = body.cutTop(28)
        button(.close, "Close", title.cutRight(28), .dismiss)
        ui.text("Keys", in: title, font: .title)
        let halves = body.columns(2, gap: 36)
        for (index, half) in halves.enumerated() {
            var rows = half
            for group in KeyMap.groups[(2 * index)...].prefix(2) {
                _ = rows.cutTop(12)
                ui.text(group.title, in: rows.cutTop(26), Theme.accent, font: .strong)
                for entry in group.rows {
                    var row = rows.cutTop(27)
                    for binding in entry.bindings.reversed() {
                        let width = max(ui.size(of: binding.key.name, .small).x + 14, 22)
                        let cap = row.cutRight(width, gap: 5).sized(height: 20)
                        ui.fill(cap, Theme.field, radius: 4)
                        ui.text(binding.key.name, in: cap, font: .small, .centre)
                    }
                    ui.text(entry.help, in: row)
                }
            }
        }
    }

    private func drawQuestion(in area: Rect) {
        guard let question = player.question else { return }
        var body = area
        var buttons = body.cutBottom(30)
        ui.text(question.title.printable, in: body.cutTop(26), font: .title)
        ui.paragraph(question.detail.printable, at: body.corner + Vector2(0, 6), width: body.width, Theme.muted)
        func place(_ title: String) -> Rect { buttons.cutRight(max(ui.size(of: title, .strong).x + 28, 80), gap: 8) }
        button(question.confirmation, place(question.confirmation), .confirm, .primary)
        if let alternative = question.alternative { button(alternative, place(alternative), .alternative) }
        if ui.button("dismiss", "Cancel", buttons.cutLeft(80), .plain) { player.perform(.dismiss) }
    }
}
