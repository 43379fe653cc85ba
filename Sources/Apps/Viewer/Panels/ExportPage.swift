import Export
import Geometry
import Planning
import Support

/// The side panel's Export page. It exports the marked range, the current frame or the tuning, and shows the
/// equivalent commands.
struct ExportPage: Panel {
    let ui: Interface
    let player: Player

    func draw(in column: inout Column) {
        let (playback, range) = (player.playback, player.playback.range)
        ui.heading(playback.hasRange ? "The range" : "The whole video", in: &column, isFirst: true)
        let (from, to) = (playback.frameTimes[range.lowerBound], playback.end(of: range.upperBound))
        let extent = "\(from.clockText()) to \(to.clockText()), \(range.count.counted("frame"))."
        ui.paragraph(extent + (playback.hasRange ? "" : " Mark a part with i and o."), in: &column)
        var row = column.row(26)
        ui.touch("output", row.cutLeft(36), help: "An .mp4, .mov, .mkv or .webm file, or a folder/ for pictures")
        ui.text("File", in: Rect(x: column.x, y: row.y, width: 36, height: row.height), Theme.muted)
        if let path = ui.textField("export path", row, player.exportPath), !path.isEmpty {
            player.perform(.setExportPath(path))
        }
        if player.jobs[.export] == nil {
            button("Export", column.row(), .export, .primary)
        } else {
            progress(of: .export, in: &column)
        }
        drawCommand(player.rangeExport, "range", in: &column)

        ui.heading("This frame", in: &column)
        button("Save the frame", column.row(), .saveFrame, isEnabled: player.jobs[.saveFrame] == nil)
        drawCommand(player.frameExport, "frame", in: &column)

        ui.heading("For an app", in: &column)
        button("Save the tuning", column.row(), .saveTuning, isEnabled: player.jobs[.saveTuning] == nil)
        drawCommand(player.tuningExport, "tuning", in: &column)
        if player.keepAs != nil {
            ui.paragraph("The demo's files are temporary. Save the scene to keep them.", in: &column, font: .small)
        }
    }

    private func drawCommand(_ request: ExportOptions, _ name: String, in column: inout Column) {
        let words = request.commandLine(scene: player.editor.document)
        var title = column.row(22, gap: 2)
        if ui.button("copy \(name)", "Copy", title.cutRight(48), .quiet) {
            ui.copy(words.joined(separator: " "))
            player.message = Player.Message(text: "The command is on the clipboard")
        }
        ui.text("The same on the command line", in: title, Theme.faint, font: .small)
        let width = column.width - 20
        let command = words.map { ($0.hasPrefix("-") ? "\n" : " ") + $0.printable }.joined().dropFirst().description
        let box = column.row(ui.size(of: command, .small, wrap: width).y + 16)
        ui.fill(box, Theme.field, radius: Theme.radius)
        ui.paragraph(command, at: box.corner + Vector2(10, 8), width: width, Theme.muted, font: .small)
    }
}
