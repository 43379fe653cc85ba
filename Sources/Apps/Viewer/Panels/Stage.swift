import Alignment
import Geometry
import Planning
import Support

/// The picture, with the marks of its frame. A click pauses it, and a further click marks where the car really is.
struct Stage: Panel {
    let ui: Interface
    let player: Player

    /// Returns the size that the picture should have.
    func draw(_ picture: Texture, in bounds: Rect) -> PixelSize {
        var stage = bounds
        if let problem = player.problem { drawBanner(problem.printable, in: &stage) }
        let size = player.project.video.size
        let (area, pixels) = stage.letterbox(size, density: ui.density)
        ui.letterboxed(picture, at: area, on: stage)

        // The centre of the video's first pixel is (0, 0).
        let zoom = Vector2(area.width / Double(size.width), area.height / Double(size.height))
        func point(_ pixel: Vector2) -> Vector2 {
            area.corner + Vector2((pixel.x + 0.5) * zoom.x, (pixel.y + 0.5) * zoom.y)
        }
        for (index, mark) in player.marks.enumerated() where mark.frame == player.shownFrame && player.showsPanels {
            let drawn = player.placement.drivers.first { $0.name == mark.driver }?.car?.pixel
            ui.clipped(to: area) { draw(markAt: point(mark.pixel), index: index, carAt: drawn.map(point)) }
        }
        guard ui.touch("picture", area).isClicked else { return pixels }
        let offset = ui.pointer - area.corner
        if player.playback.isPlaying || !player.showsPanels {
            player.perform(.togglePlay)
        } else {
            player.perform(.addMark(Vector2(offset.x / zoom.x - 0.5, offset.y / zoom.y - 0.5)))
        }
        return pixels
    }

    private func draw(markAt spot: Vector2, index: Int, carAt car: Vector2?) {
        let area = Rect(x: spot.x - 9, y: spot.y - 9, width: 18, height: 18)
        if ui.touch("mark on picture \(index)", area, help: "Click to remove this mark", cursor: .hand).isClicked {
            player.perform(.removeMark(index: index))
        }
        for (color, width) in [(Color.black.withAlpha(0.6), 3.5), (Theme.good, 1.5)] {
            if let car, (car - spot).length > 9 {
                ui.line([spot + (car - spot).normalized * 8, car], color, width: width)
            }
            ui.circle(spot, radius: 8, color, width: width)
            ui.circle(spot, radius: width, color)
        }
    }

    /// It takes its room from the picture, and does not cover it.
    private func drawBanner(_ problem: String, in stage: inout Rect) {
        let width = max(stage.width - 2 * Theme.margin, 1)
        let banner = stage.cutTop(min(ui.size(of: problem, wrap: width).y + 40, stage.height / 2))
        ui.fill(banner, Theme.errorGround)
        ui.touch("problem", banner)
        var rows = banner.inset(Theme.margin, 8)
        ui.text("Showing the last scene that worked", in: rows.cutTop(20), Theme.error, font: .strong)
        ui.clipped(to: banner) { ui.paragraph(problem, at: rows.corner + Vector2(0, 2), width: width, Theme.text) }
    }
}
