/// The table of keyboard shortcuts. It is used to handle key presses, and to write the help dialog and the tooltips.
enum KeyMap {
    struct Row {
        let help: String
        let bindings: [(key: Keystroke, command: PlayerCommand)]

        init(_ help: String, _ bindings: (Keystroke, PlayerCommand)...) {
            (self.help, self.bindings) = (help, bindings)
        }
    }

    static let groups: [(title: String, rows: [Row])] = [
        (
            "Replay",
            [
                Row("Play or pause", (" ", .togglePlay)),
                Row("Step one frame", (Keystroke(.left), .step(frames: -1)), (Keystroke(.right), .step(frames: 1))),
                Row(
                    "Skip 5 seconds", (Keystroke(.left, shift: true), .skip(seconds: -5)),
                    (Keystroke(.right, shift: true), .skip(seconds: 5))),
                Row("Previous or next lap", (",", .stepLap(isForward: false)), (".", .stepLap(isForward: true))),
                Row("First or last frame", (Keystroke(.home), .goToStart), (Keystroke(.end), .goToEnd)),
                Row("Slower or faster", ("<", .changeSpeed(steps: -1)), (">", .changeSpeed(steps: 1))),
                Row("Loop", ("l", .toggleLoop)),
                Row("Mute", ("m", .toggleMute)),
                Row(
                    "Zoom out or in", ("-", .changeZoom(steps: -1)), ("+", .changeZoom(steps: 1)),
                    ("=", .changeZoom(steps: 1))),
                Row("Show the whole picture", ("0", .fitPicture)),
            ]
        ),
        (
            "Export",
            [
                Row("Set the range's start or end", ("i", .markIn()), ("o", .markOut())),
                Row("Clear the range", ("x", .clearRange)),
                Row("Save this frame", ("s", .saveFrame)),
                Row("Export the range", ("e", .show(.export))),
            ]
        ),
        (
            "Scene",
            [
                Row(
                    "Lower or raise the offset by a frame", ("[", .nudgeOffset(frames: -1)),
                    ("]", .nudgeOffset(frames: 1))),
                Row("Hold these settings as A, or drop A", ("a", .holdAsA), ("d", .dropA)),
                Row("Go back to A's settings", ("b", .returnToA)),
                Row("Undo", (.control("z"), .undo)),
                Row("Redo", (.control("z", shift: true), .redo), (.control("y"), .redo)),
                Row("Save the scene", (.control("s"), .save)),
            ]
        ),
        (
            "Window",
            [
                Row("Hide or show the panels", (Keystroke(.tab), .togglePanels)),
                Row("Tracked points, horizon and grid", ("t", .toggleTracking)),
                Row("Full screen", ("f", .toggleFullScreen)),
                Row("These keys", ("?", .toggleHelp)),
                Row("Confirm or cancel", (Keystroke(.enter), .confirm), (Keystroke(.escape), .dismiss)),
                Row("Answer “Don't save”", ("n", .alternative)),
                Row("Quit", ("q", .quit), (.control("q"), .quit)),
            ]
        ),
    ]

    private static let bindings = groups.flatMap(\.rows).flatMap(\.bindings)

    static func command(for key: Keystroke) -> PlayerCommand? { bindings.first { $0.key == key }?.command }

    /// Returns a button's tooltip, which is `help` followed by the command's keyboard shortcut, if there is one.
    static func tooltip(_ help: String, _ command: PlayerCommand) -> String {
        bindings.first { $0.command == command }.map { "\(help)  (\($0.key.name))" } ?? help
    }
}
