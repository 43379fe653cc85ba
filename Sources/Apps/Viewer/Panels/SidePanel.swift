import Geometry
import Planning
import Settings
import Support

/// The player's side panel: a row of tabs, with the selected page below them.
struct SidePanel: Panel {
    let ui: Interface
    let player: Player
    let map: MapPage

    func draw(in area: Rect) {
        ui.rule(x: area.x, across: area)
        var body = area
        drawTabs(in: body.cutTop(38))
        guard player.page != .map else { return map.draw(in: body) }
        guard player.page != .laps else { return drawLaps(in: body) }
        ui.scrolling("page \(player.page)", body) { column in
            switch player.page {
            case .scale: ScalePage(ui: ui, player: player).draw(in: &column)
            case .clock: ClockPage(ui: ui, player: player).draw(in: &column)
            case .camera: CameraPage(ui: ui, player: player).draw(in: &column)
            case .cars: drawCars(in: &column)
            case .more: drawMore(in: &column)
            case .export: ExportPage(ui: ui, player: player).draw(in: &column)
            case .notes: drawNotes(in: &column)
            case .map, .laps: break
            }
        }
    }

    private func drawTabs(in area: Rect) {
        ui.rule(y: area.bottom - 1, across: area)
        var row = area.inset(8, 0)
        let tabs = Page.tabs.filter { $0 != .laps || player.hasLaps }
        let titles = tabs.map(\.rawValue.sentenceCased)
        let padding = (row.width - titles.map { ui.size(of: $0).x }.reduce(0, +)) / Double(titles.count)
        for (page, title) in zip(tabs, titles) {
            var tab = row.cutLeft(ui.size(of: title).x + padding)
            let touch = ui.touch("tab \(page)", tab)
            let isChosen = page == player.page
            ui.text(title, in: tab, isChosen || touch.isLit ? Theme.text : Theme.muted, .centre)
            if isChosen { ui.fill(tab.cutBottom(2).inset(6, 0), Theme.accent) }
            // Switch pages when the mouse button is released. The press ends any edit in a text field, and the current
            // page must still be there to receive the new text.
            if touch.isClicked { player.perform(.show(page)) }
        }
    }

    private func drawLaps(in area: Rect) {
        guard let review = player.review else { return ui.text("Timing the laps…", in: area, Theme.muted, .centre) }
        LapsPage(ui: ui, review: review, cursor: player.timeInChosenLap, hasVideo: true) { player.perform(.laps($0)) }
            .drawNarrow(in: area)
    }

    private func drawCars(in column: inout Column) {
        if let driver = player.chosenDriver {
            chooseDriver(in: &column)
            drawDetection(in: &column)
            let first = ["show", "model", "color", "label", "opacity", "length", "offset", "shift", "trail", "ahead"]
                .map { SettingKey.driver(driver.name, $0) }
            rows.draw(first, in: &column)
            drawGroup("Arrows", "arrow", in: &column)
            ui.heading("Log and model", in: &column)
            rows.draw(
                Setting.keys(in: "driver").map { $0.forDriver(driver.name) }.filter { !first.contains($0) }, in: &column
            )
        } else {
            ui.paragraph("This scene has no driver. Drop a log on the window to add one.", in: &column)
        }
    }

    private func drawDetection(in column: inout Column) {
        guard player.jobs[.detect] == nil else { return progress(of: .detect, in: &column) }
        let hasBoxes = player.editor.settings.detectionsFile != nil
        let help =
            "Finds the vehicles and people in the video, so that each driver is put on its real car. It takes about "
            + "as long as the video, and carries on where it was stopped."
        if ui.button("detect", "Find the real cars", column.row(), hasBoxes ? .plain : .primary, help: help) {
            player.perform(.detect)
        }
    }

    /// Draws every table of settings that has no page of its own.
    private func drawMore(in column: inout Column) {
        drawGroup("Overlay", "hud", in: &column, isFirst: true)
        for table in ["light", "occlusion", "map", "placement", "rider", "laps", "filter"] {
            drawGroup(table.sentenceCased, table, in: &column)
        }
    }

    private func drawGroup(_ title: String, _ table: String, in column: inout Column, isFirst: Bool = false) {
        ui.heading(title, in: &column, isFirst: isFirst)
        rows.draw(Setting.keys(in: table), in: &column)
    }

    private func drawNotes(in column: inout Column) {
        ui.heading("Notes on this scene", in: &column, isFirst: true)
        if player.project.notes.isEmpty { ui.paragraph("Nothing was assumed or left out.", in: &column) }
        for note in player.project.notes {
            let isWarning = note.level == .warning
            ui.circle(Vector2(column.x + 3, column.y + 8), radius: 3, isWarning ? Theme.accent : Theme.second)
            var indented = Column(x: column.x + 14, y: column.y, width: column.width - 14)
            ui.paragraph(note.text.printable, in: &indented, isWarning ? Theme.text : Theme.muted)
            column.y = indented.y
        }
    }
}

extension Panel {
    /// Draws the menu that selects a driver. The Cars page, new marks and dropped models all apply to that driver.
    func chooseDriver(in column: inout Column) {
        let names = player.project.scene.drivers.map(\.name)
        guard let chosen = player.chosenDriver?.name else { return }
        guard names.count > 1 else { return ui.heading(chosen.printable, in: &column, isFirst: true) }
        if let name = ui.menu("driver", column.row(gap: 10), names, chosen: chosen, title: \.printable) {
            player.perform(.chooseDriver(name))
        }
    }
}

extension Setting {
    /// Returns the keys of one table, except those for live feeds and for a CSV file's columns.
    static func keys(in table: String) -> [SettingKey] {
        all.map(\.key).filter {
            $0.parts.count > 1 && $0.parts[0] == table && !$0.parts.contains("columns") && !$0.parts.contains("feed")
                && $0 != "filter.age"
        }
    }
}
