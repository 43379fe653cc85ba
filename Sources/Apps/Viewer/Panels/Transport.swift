import Planning
import Support

/// The bar that has the playback buttons, the current time, and the buttons that mark the export range.
struct Transport: Panel {
    static let height = 42.0

    let ui: Interface
    let player: Player
    let sound: Sound.Status

    func draw(in area: Rect) {
        let playback = player.playback
        var row = area.inset(Theme.margin - 6, 0).sized(height: 30)
        func left() -> Rect { row.cutLeft(30, gap: 2) }
        func right() -> Rect { row.cutRight(30, gap: 2) }
        // In a narrow window these buttons are hidden to make room for the time. Their keyboard shortcuts still work.
        let isRoomy = row.width >= 560

        if isRoomy { button(.start, "First frame", left(), .goToStart) }
        button(.stepBack, "Previous frame", left(), .step(frames: -1))
        button(playback.isPlaying ? .pause : .play, "Play or pause", left(), .togglePlay)
        button(.stepForward, "Next frame", left(), .step(frames: 1))
        if isRoomy { button(.end, "Last frame", left(), .goToEnd) }
        if row.width >= 560, !player.lapsInVideo.isEmpty {
            _ = row.cutLeft(8)
            button("‹ Lap", row.cutLeft(54, gap: 2).sized(height: 26), .stepLap(isForward: false), help: "Previous lap")
            button("Lap ›", row.cutLeft(54, gap: 2).sized(height: 26), .stepLap(isForward: true), help: "Next lap")
        }
        _ = row.cutLeft(12)

        if isRoomy { button(.camera, "Save this frame", row.cutRight(30, gap: 12), .saveFrame) }
        button(.close, "Clear the range", right(), .clearRange, isEnabled: playback.hasRange)
        button(.markOut, "End the range here", right(), .markOut(), isOn: playback.markOut != nil)
        button(.markIn, "Start the range here", row.cutRight(30, gap: 12), .markIn(), isOn: playback.markIn != nil)
        drawMute(in: right())
        button(.loop, "Loop", row.cutRight(30, gap: 8), .toggleLoop, isOn: playback.loops)
        let speeds = Playback.speeds.map { $0.trimmed() + "×" }
        let speedMenu = row.cutRight(72, gap: 8).sized(height: 26)
        if let chosen = ui.menu("speed", speedMenu, speeds, chosen: playback.speed.trimmed() + "×"),
            let index = speeds.firstIndex(of: chosen)
        {
            player.perform(.setSpeed(Playback.speeds[index]))
        }

        let readings: [(String, Color, Interface.Font)] = [
            (playback.frameTimes[playback.frame].clockText(), Theme.text, .strong),
            ("/ " + playback.duration.clockText() + "    ", Theme.muted, .body),
            ("frame \(playback.frame)", Theme.faint, .body),
        ]
        for (text, color, font) in readings {
            let width = ui.size(of: text, font).x
            guard width <= row.width else { break }
            ui.text(text, in: row.cutLeft(width, gap: 5), color, font: font)
        }
    }

    private func drawMute(in area: Rect) {
        if case .unavailable(let reason) = sound {
            _ = ui.button("No sound", .muted, area, isEnabled: false, help: reason.printable)
        } else {
            button(player.isMuted ? .muted : .sound, "Mute", area, .toggleMute, isOn: player.isMuted)
        }
    }
}
