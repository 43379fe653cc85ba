extension Command {
    static let help = Command(
        name: "help", summary: "Explains a command, or lists the keys of a scene.",
        details: [
            "TOPIC is a command, or `settings`. For packagers, `man` prints the manual page; `bash`, `zsh` and `fish` "
                + "print completion scripts; `commands-page` and `settings-page` print the reference in Markdown."
        ],
        operands: Operands(name: "[TOPIC]", count: 0...1), examples: ["curbside help settings"]
    ) { arguments in
        let lines =
            switch arguments.operands.first {
            case nil: Help.overview
            case "settings": Help.settings
            case "man": Help.manualPage
            case "bash": Help.bashCompletion
            case "zsh": Help.zshCompletion
            case "fish": Help.fishCompletion
            case "commands-page": Help.commandsPage
            case "settings-page": Help.settingsPage
            case let name?: Help.page(for: try named(name))
            }
        try Terminal.output(lines)
    }
}
