import Geometry
import Planning
import Platform
import Support

/// Draws the start window. It lists the kinds of file that a scene needs, and the files supplied so far for each kind.
struct StartPage {
    private static let width = 640.0

    let ui: Interface
    let gathering: Gathering

    private var parts: SceneParts { gathering.parts }

    /// One line of text that tells the user what to do next.
    var advice: String {
        if let activity = gathering.activity { return activity }
        if !parts.undecided.isEmpty { return "Say whose each log is." }
        let missing = [
            parts.videos.isEmpty ? "a video" : nil, parts.hasCameraPosition ? nil : "the rider's log",
            parts.drivers.isEmpty ? "a driver's log" : nil,
        ].compactMap { $0 }
        guard let last = missing.last else { return "Remove or replace the file that is at fault." }
        let others = missing.dropLast().joined(separator: ", ")
        return "Still needed: " + (others.isEmpty ? last : others + " and " + last) + "."
    }

    func draw(in bounds: Rect) {
        var page = bounds.inset(0, (bounds.height - 600).clamped(to: 32...bounds.height + 32) / 2)
            .sized(width: min(Self.width, bounds.width))
        ui.fill(bounds, Theme.stage)
        ui.fill(page, Theme.panel, radius: 10)
        ui.stroke(page, Theme.line, radius: 10)
        page = page.inset(12, 20)

        var head = page.cutTop(54).inset(Theme.margin, 0)
        ui.text("Drop files on this window", in: head.cutTop(28), font: .title)
        ui.text("A scene, or a video and its GPS logs, in any order.", in: head.cutTop(22), Theme.muted)

        var foot = page.cutBottom(30).inset(Theme.margin, 0)
        let canPlay = (parts.canPlay || parts.hasOnlyLogs) && !gathering.isBusy
        let meaning = parts.undecided.isEmpty ? "Play it as it is" : "As drivers' logs"
        let (title, help) = parts.hasOnlyLogs ? ("Laps", "Compare a track day's laps with no video") : ("Play", meaning)
        let button = foot.cutRight(84, gap: 12)
        if ui.button(title, title, button, .primary, isEnabled: canPlay, help: canPlay ? help + "  (Enter)" : nil) {
            gathering.play()
        }
        ui.text(advice.printable, in: foot, font: .strong)
        _ = page.cutBottom(12)
        drawProblems(in: &page)
        ui.scrolling("parts", page, drawParts)
    }

    private func drawProblems(in page: inout Rect) {
        guard !gathering.problems.isEmpty else { return }
        var lines = gathering.problems.suffix(3).map(\.printable)
        if gathering.problems.count > 3 { lines.append("And \(gathering.problems.count - 3) more.") }
        let (text, width) = (lines.joined(separator: "\n"), max(page.width - 2 * Theme.margin - 24, 1))
        let box = page.cutBottom(min(ui.size(of: text, wrap: width).y + 20, page.height / 2)).inset(Theme.margin, 0)
        _ = page.cutBottom(8)
        ui.touch("problem", box)
        ui.fill(box, Theme.errorGround, radius: Theme.radius)
        ui.clipped(to: box.inset(0, 6)) {
            ui.paragraph(text, at: box.corner + Vector2(12, 10), width: width, Theme.text)
        }
    }

    private func drawParts(in column: inout Column) {
        let undecided = parts.undecided
        let drivers = parts.drivers.filter { driver in !undecided.contains { $0.path == driver.path } }
        let ownPosition = parts.rider == nil && parts.hasCameraPosition
        let riderHint =
            ownPosition ? "The video has a position. A log would override it." : "Where the camera was."
        let extras = parts.all.filter { ![.video, .log, .scene].contains($0.kind) }

        group("Video", "The footage, or several clips of it.", parts.videos, isMet: !parts.videos.isEmpty, &column)
        group("Rider's log", riderHint, [parts.rider].compactMap { $0 }, isMet: parts.hasCameraPosition, &column)
        group("Drivers' logs", "One for each car to draw.", drivers, isMet: !drivers.isEmpty, &column)
        if !undecided.isEmpty {
            group(
                "Whose is this?", "The rider carries the camera. A driver is drawn.", undecided, isMet: false, &column)
        }
        let optional = "Optional: models, a motion log, a lens profile and a map."
        group("More", optional, extras, isMet: !extras.isEmpty, &column)
    }

    private func group(_ title: String, _ hint: String, _ files: [SceneParts.Part], isMet: Bool, _ column: inout Column)
    {
        var row = column.row(24, gap: 4)
        let dot = row.cutLeft(14, gap: 10).centre
        ui.circle(dot, radius: isMet ? 6 : 5.5, isMet ? Theme.good : Theme.faint, width: isMet ? 0 : 1.5)
        ui.text(title, in: row.cutLeft(120), font: .strong)
        ui.text(hint, in: row, Theme.muted)
        for file in files { draw(file, in: column.row(32, gap: 4)) }
        column.y += 12
    }

    private func draw(_ file: SceneParts.Part, in area: Rect) {
        var row = area
        _ = row.cutLeft(24)
        ui.fill(row, Theme.raised, radius: Theme.radius)
        _ = row.cutLeft(10)
        if ui.button("remove " + file.path, .close, row.cutRight(32, gap: 4), color: Theme.muted, help: "Remove") {
            gathering.change { $0.remove(file.path) }
        }
        if file.kind == .log {
            let owner = file.owner ?? (parts.rider == nil ? nil : .driver)
            let choices = SceneParts.Owner.allCases.map(\.rawValue)
            let cell = row.cutRight(150, gap: 10).sized(height: 26)
            if let chosen = ui.segments(file.path, cell, choices, chosen: owner?.rawValue).flatMap(
                SceneParts.Owner.init)
            {
                gathering.change { $0.give(file.path, to: chosen) }
            }
        }
        ui.text(Paths.name(of: file.path).printable, in: row, keepsEnd: true)
    }
}
