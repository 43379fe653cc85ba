import Geometry
import Planning
import Projects
import Settings
import Support
import Tracks

/// The list of laps, and the comparison of two of them: charts by distance, and the corners. It fills either the side
/// panel or, with no video, the whole window.
struct LapsPage {
    static let own = Theme.accent
    static let rival = Theme.second
    private static let rowHeight = 22.0

    let ui: Interface
    let review: LapReview
    /// The seconds into the chosen lap at which the cursor is drawn, or nil for no cursor.
    let cursor: Double?
    /// Whether the other lap becomes a ghost in a video.
    let hasVideo: Bool
    let perform: (LapReview.Action) -> Void

    var units: HUDSettings.Units { review.study.units }

    /// Lays the parts out one above another.
    func drawNarrow(in bounds: Rect) {
        var area = bounds
        let rows = review.study.entries.reduce(-1) { $0 + $1.sheet.rows.count + 1 }
        let list = area.cutTop(min(Double(rows) * Self.rowHeight + 22, bounds.height / 4))
        ui.scrolling("laps", list, drawList)
        ui.rule(y: list.bottom, across: list)
        guard let report = drawTitle(in: &area) else { return }
        drawCharts(of: report, in: area.cutTop((area.height * 0.48).clamped(to: 120...360)).inset(Theme.margin, 0))
        ui.scrolling("corners", area) { drawCorners(of: report, in: &$0) }
    }

    /// Lays the parts out side by side, and adds a map.
    func drawWide(in bounds: Rect) {
        var area = bounds
        let list = area.cutLeft(min(300, bounds.width / 3))
        ui.scrolling("laps", list, drawList)
        ui.rule(x: list.right, across: list)
        guard let report = drawTitle(in: &area) else { return }
        drawCharts(of: report, in: area.cutTop(area.height * 0.55).inset(Theme.margin, 0))
        drawMap(of: report, in: area.cutRight(area.width * 0.3).inset(24, 24))
        ui.scrolling("corners", area) { drawCorners(of: report, in: &$0) }
    }

    /// Returns the comparison. If the laps cannot be compared, it draws the reason and returns nil.
    private func drawTitle(in area: inout Rect) -> LapReport? {
        let row = area.cutTop(36).inset(Theme.margin, 0)
        switch review.report {
        case .success(let report):
            ui.text(
                report.title(driver: review.study.entries[review.other.entry].owner).printable, in: row, font: .strong)
            return report
        case .failure(let failure):
            let text = failure.message.printable.sentenceCased + "."
            ui.paragraph(text, at: row.corner + Vector2(0, 10), width: row.width, Theme.muted)
            return nil
        }
    }

    private func drawList(in column: inout Column) {
        for (index, entry) in review.study.entries.enumerated() {
            if let owner = entry.owner {
                ui.text(owner.printable, in: column.row(Self.rowHeight, gap: 0), font: .strong)
            }
            for row in entry.sheet.rows {
                draw(row.lap, ofEntry: index, in: column.row(Self.rowHeight, gap: 0))
            }
        }
        for refusal in review.study.refusals {
            column.y += 8
            ui.paragraph(refusal.printable, in: &column, Theme.faint, font: .small)
        }
    }

    private func draw(_ lap: Laps.Lap, ofEntry index: Int, in area: Rect) {
        guard area.overlaps(ui.bounds) else { return }
        let (entry, pick) = (review.study.entries[index], LapReview.Pick(entry: index, number: lap.number))
        let name = (entry.owner.map { $0 + " " } ?? "") + "lap \(lap.number)"
        let (isChosen, isOther) = (index == 0 && lap == review.row.lap, pick == review.other)
        var row = area
        let button = row.cutRight(68)
        let help = hasVideo ? "Make this lap the ghost" : "Compare with this lap"
        let compare = ui.touch("compare " + name, button, help: help, cursor: .hand)
        let remarks = lap.remarks.isEmpty ? nil : lap.remarks.joined(separator: ", ").sentenceCased
        let touch = ui.touch(name, row, help: remarks, cursor: .hand)
        if isChosen || touch.isLit || compare.isLit { ui.fill(area.inset(-6, 0), Theme.raised, radius: 4) }

        let color = isChosen ? Self.own : isOther ? Self.rival : lap.isClean ? Theme.text : Theme.faint
        let best = entry.sheet.reference(for: lap)?.lap ?? lap
        ui.text("\(lap.number)", in: row.cutLeft(30, gap: 14), color, .right)
        ui.text(lap.duration.lapTime, in: row.cutLeft(68), color, .right)
        ui.text(
            lap == best ? "best" : (lap.duration - best.duration).signed(places: 3), in: row.cutLeft(72),
            lap == best ? Theme.good : Theme.muted, .right)
        // The ghost stays the ghost while its own lap is compared with another.
        let tint = (hasVideo ? pick == review.wanted : isOther) ? Self.rival : compare.isLit ? Theme.text : Theme.faint
        ui.text(hasVideo ? "Ghost" : "Against", in: button, tint, font: .small, .right)

        // Only the rider's laps can be studied, so a click anywhere on a friend's lap compares with it.
        if compare.isClicked || touch.isClicked && index > 0 {
            perform(.compare(pick))
        } else if touch.isClicked {
            perform(.choose(number: lap.number))
        }
    }

    private func drawCorners(of report: LapReport, in column: inout Column) {
        let isWide = column.width >= 560
        func cells(of row: Rect) -> (fixed: [Rect], rest: Rect) {
            var rest = row
            let widths: [Double] = isWide ? [56, 50, 96, 84, 76, 84] : [56, 50]
            let fixed = widths.map { rest.cutLeft($0) }
            _ = rest.cutLeft(14)
            return (fixed, rest)
        }
        let (length, speed) = (units.lengthUnit, units.speedUnit)
        let titles = ["Corner", "Lost", "Brakes at \(length)", "Lowest \(speed)", "Exit \(speed)", "Driven \(length)"]
        for (title, cell) in zip(titles, cells(of: column.row(16, gap: 2)).fixed) {
            ui.text(title, in: cell, Theme.faint, font: .small, title == titles[0] ? .left : .right)
        }
        let (worst, here) = (report.worst.map(\.corner.number), cursor.map { report.point(after: $0).distance })
        for corner in report.corners {
            let (number, area) = (corner.corner.number, column.row(Self.rowHeight, gap: 0))
            guard area.overlaps(ui.bounds) else { continue }
            let figures = corner.figures(in: units).map { "\($0.own) / \($0.other)" }
            let reason = corner.reason(in: units)
            let help = (zip(titles.dropFirst(2), figures).map { "\($0): \($1)" }).joined(separator: "\n")
            let touch = ui.touch("corner \(number)", area, help: isWide ? nil : help, cursor: .hand)
            let isHere = report.circuit.spans(of: corner.corner).contains { $0.contains(here ?? -1) }
            if isHere || touch.isLit { ui.fill(area.inset(-6, 0), Theme.raised, radius: 4) }

            let (fixed, rest) = cells(of: area)
            let color =
                abs(corner.lost) <= corner.uncertainty ? Theme.muted : corner.lost > 0 ? Theme.error : Theme.good
            ui.text("\(number) \(corner.side)", in: fixed[0])
            ui.text(
                report.loss(in: corner), in: fixed[1], color, font: worst.contains(number) ? .strong : .body, .right)
            for (text, cell) in zip(figures, fixed.dropFirst(2)) { ui.text(text, in: cell, Theme.muted, .right) }
            ui.text(reason ?? "", in: rest, worst.contains(number) ? Theme.text : Theme.muted, font: .small)
            if touch.isClicked { perform(.go(elapsed: corner.own.startTime)) }
        }
        column.y += 8
        ui.paragraph(
            report.corners.isEmpty ? report.acquittal : report.precision, in: &column, Theme.faint, font: .small)
    }
}
