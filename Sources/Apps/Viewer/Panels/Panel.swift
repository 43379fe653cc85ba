import Planning
import Support

/// A part of the player's window. A panel reads the player's state, and changes that state only by sending commands.
protocol Panel {
    var ui: Interface { get }
    var player: Player { get }
}

extension Panel {
    func button(
        _ icon: Icon, _ help: String, _ area: Rect, _ command: PlayerCommand, isOn: Bool = false, isEnabled: Bool = true
    ) {
        let tooltip = KeyMap.tooltip(help, command)
        if ui.button(help, icon, area, isOn: isOn, isEnabled: isEnabled, help: tooltip) { player.perform(command) }
    }

    func button(
        _ title: String, _ area: Rect, _ command: PlayerCommand, _ emphasis: Interface.Emphasis = .plain,
        isEnabled: Bool = true, help: String? = nil
    ) {
        let tooltip = help.map { KeyMap.tooltip($0, command) }
        if ui.button(title, title, area, emphasis, isEnabled: isEnabled, help: tooltip) { player.perform(command) }
    }

    /// Draws the progress bar and the Cancel button of a running job.
    func progress(of errand: JobKind, in column: inout Column) {
        guard let activity = player.activity(of: errand) else { return }
        var row = column.row()
        button("Cancel", row.cutRight(72, gap: 12), .cancelJob(errand))
        var words = row.cutTop(18)
        ui.text("\((activity.share * 100).fixed(0))%", in: words.cutRight(40), Theme.muted, .right)
        ui.text(activity.title, in: words)
        ui.progressBar(row, activity.share)
    }
}

extension TimeSpan {
    /// Formats the time as `1:05.20`, or as `1:01:05.20` if it is an hour or more.
    func clockText(places: Int = 2) -> String {
        let perSecond = (0..<places).reduce(1) { product, _ in product * 10 }
        let (whole, part) = (Int(max(microseconds, 0)) / (1_000_000 / perSecond)).quotientAndRemainder(
            dividingBy: perSecond)
        let minutes = whole < 3600 ? "\(whole / 60)" : "\(whole / 3600):\((whole / 60 % 60).padded(to: 2))"
        return "\(minutes):\((whole % 60).padded(to: 2))" + (places > 0 ? "." + part.padded(to: places) : "")
    }
}
