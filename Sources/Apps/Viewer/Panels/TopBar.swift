import Geometry
import Planning
import Support

/// The bar at the top of the window. It has the scene's name and the buttons to compare, undo, save and export.
struct TopBar: Panel {
    static let height = 44.0

    let ui: Interface
    let player: Player

    func draw(in area: Rect) {
        ui.rule(y: area.bottom - 1, across: area)
        var row = area.inset(Theme.margin, 0).sized(height: Theme.controlHeight)
        let isEdited = player.hasUnsavedWork
        button("Export…", row.cutRight(84, gap: 8), .show(.export), .primary, help: "Export a frame or the range")
        button("Save", row.cutRight(64, gap: 14), .save, isEnabled: player.canSave, help: "Save the scene")
        button(.help, "Keys", row.cutRight(30, gap: 2), .toggleHelp)
        button(.redo, "Redo", row.cutRight(30, gap: 2), .redo, isEnabled: player.editor.canRedo)
        button(.undo, "Undo", row.cutRight(30, gap: 14), .undo, isEnabled: player.editor.canUndo)
        if player.comparison != nil {
            button("Drop A", row.cutRight(68, gap: 4), .dropA, help: "End the comparison")
            button(
                "Back to A", row.cutRight(84, gap: 4), .returnToA, isEnabled: !player.differences.isEmpty,
                help: "Make A's settings the present ones")
        }
        button(
            "Hold as A", row.cutRight(84, gap: 14), .holdAsA, help: "Keep these settings, to compare with later ones")

        let name = player.name.printable
        ui.text(name, in: row.cutLeft(ui.size(of: name, .title).x, gap: 14), font: .title)
        if isEdited {
            ui.circle(row.cutLeft(6, gap: 6).centre, radius: 3, Theme.accent)
            ui.text("Unsaved changes", in: row, Theme.muted)
        }
    }
}
