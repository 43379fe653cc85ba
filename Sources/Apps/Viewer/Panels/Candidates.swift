import Geometry
import Planning
import Support

/// Outlines the real cars that fit a driver's log equally well. A click on one marks it as the driver's own.
struct Candidates: Panel {
    let ui: Interface
    let player: Player

    /// `area` is where the whole picture lies in the window.
    func draw(over area: Rect) {
        let times = player.playback.frameTimes
        guard let frame = player.shownFrame, times.indices.contains(frame) else { return }
        // Two drivers may have the same candidates, so only one driver's are shown: the chosen driver's, if it has any.
        let (scene, size) = (player.project.scene, player.project.video.size)
        let all = scene.candidates(at: times[frame])
        guard let name = (all.first { $0.driver == player.chosenDriver?.name } ?? all.first)?.driver else { return }
        let label = (scene.drivers.first { $0.name == name }?.label ?? name).printable

        // Where boxes overlap, the smaller one takes the click, because it may lie wholly inside the other.
        let own = all.filter { $0.driver == name }.sorted {
            $0.box.width * $0.box.height < $1.box.width * $1.box.height
        }
        let scale = Vector2(area.width / Double(size.width), area.height / Double(size.height))
        for (index, candidate) in own.enumerated() {
            let box = Rect(
                x: area.x + candidate.box.x * scale.x, y: area.y + candidate.box.y * scale.y,
                width: candidate.box.width * scale.x, height: candidate.box.height * scale.y)
            let touch = ui.touch("candidate \(index)", box, cursor: .hand)
            if touch.isLit { ui.fill(box, Theme.accent.withAlpha(0.2)) }
            let outline = box.corners + box.corners.prefix(2)
            ui.line(outline, Color.black.withAlpha(0.6), width: 4)
            ui.line(outline, Theme.accent, width: 2)
            drawTag(touch.isLit ? "Click if this is \(label)" : "\(label)?", over: box)
            if touch.isClicked { player.perform(.chooseCar(driver: name, at: candidate.foot)) }
        }
    }

    private func drawTag(_ text: String, over box: Rect) {
        let tag = Rect(x: box.x - 1, y: box.y - 17, width: ui.size(of: text, .small).x + 10, height: 17)
        ui.fill(tag, Theme.accent)
        ui.text(text, in: tag, Theme.onAccent, font: .small, .centre)
    }
}
