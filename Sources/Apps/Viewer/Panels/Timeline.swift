import Alignment
import Geometry
import Planning
import Projects
import Support
import Tracks
import World

/// The timeline of the whole video. It has a ruler, a row of laps, a lane for the camera solve and a lane for each log.
/// A driver's lane holds its marks, and is followed by one that shows when its real car is seen. The export range and
/// the playhead are drawn over them.
struct Timeline: Panel {
    private static let rulerHeight = 20.0
    /// If there are more lanes than this number, the lanes are drawn thinner and without their names.
    private static let roomyLanes = 6
    /// Half the width of a mark's diamond, in points. Marks that are closer together than this are drawn as one.
    private static let markRadius = 4.5

    let ui: Interface
    let player: Player
    let lanes: [Coverage]

    private var laneCount: Int { lanes.count + lanes.count { $0.sightings != nil } }
    private var laneHeight: Double { 15 * min(1, Double(Self.roomyLanes) / Double(max(laneCount, 1))) }
    private var lapsHeight: Double { player.lapsInVideo.isEmpty ? 0 : 19 }
    private var solveHeight: Double { player.project.solve == nil ? 0 : 15 }
    var height: Double { Self.rulerHeight + lapsHeight + solveHeight + Double(laneCount) * laneHeight + 12 }
    private var duration: Double { max(player.playback.duration.seconds, 1e-6) }

    func draw(in area: Rect) {
        var track = area.inset(Theme.margin, 0)
        _ = track.cutBottom(12)
        var names = track.cutLeft(64, gap: 8)
        let touch = takeDrags(on: track)

        var rows = track
        drawRuler(in: rows.cutTop(Self.rulerHeight))
        _ = names.cutTop(Self.rulerHeight)
        let allLanes = rows
        if lapsHeight > 0 {
            ui.text("Laps", in: names.cutTop(lapsHeight), Theme.muted, font: .small)
            drawLaps(in: rows.cutTop(lapsHeight).inset(0, 1))
        }
        if let report = player.project.solve?.report {
            ui.text("Camera", in: names.cutTop(solveHeight), Theme.muted, font: .small)
            draw(report.gaps, in: rows.cutTop(solveHeight), of: touch)
        }
        for lane in lanes {
            func row(named name: String, _ color: Color) -> Rect {
                let cell = names.cutTop(laneHeight)
                if laneCount <= Self.roomyLanes { ui.text(name, in: cell, color, font: .small) }
                return rows.cutTop(laneHeight)
            }
            let logRow = row(named: lane.name.printable, Theme.muted)
            draw(lane, in: logRow)
            drawMarks(of: lane, in: logRow, of: touch)
            guard let sightings = lane.sightings else { continue }
            draw(sightings, of: lane.name.printable, in: row(named: "  seen", Theme.faint), of: touch)
        }
        drawRange(over: allLanes, on: track)
        for mark in player.marks {
            let top = Vector2(x(of: mark.frame, on: track), allLanes.y)
            ui.fill(convex: [top, top + Vector2(-3.5, -5), top + Vector2(3.5, -5)], Theme.good)
        }
        let playhead = x(of: player.playback.frame, on: track)
        ui.fill(Rect(x: playhead - 1, y: track.y + 4, width: 2, height: track.height), Theme.text)
        ui.circle(Vector2(playhead, track.y + 5), radius: 4.5, Theme.text)
    }

    private func x(at time: TimeSpan, on track: Rect) -> Double { track.point(time.seconds / duration, 0).x }
    private func x(of frame: Int, on track: Rect) -> Double {
        x(at: player.playback.frameTimes[min(frame, player.playback.lastFrame)], on: track)
    }

    private func takeDrags(on track: Rect) -> Interface.Touch {
        let playback = player.playback
        let share = ((ui.pointer.x - track.x) / max(track.width, 1)).clamped(to: 0...1)
        let frame = playback.frame(at: .seconds(share * duration))
        func isDragged(_ name: String, at time: TimeSpan) -> Bool {
            var handle = Rect(x: x(at: time, on: track) - 5, y: track.y, width: 10, height: track.height)
            _ = handle.cutTop(Self.rulerHeight)
            let touch = ui.touch(name, handle, cursor: .sideways)
            return touch.isHeld && touch.drag != .zero
        }
        let range = playback.range
        if playback.markIn != nil, isDragged("range start", at: playback.frameTimes[range.lowerBound]) {
            player.perform(.markIn(frame: min(frame, range.upperBound)))
        }
        if playback.markOut != nil, isDragged("range end", at: playback.end(of: range.upperBound)) {
            player.perform(.markOut(frame: max(frame, range.lowerBound)))
        }
        let touch = ui.touch("timeline", track.inset(-6, -4))
        player.playback.isHeld = touch.isHeld
        if touch.isHeld, frame != playback.frame { player.perform(.seek(frame: frame)) }
        return touch
    }

    private func drawRuler(in ruler: Rect) {
        let steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600]
        let least = duration / max(ruler.width, 1) * 70
        let step = steps.first { $0 >= least } ?? (least / 3600).rounded(.up) * 3600
        for seconds in stride(from: 0, through: duration, by: step) {
            let tick = x(at: .seconds(seconds), on: ruler)
            ui.fill(Rect(x: tick, y: ruler.y + 6, width: 1, height: 11), Theme.track)
            let label = TimeSpan.seconds(seconds).clockText(places: step < 1 ? 1 : 0)
            guard tick + 5 + ui.size(of: label, .small).x <= ruler.right else { continue }
            ui.text(label, in: Rect(x: tick + 5, y: ruler.y + 3, width: 64, height: 14), Theme.faint, font: .small)
        }
    }

    /// Draws each lap's number, and its time if there is room. The best lap is highlighted, and laps that are not clean
    /// are dimmed.
    private func drawLaps(in row: Rect) {
        let best = player.project.scene.dashboard.laps?.best
        for (lap, span) in player.lapsInVideo {
            let (from, to) = (x(at: span.lowerBound, on: row), x(at: span.upperBound, on: row))
            let cell = Rect(x: from, y: row.y, width: max(to - from - 1.5, 1), height: row.height)
            ui.fill(
                cell, lap == best ? Theme.good.withAlpha(0.3) : lap.isClean ? Theme.track : Theme.field, radius: 2
            )
            let titles = ["\(lap.number)   \(lap.duration.lapTime)", "\(lap.number)"]
            guard let title = titles.first(where: { ui.size(of: $0, .small).x + 4 <= cell.width }) else { continue }
            ui.text(title, in: cell, lap.isClean ? Theme.text : Theme.faint, font: .small, .centre)
        }
    }

    /// Draws the camera solve's lane. The lane is green where the camera was solved from the picture, and red
    /// elsewhere.
    private func draw(_ gaps: [SolveReport.Gap], in row: Rect, of timeline: Interface.Touch) {
        let bar = row.sized(height: row.height * 0.6)
        ui.fill(bar, Theme.good.withAlpha(0.35), radius: 2)
        for gap in gaps {
            let (start, end) = (TimeSpan.seconds(gap.seconds.lowerBound), TimeSpan.seconds(gap.seconds.upperBound))
            let (from, to) = (x(at: start, on: bar), x(at: end, on: bar))
            // A gap of one frame must still be wide enough to see and to point at.
            let cell = Rect(
                centre: Vector2((from + to) / 2, bar.centre.y), width: max(to - from, 3), height: bar.height)
            ui.fill(cell, Theme.error)
            let span = start == end ? "at \(start.clockText())" : "from \(start.clockText()) to \(end.clockText())"
            let help = "The camera follows the logs \(span), because \(gap.reason.rawValue)\(gap.reason.advice)."
            ui.explain(cell.inset(-2, -3), of: timeline, help)
        }
    }

    private func draw(_ lane: Coverage, in row: Rect) {
        let bar = row.sized(height: row.height * 0.6)
        ui.fill(bar, Theme.field, radius: 2)
        for stretch in lane.stretches {
            let (from, to) = (bar.point(stretch.lowerBound, 0).x, bar.point(stretch.upperBound, 0).x)
            ui.fill(Rect(x: from, y: bar.y, width: max(to - from, 1), height: bar.height), lane.color.withAlpha(0.6))
        }
        // Draw a tick for each fix, but only if there is enough room to tell the ticks apart.
        if Double(lane.fixes.count) < bar.width / 4 {
            for share in lane.fixes { ui.rule(x: min(bar.point(share, 0).x, bar.right - 1), across: bar, lane.color) }
        }
        if let absence = lane.absence { ui.text(absence, in: row, Theme.error, font: .small, .centre) }
    }

    /// Draws a diamond for each of a driver's marks. A click on one pauses at exactly its frame.
    private func drawMarks(of lane: Coverage, in row: Rect, of timeline: Interface.Touch) {
        var last = -Double.infinity
        for frame in lane.marks {
            let centre = Vector2(x(of: frame, on: row), row.centre.y)
            guard centre.x - last >= Self.markRadius else { continue }
            last = centre.x
            for (color, radius) in [(Theme.stage, Self.markRadius + 1.5), (Theme.text, Self.markRadius)] {
                let corners = [Vector2(0, -1), Vector2(1, 0), Vector2(0, 1), Vector2(-1, 0)]
                ui.fill(convex: corners.map { centre + $0 * radius }, color)
            }
            let cell = Rect(centre: centre, width: 2 * Self.markRadius + 2, height: row.height)
            ui.note("\(lane.name) mark \(frame)", at: centre)
            ui.explain(cell, of: timeline, "\(lane.name.printable) is marked in frame \(frame). Click to go there.")
            guard timeline.isClicked, timeline.drag == .zero, cell.contains(ui.pointer) else { continue }
            player.playback.pause(on: nil)
            player.perform(.seek(frame: frame))
        }
    }

    /// Draws the lane that is green where a driver's real car is seen, and yellow where several cars fit its log.
    private func draw(_ sightings: Sightings, of name: String, in row: Rect, of timeline: Interface.Touch) {
        let bar = row.sized(height: row.height * 0.6)
        ui.fill(bar, Theme.field, radius: 2)
        ui.explain(row, of: timeline, "The real car of \(name) is not seen here.")
        let kinds = [
            ("in doubt", sightings.doubtfulTimes, Theme.accent, "Several cars fit here. Click \(name) in the picture."),
            ("seen", sightings.seen.map(\.times), Theme.good, "The real car of \(name) is seen here."),
        ]
        for (kind, stretches, color, help) in kinds {
            for (index, times) in stretches.enumerated() {
                let (from, to) = (x(at: times.lowerBound, on: bar), x(at: times.upperBound, on: bar))
                let cell = Rect(x: from, y: bar.y, width: max(to - from, 2), height: bar.height)
                ui.fill(cell, color.withAlpha(0.8))
                ui.note("\(name) \(kind) \(index)", at: cell.centre)
                ui.explain(cell.inset(-2, -3), of: timeline, help)
            }
        }
    }

    private func drawRange(over lanes: Rect, on track: Rect) {
        let playback = player.playback
        guard playback.hasRange else { return }
        var inside = Rect(x: lanes.x, y: lanes.y - 2, width: lanes.width, height: lanes.height + 4)
        let before = inside.cutLeft(x(of: playback.range.lowerBound, on: track) - lanes.x)
        let after = inside.cutRight(lanes.right - x(at: playback.end(of: playback.range.upperBound), on: track))
        for outside in [before, after] { ui.fill(outside, Theme.panel.withAlpha(0.7)) }
        ui.stroke(inside, Theme.accent)
        for edge in [inside.x, inside.right] {
            ui.fill(Rect(x: edge - 2, y: inside.y, width: 4, height: inside.height), Theme.accent, radius: 1.5)
        }
    }
}
