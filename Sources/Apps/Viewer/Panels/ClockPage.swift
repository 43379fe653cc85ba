import Alignment
import Geometry
import Settings
import Support

/// The side panel's Clock page. It has the video's clock settings, and a chart that compares the turn rate in the video
/// with the turn rate in the log.
struct ClockPage: Panel {
    let ui: Interface
    let player: Player

    func draw(in column: inout Column) {
        rows.draw(["video.offset", "video.rate", "video.start", "video.sync"], in: &column)
        ui.paragraph(
            "Slide the offset until this frame is right, and add a sync point. Then do the same elsewhere.", in: &column
        )
        button("Add a sync point at this frame", column.row(), .addSyncPoint)
        ui.heading("Find the offset from the picture", in: &column)
        guard player.jobs[.sync] == nil else { return progress(of: .sync, in: &column) }
        guard let match = player.clockMatch else {
            ui.paragraph("Matches the picture's turning with the log's, up to 30 s either way.", in: &column)
            return button("Find the offset", column.row(), .findOffset)
        }
        drawCurves(of: match, in: &column)
        ui.paragraph(match.verdict, in: &column, match.isConfident ? Theme.muted : Theme.error)
        let halves = column.row().columns(2, gap: 8)
        button("Search again", halves[0], .findOffset)
        let offset = (match.offset * 1000).rounded() / 1000
        button(
            "Use \(offset.trimmed()) s", halves[1], .set("video.offset", .number(offset)),
            match.isConfident ? .primary : .plain, isEnabled: offset != player.editor.settings.video.offset)
    }

    /// Draws the curves at the current offset, so that the log's curve moves with the slider.
    private func drawCurves(of match: ClockMatch, in column: inout Column) {
        let all = match.curves(offset: player.editor.settings.video.offset)
        // For a long video, show only the minute around the playhead, because the whole curve would be too dense to
        // read.
        let duration = max(player.playback.duration.seconds, 1e-6)
        let span = min(duration, 60)
        let start = (player.time.seconds - span / 2).clamped(to: 0...duration - span)
        let points = all.filter { (start...start + span).contains($0.time) }
        let top = Plot.roundCeiling(of: points.flatMap { [$0.picture, $0.log] }.map { abs($0 ?? 0) }.max() ?? 0)

        let plot = Plot(ui, in: column.row(160))
        ui.note("clock curves", at: plot.inner.centre)
        for share in [0, 0.5, 1] { plot.gridLine(up: share, (top * (2 * share - 1)).trimmed()) }
        let step = [1, 2, 5, 10].first { $0 >= span / 4 } ?? 15
        for tick in stride(from: (start / step).rounded(.up) * step, through: start + span, by: step) {
            plot.gridLine(across: (tick - start) / span, TimeSpan.seconds(tick).clockText(places: 0))
        }
        var legend = column.row(16)
        let curves = [("Picture", Theme.accent, points.map(\.picture)), ("Log", Theme.second, points.map(\.log))]
        for (name, color, rates) in curves {
            let placed = zip(points, rates).map { point, rate in
                rate.map { plot.point((point.time - start) / span, ($0 / top + 1) / 2) }
            }
            for run in placed.split(separator: nil) { ui.line(run.compactMap { $0 }, color) }
            ui.fill(legend.cutLeft(12, gap: 6).sized(height: 2), color)
            ui.text(name, in: legend.cutLeft(ui.size(of: name, .small).x, gap: 14), Theme.muted, font: .small)
        }
        ui.text("turning, in °/s", in: legend, Theme.faint, font: .small, .right)
        ui.rule(x: plot.point((player.time.seconds - start) / span, 0).x, across: plot.inner, Theme.muted)
    }
}
