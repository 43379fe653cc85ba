import Geometry
import Planning
import Projects
import Support

/// Draws the tracked points, the horizon and the road's grid over the picture. They appear only in the window, and
/// never in an export.
struct TrackingOverlay: Panel {
    /// The side of a tracked point's square, in the window's points.
    private static let pointSide = 3.0

    let ui: Interface
    let player: Player

    /// `place` converts a position in video pixels to window coordinates.
    func draw(place: (Vector2) -> Vector2) {
        guard let tracking = player.tracking, let frame = player.shownFrame,
            player.playback.frameTimes.indices.contains(frame)
        else { return }
        let guides = CameraGuides(of: player.project.scene, at: player.playback.frameTimes[frame])
        for line in guides.grid { ui.line(line.map(place), Theme.second.withAlpha(0.6), width: 1) }
        // A dark edge keeps the horizon and the points visible against a bright sky.
        let edge = Color.black.withAlpha(0.55)
        for line in guides.horizon {
            ui.line(line.map(place), edge, width: 3.5)
            ui.line(line.map(place), Theme.accent)
        }
        for pixel in tracking.points?.pixels(inFrame: frame) ?? [] {
            let square = Rect(centre: place(pixel), width: Self.pointSide, height: Self.pointSide)
            ui.fill(square.inset(by: -1), edge)
            ui.fill(square, Theme.trackedPoint)
        }
    }
}
