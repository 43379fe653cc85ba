import Alignment
import Geometry
import Planning
import Support

/// The area of the window that shows the video and the current frame's marks. A click pauses playback. A click while
/// paused marks where the real car is. Dragging the handle under a car makes a mark that is saved in the scene, and the
/// drawn car moves to that mark. The wheel magnifies the picture, and dragging then moves it.
struct Stage: Panel {
    /// A press is still a click if the pointer moves by no more than this many points.
    private static let clickSlack = 4.0

    let ui: Interface
    let player: Player

    /// Draws the picture, and returns the size in pixels at which the next picture should be rendered. During an A/B
    /// comparison, `held` is the picture for the A settings.
    func draw(_ picture: Texture, held: Texture?, in bounds: Rect) -> PixelSize {
        var stage = bounds
        if let problem = player.problem { drawBanner(problem.printable, in: &stage) }
        let size = player.project.video.size
        let (fitted, pixels) = stage.letterbox(size, density: ui.density)
        if ui.wheel != 0, stage.contains(ui.pointer) {
            let pointed = player.zoom.area(fitted: fitted, on: stage).shares(at: ui.pointer)
            player.perform(.changeZoom(steps: ui.wheel))
            player.zoom.pin(pointed, at: ui.pointer, fitted: fitted, on: stage)
        }
        let area = player.zoom.area(fitted: fitted, on: stage)
        let visible = area.cropped(to: stage)
        // Clipping also keeps the handles of a magnified picture from taking clicks outside the stage.
        ui.clipped(to: stage) {
            ui.letterboxed(picture, at: area, on: stage)
            // In an A/B comparison, handles and marks are drawn only on B's side, because B shows the current settings.
            let own = held.map { Wipe(ui: ui, player: player).draw($0, at: area, over: visible) } ?? visible
            let fit = Rect(x: stage.centre.x - 50, y: stage.y + 10, width: 100, height: 24)
            let hasFitButton = player.zoom.isMagnified && player.showsPanels
            let fitTouch = hasFitButton ? ui.touch("fit", fit, help: "Show the whole picture  (0)", cursor: .hand) : nil
            ui.clipped(to: visible) { drawHandles(over: area, within: own) }
            if let fitTouch { drawFitButton(in: fit, fitTouch) }
        }
        let touch = ui.touch("picture", visible)
        if touch.isPressed { player.grabbedPoint = nil }
        if touch.isHeld || touch.isReleased, player.zoom.isMagnified, touch.drag.length > Self.clickSlack {
            player.grabbedPoint = player.grabbedPoint ?? area.shares(at: ui.pointer - touch.drag)
        }
        if touch.isHeld || touch.isReleased, let grabbed = player.grabbedPoint {
            player.zoom.pin(grabbed, at: ui.pointer, fitted: fitted, on: stage)
        } else if touch.isClicked {
            let isMarking = !player.playback.isPlaying && player.showsPanels
            player.perform(isMarking ? .addMark(pixel(at: ui.pointer, in: area)) : .togglePlay)
        }
        return player.zoom.renderedSize(fitted: pixels, footage: size)
    }

    /// Converts a position in the window to video pixels, where the centre of the first pixel is (0, 0). `area` is
    /// where the whole picture lies.
    private func pixel(at spot: Vector2, in area: Rect) -> Vector2 {
        let (shares, size) = (area.shares(at: spot), player.project.video.size)
        return Vector2(shares.x * Double(size.width) - 0.5, shares.y * Double(size.height) - 0.5)
    }

    /// Draws all that lies over the picture. `own` is the visible part of the picture that shows the current settings.
    private func drawHandles(over area: Rect, within own: Rect) {
        let size = player.project.video.size
        func point(_ pixel: Vector2) -> Vector2 {
            area.point((pixel.x + 0.5) / Double(size.width), (pixel.y + 0.5) / Double(size.height))
        }
        ui.clipped(to: own) { TrackingOverlay(ui: ui, player: player).draw(place: point) }
        guard player.showsPanels else { return }
        PanelHandles(ui: ui, player: player).draw(over: area)
        for (index, mark) in player.marks.enumerated() where mark.frame == player.shownFrame {
            let drawn = player.placement.drivers.first { $0.name == mark.driver }?.car?.pixel
            ui.clipped(to: own) { draw(markAt: point(mark.pixel), index: index, carAt: drawn.map(point)) }
        }
        for driver in player.placement.drivers where !player.playback.isPlaying && driver.settings.isShown {
            guard let foot = driver.car?.pixel.map(point), own.contains(foot) else { continue }
            drawFoot(of: driver, at: foot, pointed: pixel(at: ui.pointer, in: area), in: own)
        }
        ui.clipped(to: own) { Candidates(ui: ui, player: player).draw(over: area) }
    }

    /// Draws the button that tells the magnification, and ends it.
    private func drawFitButton(in area: Rect, _ touch: Interface.Touch) {
        ui.fill(area, touch.isLit ? Theme.hovered : Color.black.withAlpha(0.7), radius: Theme.radius)
        ui.text("\(player.zoom.factor.trimmed(places: 1))×  Show all", in: area, font: .small, .centre)
        if touch.isClicked { player.perform(.fitPicture) }
    }

    /// Draws the ring-shaped handle under a car. The ring is filled if the car has a saved mark in this frame.
    /// `pointed` is the position of the pointer, in video pixels.
    private func drawFoot(of driver: PlacedDriver, at foot: Vector2, pointed: Vector2, in area: Rect) {
        let isMarked = driver.settings.marks.contains { $0[0] == Double(player.playback.frame) }
        let help =
            isMarked ? "Drag to move this mark, or click to remove it" : "Drag onto the real car to mark it there"
        let touch = ui.touch(
            "foot of \(driver.name)", Rect(x: foot.x - 9, y: foot.y - 9, width: 18, height: 18), help: help,
            cursor: .hand)
        // Hide the ring while the pointer is outside the picture, because it would cover a distant car that the user is
        // sizing with the sliders.
        guard isMarked || touch.isHeld || touch.isReleased || area.contains(ui.pointer) else { return }
        let spot = touch.isHeld ? ui.pointer : foot
        for (color, width) in [
            (Color.black.withAlpha(0.6), 3.5), (touch.isLit || isMarked ? Theme.accent : .white, 1.5),
        ] {
            if touch.isHeld { ui.line([foot, spot], color, width: width) }
            ui.circle(spot, radius: 6, color, width: width)
        }
        if isMarked { ui.circle(spot, radius: 3, Theme.accent) }
        guard touch.isReleased else { return }
        if (ui.pointer - foot).length > 9 || touch.drag.length > 2 {
            player.perform(.setSavedMark(driver: driver.name, at: pointed))
        } else {
            player.perform(isMarked ? .setSavedMark(driver: driver.name, at: nil) : .addMark(pointed))
        }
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

    /// Draws a banner that describes a problem. The stage shrinks to make room, so the banner does not cover the
    /// picture.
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
