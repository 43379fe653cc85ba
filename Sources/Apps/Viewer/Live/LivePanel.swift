import Live
import LiveSession
import Planning
import Settings
import Support
import Tracks
import Video

/// The live window's side panel. It offers only the settings that can be changed while the feeds run.
struct LivePanel {
    enum Page: String, CaseIterable { case feeds, camera, cars, overlay }

    let ui: Interface
    let session: Session
    let view: Session.View
    let editor: SceneEditor
    let perform: (PlayerCommand) -> Void

    /// Draws the panel. Returns the page whose tab the user clicked, or `page` if no tab was clicked.
    func draw(_ page: Page, in area: Rect) -> Page {
        ui.rule(x: area.x, across: area)
        var body = area
        let tabs = body.cutTop(48).inset(Theme.margin, 10)
        let chosen = ui.segments("tab", tabs, Page.allCases.map(\.rawValue), chosen: page.rawValue)
        ui.scrolling("page \(page)", body) { column in
            guard page != .feeds else { return drawFeeds(in: &column) }
            guard let scene = view.scene else { return ui.paragraph("Waiting for the picture.", in: &column) }
            let rows = SettingRows(ui: ui, editor: editor, scene: scene, perform: perform)
            for (index, (title, keys)) in groups(of: page).enumerated() {
                ui.heading(title.printable, in: &column, isFirst: index == 0)
                rows.draw(keys, in: &column)
            }
        }
        return chosen.flatMap(Page.init) ?? page
    }

    private func groups(of page: Page) -> [(String, [SettingKey])] {
        switch page {
        case .feeds: []
        case .camera:
            [
                ("Direction", ["camera.heading", "camera.yaw", "camera.pitch", "camera.roll"]),
                ("Lens and mount", ["camera.fov", "camera.height"]),
            ]
        case .cars:
            [("Scale", Setting.keys(in: "scale"))]
                + editor.settings.drivers.map { driver in
                    (driver.name, ["show", "model", "color", "opacity", "shift"].map { .driver(driver.name, $0) })
                }
        case .overlay: [("Overlay", "hud"), ("Arrows", "arrow"), ("Light", "light")].map { ($0, Setting.keys(in: $1)) }
        }
    }

    private func drawFeeds(in column: inout Column) {
        ui.heading(view.placement?.status.rawValue ?? "Waiting for the picture", in: &column, isFirst: true)
        if let placement = view.placement {
            draw("Rider", placement.rider, distance: nil, in: &column)
            for driver in placement.drivers {
                draw(driver.label, driver.whereabouts, distance: driver.car?.distance, in: &column)
            }
        }
        ui.heading("Sources", in: &column)
        fact(session.source.name, view.loss ?? view.scene.map { "\($0.size)" } ?? "opening", in: &column)
        for (feed, tally) in session.tallies { fact(feed, tally.description, in: &column) }

        let options = session.options
        guard options.recording != nil || options.output != nil else { return }
        ui.heading("Files", in: &column)
        if let path = options.recording {
            fact(path, (session.recordedCount ?? 0).counted("fix", "fixes"), in: &column)
        }
        if let path = options.output { fact(path, "the rendered video", in: &column) }
    }

    private func draw(_ name: String, _ whereabouts: Whereabouts, distance: Double?, in column: inout Column) {
        let units = editor.settings.hud.units
        let (color, words): (Color, String) =
            switch whereabouts {
            case .waiting: (Theme.accent, "no fix yet")
            case .lost: (Theme.error, "signal lost")
            case .at(let pose):
                (Theme.good, (distance.map { units.distance($0) + ", " } ?? "") + units.speed(pose.speed))
            }
        var row = column.row(22, gap: 2)
        ui.circle(row.cutLeft(8, gap: 8).centre, radius: 4, color)
        ui.text(words, in: row.cutRight(ui.size(of: words).x, gap: 8), Theme.muted)
        ui.text(name.printable, in: row)
    }

    private func fact(_ name: String, _ detail: String, in column: inout Column) {
        ui.text(name.printable, in: column.row(20, gap: 0))
        ui.paragraph(detail.printable, in: &column, font: .small)
    }
}
